package api_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func placed(id, at string) string {
	return apitest.DraftWith(`"status":"confirmed","id":"` + id + `","placedAt":"` + at + `"`)
}

func totals(s server, query, member string) string {
	s.T.Helper()
	return strings.Join(s.Get("/api/ledger/totals?"+query).Is(200).Each("totals", member), " ")
}

func TestALateRefundAndACancelledRestFallInTheirOwnMonths(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		s.Create("draft", draft)
		order := s.Create("create", `{"id":"A","status":"confirmed","currency":"EUR","placedAt":"2025-07-10","shippingAddress":{"country":" de"},
			"items":[{"sku":"A","quantity":3,"unitPrice":"11.90","taxRate":19,"includedTax":"5.70"}]}`)
		order = s.Act(order, "ship", `"lines":[{"line":1,"quantity":2}]`)
		s.Act(order, "cancel", `"at":"2025-08-01T12:00:00Z"`).Is(200)
		report(s, "return", oneUnit+`,"refund":"11.90","reference":"CN-1","at":"2025-12-02T12:00:00Z"`).Is(200)
		report(s, "pay", `"amount":"35.70","reference":"pi_1","at":"2025-07-10"`).Is(200)

		for member, want := range map[string]string{
			"period": "2025-07 2025-07 2025-08 2025-12", "country": " DE DE DE", "taxRate": " 19 19 19",
			"net": "0.00 30.00 -10.00 -10.00", "tax": "0.00 5.70 -1.90 -1.90", "paid": "35.70 0.00 0.00 0.00",
		} {
			testkit.Equal(t, member, totals(s, "by=month", member), want)
		}
		var types []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := s.Get("/api/ledger?orderId=A&limit=1&cursor=" + cursor)
			types, cursor = append(types, page.At("entries/0/type")+page.At("entries/0/reference")), page.At("nextCursor")
		}
		testkit.Equal(t, "entries", strings.Join(types, " "), "order.confirmed order.paidpi_1 order.cancelled order.returnedCN-1")

		_, row, _ := strings.Cut(string(s.Get("/api/ledger.csv?from=2025-12-01&to=2025-12-31&tz=Asia/Kolkata").Body), "paid,reference,method\r\n")
		if !strings.HasPrefix(row, "2025-12-02T17:30:00.000000+05:30,") || !strings.HasSuffix(row, `"order.returned","A",5,"EUR","DE",19,-10.00,-1.90,-11.90,0.00,"CN-1",`+"\r\n") {
			t.Errorf("December's export has %q", row)
		}
	})
}

func TestADayIsTheZonesWholeDay(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		zone, day, start string
		hours            time.Duration
	}{
		{"Australia/Sydney", "2026-04-01", "2026-03-31T13:00:00Z", 24},
		{"Europe/Berlin", "2025-03-30", "2025-03-29T23:00:00Z", 23},
		{"Europe/Berlin", "2025-10-26", "2025-10-25T22:00:00Z", 25},
		{"America/Sao_Paulo", "2018-11-04", "2018-11-04T03:00:00Z", 23}, // It has no midnight.
		{"America/Havana", "2025-11-02", "2025-11-02T04:00:00Z", 25},    // It has two.
	} {
		s := inMemory(t).serve()
		start, _ := time.Parse(time.RFC3339, c.start)
		end := start.Add(c.hours * time.Hour)
		for id, at := range map[string]time.Time{"before": start.Add(-time.Second), "first": start, "last": end.Add(-time.Second), "after": end} {
			s.Create(id, placed(id, at.Format(time.RFC3339))).Is(201)
		}
		query := fmt.Sprintf("tz=%s&from=%[2]s&to=%[2]s", c.zone, c.day)
		testkit.Equal(t, "orders for "+query, strings.Join(s.All("orders", query, "id"), " "), "last first")
		testkit.Equal(t, "totals for "+query, totals(s, query+"&by=day", "period")+" "+totals(s, query, "gross"), c.day+" 26.00")
	}
}

