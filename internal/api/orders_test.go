package api_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestAnOrdersLife(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		id := s.Create("create", `{"currency":"gbp","note":"<b>'; --"}`).Executed(201).Has("order/items", "[]").At("order/id")
		testkit.Equal(t, "the ID's version", uuid.MustParse(id).Version(), 7)
		s.Step("a", id, "confirm", 1).Refused(422, "invalid_order").Has("errors/0/pointer", "/items")
		s.Edit(id, 1, `"items":[{"sku":"A","quantity":3,"unitPrice":0.1}],"shipping":4`).Has("order/total", "4.30").Has("order/note", "<b>'; --")
		s.Edit(id, 2, `"shipping":4`).Has("order/revision", "3")
		s.Step("b", id, "fulfill", 3).Refused(409, "order_changed").Says("detail", "status is draft").Has("cause", "status")
		s.Step("c", id, "confirm", 2).Refused(409, "order_changed").Says("detail", "revision 3").Has("cause", "revision").Has("order/revision", "3")
		s.Step("d", id, "confirm", 3).Has("order/status", "confirmed")
		s.Edit(id, 4, `"note":"late"`).Refused(409, "order_changed")
		fulfilled := s.Step("e", id, "fulfill", 4).Has("order/status", "fulfilled")
		s.Step("f", id, "cancel", 5).Refused(409, "order_changed")
		s.Get("/api/orders/"+id).Has("order", fulfilled.At("order"))

		s.Create("at once", apitest.DraftWith(`"id":"B","status":"confirmed"`)).Executed(201).Has("order/revision", "2")
		s.Do("POST", "/api/orders/B/cancel", "g", `{"expectedRevision":2,"reason":"Too dear"}`).Has("order/cancelReason", "Too dear").Has("order/total", "13.00")
		testkit.Equal(t, "events", strings.ReplaceAll(fmt.Sprint(s.All("events", "limit=3", "type")), "order.", ""),
			"[created updated updated confirmed fulfilled created confirmed cancelled]")
	})
}

func TestAWrongRevisionIsNeverTakenForAnyRevision(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		id := s.NewOrder()
		for _, route := range []string{"PATCH ", "POST /confirm", "POST /fulfill", "POST /cancel"} {
			method, step, _ := strings.Cut(route, " ")
			s.Do(method, "/api/orders/"+id+step, "key", `{}`).Invalid("pointer", "/expectedRevision")
			for _, revision := range []string{"0", "null", "-1", `"1"`, "1.5", "9007199254740992"} {
				s.Do(method, "/api/orders/"+id+step, "key", `{"expectedRevision":`+revision+`}`).Invalid("pointer", "/expectedRevision")
			}
		}
		s.Stored(1, 1)
		s.Do("POST", "/api/orders/"+id+"/confirm", "key", `{"expectedRevision":1.0}`).Executed(200)
	})
}

func TestALineTooLargeToTotalIsNamed(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		items := `"items":[{"sku":"A","quantity":1,"unitPrice":1},{"sku":"B","quantity":1000000,"unitPrice":"999999999999"}]`
		s.Create("key", `{"currency":"GBP",`+items+`}`).Invalid("pointer", "/items/1")
		s.Edit(s.NewOrder(), 1, items).Invalid("pointer", "/items/1")
		s.Stored(1, 1)
	})
}

