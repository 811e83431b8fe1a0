package api_test

import (
	"strings"
	"testing"

	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/tokens"
)

func TestACustomerIsFoundWholeAndNobodyElseIs(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		found := func(query, want string) {
			t.Helper()
			testkit.Equal(t, query, strings.Join(s.All("orders", "limit=1&"+query, "id"), ""), want)
		}
		var last apitest.Answer
		for _, c := range [][2]string{{"A", "weiss@example.de"}, {"B", `Weiss@Example.de\u200b `}, {"C", "weiß@example.de"}, {"D", "weiss@example.de"}} {
			last = s.Create(c[0], apitest.DraftWith(`"id":"`+c[0]+`","customer":{"id":" c`+c[0]+`","email":"`+c[1]+`"}`))
		}
		last = s.Act(last, "amend", `"customer":{"email":"other@example.de"}`)
		found("email=weiss@example.de+", "BA")
		found("customerId=cB", "B")
		found("email=weiss@example.de&former=true", "DBA")
		found("email=weiss@example.de&former=true&q=other&from=2020-01-01", "D")
		found("customerId=cD&former=true", "D")
		found("customerId=cD&former=false", "")

		s.Act(s.Act(last, "erase", ""), "amend", `"customer":{"email":"later@example.de"}`).Is(200)
		found("email=weiss@example.de&former=true", "BA")
		found("email=other@example.de&former=true", "")
		for _, path := range []string{"orders?email=", "orders?email", "orders.csv?email=%E2%80%8B", "orders.xlsx?email=+"} {
			s.Get("/api/"+path).Invalid("parameter", "email")
		}
		s.Get("/api/orders?customerId=").Invalid("parameter", "customerId")
		s.Get("/api/orders?former=true").Invalid("parameter", "former")
	})
}

func TestMetricsNeedTheirOwnScopeOnlyAmongSeveralOwners(t *testing.T) {
	t.Parallel()
	scraper := tokens.Caller{Owner: "operations", Scopes: tokens.Metrics}
	s, made := serveWithTokens(inMemory(t), []tokens.Caller{writer("shop"), scraper})
	s.As(made[0]).Get("/metrics").Is(200)

	s, made = serveWithTokens(inMemory(t), []tokens.Caller{writer("shop"), scraper, writer("rival")})
	s.As(made[0]).Get("/metrics").Refused(403, "forbidden").Says("detail", "metrics")
	c := s.As(made[1])
	c.Get("/metrics").Is(200)
	c.Get("/api/me").Has("scopes", `["metrics"]`)
	for _, route := range routes(t) {
		if method, pattern, _ := strings.Cut(route, " "); strings.HasPrefix(pattern, "/api/") && pattern != "/api/me" {
			c.Do(method, strings.NewReplacer("{", "", "}", "").Replace(pattern), "key", bodyFor(route)).Refused(403, "forbidden")
		}
	}
}

func TestAnErasureKeepsOnlyWhatItIsToldToAndOnlyUntilTheNext(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		order := s.Create("create", apitest.DraftWith(`"id":"A","status":"confirmed","billingAddress":{"company":"Thornbury"},"metadata":{"invoice":"77","gift":"Wren"},`+
			list(`{"step":"ship","reference":"dhl:Wren1","trackingNumber":"Wren2",`+oneUnit+`}`)))
		for _, wrong := range []string{`"customer"`, `"metadata.invoce"`, `7`} {
			s.Act(order, "erase", `"keep":["billingAddress",`+wrong+`]`).Invalid("pointer", "/keep/1")
		}
		history := func() string {
			storetest.Scrub(t, s.store)
			return string(s.Get("/api/events?expand=order").Body)
		}
		order = s.Act(order, "erase", `"keep":["billingAddress","metadata.invoice"]`).Has("order/metadata", `{"invoice":"77"}`)
		testkit.Equal(t, "the company and the rest", [2]int{strings.Count(history(), "Thornbury"), strings.Count(history(), "Wren")}, [2]int{1, 0})
		s.Get("/api/orders?q=thornbury+77").Has("orders/0/id", "A")
		s.Get("/api/orders?q=wren1").Has("orders", "[]")

		s.Act(order, "erase", "").Executed(200)
		testkit.Equal(t, "the company stays", strings.Contains(history(), "Thornbury"), false)
		s.Get("/api/orders?q=thornbury").Has("orders", "[]")
	})
}