func TestWrongLedgerParametersShowTheRightForm(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	for query, says := range map[string]string{
		"tz=Berlin": "Europe/Berlin", "tz=Local": "IANA", "tz=localtime": "IANA", "tz=../UTC": "IANA", "by=year": "day or month",
		"asOf=yesterday": "2026-03-01", "asOf=2026-03-01T10:00:00+01:00": "%2B", "from=2026-02-01&to=2026-01-31": "earlier date first",
	} {
		name, _, _ := strings.Cut(query, "=")
		s.Get("/api/ledger/totals?"+query).Invalid("parameter", name).Says("detail", says)
	}
	s.NewOrder()
	s.Get("/api/ledger?cursor="+s.Get("/api/events").At("nextCursor")).Invalid("parameter", "cursor")
}

func TestTotalsAsOfATimeNeverChange(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	random := rand.New(rand.NewPCG(1, 0))
	steps := [][2]string{{"pay", `"amount":2,`}, {"return", `"refund":1,`}, {"adjust", oneUnit + ","}, {"cancel", ""}, {"reopen", ""}}
	for i := range 20 {
		id := fmt.Sprint("order-", i)
		order, closed := s.Create(id, placed(id, "2025-01-15")), map[string]string{}
		for range 6 {
			query := "orderId=" + id + "&by=month&asOf=" + url.QueryEscape(order.At("order/updatedAt"))
			closed[query] = string(s.Get("/api/ledger/totals?by=month&orderId=" + id).Body)
			step := steps[random.IntN(len(steps))]
			if next := s.Act(order, step[0], step[1]+`"at":"2025-01-20T00:00:00Z"`); next.Status == 200 {
				order = next
			}
		}
		for query, was := range closed {
			testkit.Equal(t, query, string(s.Get("/api/ledger/totals?"+query).Body), was)
		}
	}
}

// fillLedger stores an order of 5,000 lines, each with its own rate, and so its own entry.
func fillLedger(t *testing.T, s server) {
	lines := make([]string, 5000)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"sku":"A","quantity":1,"unitPrice":1,"tax":0,"taxRate":"1.%04d"}`, i)
	}
	first := storetest.CreateFrom(`{"currency":"GBP","status":"confirmed","items":[` + strings.Join(lines, ",") + `]}`)
	record := storetest.Record("first")
	record.Key.Owner = api.DefaultOwner
	storetest.Win(t, s.store, record, first)
}

func TestLongLedgerReadsShowOneMomentAndNeverLookWholeIfCut(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	fillLedger(t, s)
	s.store.tap("Entries", pass, func() error {
		s.Create("meanwhile", confirmedA).Is(201)
		return nil
	})
	testkit.Equal(t, "rows", strings.Count(string(s.Get("/api/ledger.csv").Body), "\n"), 1+5000)
	testkit.Equal(t, "totals", len(s.Get("/api/ledger/totals").Each("totals", "gross")), 5001)

	down := func() error { return errors.New("down") }
	s.store.tap("Entries", down)
	s.Get("/api/ledger.csv").Refused(503, "unavailable").Says("detail", "this read")
	s.store.tap("Entries", pass, pass, pass, pass, down) // Three pages are counted first.
	s.Get("/api/ledger.xlsx").Is(0)
}

func TestTooManyRowsForAWorkbookAreRefusedBeforeAnyIsSent(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	line := `{"sku":"A","quantity":1,"unitPrice":1}`
	body := `{"currency":"GBP","items":[` + strings.Repeat(line+",", 4999) + line + `]}`
	for i := range 40 {
		record := storetest.Record(fmt.Sprint(i))
		record.Key.Owner = api.DefaultOwner
		storetest.Win(t, s.store, record, storetest.CreateFrom(body))
	}
	s.Do("HEAD", "/api/orders.xlsx?rows=lines", "", "").Is(200)
	s.NewOrder()
	s.Get("/api/orders.xlsx?rows=lines").Refused(422, "invalid_request").Says("detail", "/api/orders.csv")
}
