package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestTheListSaysWhoOwesWhat(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		for i, order := range [][3]string{{"UNPAID", "03", ""}, {"PART", "01", "10"}, {"PAID", "02", "13"}, {"OVER", "02", "20"}} {
			payments := list()
			if order[2] != "" {
				payments = list(`{"step":"pay","method":"card","amount":` + order[2] + `}`)
			}
			s.Create(fmt.Sprint(i), apitest.DraftWith(fmt.Sprintf(
				`"id":%q,"status":"confirmed","placedAt":"2025-05-%s","customer":{"phone":"+44 7700 90012%d"},"billingAddress":{"country":"Deutschland"},%s`, order[0], order[1], i, payments))).Is(201)
		}
		s.Create("draft", apitest.DraftWith(`"id":"DRAFT"`)).Has("order/balance", "")

		for query, want := range map[string]string{
			"balance=positive": "UNPAID PART", "balance=positive&sort=oldest": "PART UNPAID", "balance=zero": "PAID", "balance=negative&q=mug": "OVER",
			"sort=oldest": "PART PAID OVER UNPAID DRAFT", "sort=newest&status=confirmed": "UNPAID OVER PAID PART", "sort=oldest&from=2025-05-02&to=2025-05-02": "PAID OVER",
			"q=07700+900121": "PART", "q=0044-7700-900122": "PAID", "q=07700+900129": "", "q=tel+07700+900121": "",
		} {
			testkit.Equal(t, query, strings.Join(s.All("orders", "limit=1&"+query, "id"), " "), want)
		}
		s.Get("/api/orders?q=unpaid").Has("orders/0/paid", "0.00").Has("orders/0/balance", "13.00")
		s.Get("/api/orders?sort=newest&cursor="+s.Get("/api/orders?sort=oldest&limit=1").At("nextCursor")).Invalid("parameter", "cursor")
		s.Get("/api/orders?balance=owing&sort=total").Invalid("parameter", "balance", "sort")
		s.Get("/api/ledger?orderId=PAID").Has("entries/0/country", "DE").Has("entries/1/method", "card")
		rows := strings.Fields(string(s.Get("/api/orders.csv?balance=positive&sort=oldest").Body))
		testkit.Equal(t, "the export", len(rows) == 3 && strings.HasSuffix(rows[1], `,10.00,3.00,"DE"`), true)

		cancelled := s.Act(s.Get("/api/orders/DRAFT"), "cancel", "").Has("order/balance", "0.00")
		s.Act(cancelled, "steps", list(`{"step":"reopen"}`, `{"step":"edit","currency":"EUR"}`)).Is(200).Has("order/paid", "")
	})
}

func TestSinceIsWhatAsOfLeavesOut(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		closed := s.Create("create", confirmedA).At("order/updatedAt")
		site.clock.Advance(time.Second)
		report(s, "return", `"refund":3,"reference":"r"`)
		testkit.Equal(t, "as of, and since", totals(s, "asOf="+closed, "gross")+" "+totals(s, "since="+closed, "gross"), "13.00 -3.00")
	})
}

func TestTooManyTotalsAreRefusedForGood(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve(func(c *api.Config) { c.Limits.Memory = 4 << 20 })
	fillLedger(t, s)
	s.Get("/api/ledger/totals?by=day").Invalid("parameter", "from").Says("detail", "Narrow the range")
	s.Get("/api/ledger/totals?by=day&to=2000-01-01").Is(200)
}
