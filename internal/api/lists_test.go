package api_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestFiltersCombineAndAreOnlyEverWords(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		s.Create("1", apitest.DraftWith(`"id":"INV-1","placedAt":"2025-12-31T23:59:59Z","customer":{"name":"Zoë Near","email":"Zoe@Example.com"}`))
		s.Create("2", apitest.DraftWith(`"id":"INV-2","placedAt":"2025-12-01","shippingAddress":{"postalCode":"EC1A 1BB"}`))
		s.Create("3", apitest.DraftWith(`"id":"INV-3","status":"confirmed","note":"zoe"`))
		for query, want := range map[string]string{
			"q=ZOE": "1", "q=zo": "", "q=mug+inv": "321", "q=1bb+ec1a": "2", "q=mug&status=confirmed": "3", "email=zoe@EXAMPLE.com": "1", "email=zoe": "",
			"q=" + url.QueryEscape(`"zoe"* NEAR(%`+"\x00"): "1", "q=zoe+OR+mug": "", "q=": "321",
			"from=2025-12-01&to=2025-12-31": "12", "to=2025-12-31T23:59:59Z": "2", "from=2025-12-01T11:00:01%2B01:00": "31", "from=2025-12-01&q=mug": "312",
		} {
			testkit.Equal(t, query, strings.ReplaceAll(strings.Join(s.All("orders", query+"&limit=1", "id"), ""), "INV-", ""), want)
		}
		s.Get("/api/orders?q=zoe&expand=order").Has("orders/0/order", s.Get("/api/orders/INV-1").At("order")).Has("orders/0/placedAt", "2025-12-31T23:59:59.000000Z")
	})
}

func TestAWrongFilterShowsTheRightForm(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	for _, c := range [][3]string{
		{"q=***", "q", "word"}, {"q=" + strings.Repeat("a", 201), "q", "200"}, {"from=31/12/2025", "from", "2026-03-01"},
		{"from=2026-02-01&to=2026-01-01", "from", "after to"}, {"to=2026-03-01T10:30:00+01:00", "to", "%2B"},
	} {
		s.Get("/api/orders?"+c[0]).Invalid("parameter", c[1]).Says("detail", c[2])
		s.Get("/api/orders.csv?"+c[0]).Invalid("parameter", c[1])
	}
	s.Get("/api/orders.csv?limit=1&rows=cells").Invalid("parameter", "limit", "rows")
}

func TestAnExportByOrderAndByLine(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		s.NewOrder()
		order := s.Create("key", apitest.DraftWith(`"id":"A","status":"confirmed","placedAt":"2025-12-01","tax":1,"customer":{"id":"=1+1","name":"Zoë \"Z\", Ltd"}`))
		s.Act(s.Act(order, "fulfill", ""), "return", oneUnit+`,"refund":6.5`).Is(200)
		testkit.Equal(t, "orders", string(s.Get("/api/orders.csv?status=fulfilled").Body),
			"\ufeffid,status,revision,date,currency,customerId,customerName,customerEmail,country,subtotal,shipping,tax,includedTax,discount,total,refunded,paid,balance,salesCountry\r\n"+
				`"A","fulfilled",4,2025-12-01T10:00:00.000000Z,"GBP","'=1+1","Zoë ""Z"", Ltd",,,13.00,,1.00,,,14.00,6.50,0.00,7.50,`+"\r\n")
		testkit.Equal(t, "lines", string(s.Get("/api/orders.csv?rows=lines&q=zoe").Body),
			"\ufeffid,status,date,currency,line,sku,name,quantity,unitPrice,total,tax,discount,shipped,returned,unit,taxRate,includedTax\r\n"+
				`"A","fulfilled",2025-12-01T10:00:00.000000Z,"GBP",1,"MUG",,2,6.50,13.00,,,2,1,,,`+"\r\n")
	})
}

func TestAnExportThatFailsHalfWayNeverLooksWhole(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	for i := range 15 { // More than one page.
		s.Create(fmt.Sprint(i), largeOrder(fmt.Sprint(i))).Is(201)
	}
	s.store.tap("Orders", down, pass, down)
	s.Get("/api/orders.csv").Refused(503, "unavailable")
	s.Get("/api/orders.csv").Is(0)
	testkit.Equal(t, "rows", strings.Count(string(s.Get("/api/orders.csv?rows=lines").Body), "\r\n"), 1+15*300)
}