// Each request is wrong in its own way, and in as many of the later ways as it can be.
func TestErrorsTakePrecedenceInTheirOrder(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	s.Create("used", apitest.DraftWith(`"id":"A","tax":"0.50"`))
	huge, plain := strings.Repeat("[", 2<<20+1), s.With("Content-Type", "text/plain")

	plain.Do("POST", "/api/order", "", huge).Refused(404, "not_found")
	plain.Do("BREW", "/api/order", "", "").Refused(404, "not_found")
	testkit.Equal(t, "Allow", plain.Do("PUT", "/api/orders/A", "", huge).Refused(405, "method_not_allowed").Header.Get("Allow"), "GET, HEAD, PATCH")
	plain.Create("", huge).Refused(415, "unsupported_media_type")
	s.With("Content-Encoding", "gzip").Create("", huge).Refused(415, "unsupported_media_type").Says("detail", "Content-Encoding")
	s.Create("", huge).Refused(413, "body_too_large")
	s.Create("", huge[1:]).Refused(400, "malformed_json").Says("detail", "column 18")
	s.With("Content-Type", "Application/JSON; charset=utf-8").Create("used", "").Refused(400, "malformed_json")
	s.Create("used", "[]").Invalid("pointer", "")
	s.Do("PATCH", "/api/orders/B", "used", `{"colour":1}`).Invalid("pointer", "/expectedRevision")
	s.Do("PATCH", "/api/orders/B", "used", `{"expectedRevision":9,"colour":1}`).Refused(409, "request_key_reused")
	s.Edit("B", 9, `"colour":1,"note":7`).Invalid("pointer", "/colour", "/note")
	s.Do("PATCH", "/api/orders/B", "new", `{"expectedRevision":9}`).Invalid("pointer", "")
	s.Do("POST", "/api/orders/B/confirm", "new", `{"expectedRevision":9,"reason":"x"}`).Invalid("pointer", "/reason")
	s.Edit("B", 9, `"currency":"JPY"`).Refused(404, "order_not_found")
	s.Create("new", `{"id":"A","currency":"GBP","status":"confirmed"}`).Refused(409, "order_exists")
	s.Edit("A", 9, `"currency":"JPY"`).Refused(409, "order_changed")
	s.Edit("A", 1, `"currency":"JPY"`).Invalid("pointer", "/tax")
	s.Create("new", `{"id":"B","currency":"GBP","status":"confirmed"}`).Refused(422, "invalid_order")
	s.Stored(1, 1)
}

func TestPathsAndParametersAreNeverIgnoredOrTrusted(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		id := s.NewOrder()
		for _, impossible := range []string{"%00", "%FF", "a%2Fb", "%25", strings.Repeat("a", 101)} {
			s.Get("/api/orders/"+impossible).Refused(404, "order_not_found")
			s.Step("key", impossible, "confirm", 1).Refused(404, "order_not_found")
		}
		for query, name := range map[string]string{
			"staus=draft": "staus", "status=open": "status", "status=&status=draft": "status", "status=draft;limit=1": "status",
			"limit=0": "limit", "limit=501": "limit", "limit=ten": "limit", "cursor=x": "cursor",
			"customerId=%00": "customerId", "customerId=%FF": "customerId", "customerId=100%": "customerId", "%FF=1": "\ufffd",
		} {
			s.Get("/api/orders?"+query).Invalid("parameter", name)
		}
		s.Get("/api/events?orderId=%00&status=draft").Invalid("parameter", "status", "orderId")
		s.Get("/api/orders/"+id+"?limit=1").Invalid("parameter", "limit")
		s.Do("POST", "/api/orders?dryRun=true", "key", draft).Invalid("parameter", "dryRun")
		s.Do("POST", "/api/requests/key/void?dryRun=true", "", "").Invalid("parameter", "dryRun")
		s.Get("/api/orders?status=&q=&limit=&cursor=&").Has("orders/0/id", id)

		head, get := s.Do("HEAD", "/api/orders/"+id, "", "").Is(200), s.Get("/api/orders/"+id)
		testkit.Equal(t, "HEAD's length", head.Header.Get("Content-Length"), fmt.Sprint(len(get.Body)))
		s.Stored(1, 1)
	})
}

func TestPagingIsSteadyWhileOrdersComeAndChange(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s, customer := site.serve(), `O'Neil & Söhne %`
		for i, id := range strings.Split("m a z b y c", " ") {
			s.Create(id, apitest.DraftWith(fmt.Sprintf(`"id":%q,"customer":{"id":%q}`, id, []string{customer, ""}[i%2]))).Is(201)
		}
		first := s.Get("/api/orders?limit=3").Has("orders/0/itemCount", "1").Has("orders/0/total", "13.00")
		s.NewOrder()
		s.Step("confirm", "a", "confirm", 1)
		last := s.Get("/api/orders?limit=3&cursor="+first.At("nextCursor")).Has("nextCursor", "").Has("orders/1/revision", "2")
		testkit.Equal(t, "pages", fmt.Sprint(first.Each("orders", "id"), last.Each("orders", "id")), "[c y b] [z a m]")
		testkit.Equal(t, "confirmed", fmt.Sprint(s.All("orders", "status=confirmed", "id")), "[a]")
		testkit.Equal(t, "the customer's", fmt.Sprint(s.All("orders", "limit=1&status=draft&customerId="+url.QueryEscape(customer), "id")), "[y z m]")
		s.Get("/api/orders?status=cancelled").Has("orders", "[]")
	})
}
