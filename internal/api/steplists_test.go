package api_test

import (
	"slices"
	"strings"
	"testing"

	"onceward/internal/testkit/apitest"
	"onceward/internal/tokens"
)

const (
	payAll    = `{"step":"pay","reference":"ch_1","amount":13}`
	refundOne = `{"step":"return","reference":"CN-1","refund":3}`
	repayOne  = `{"step":"repay","reference":"re_1","amount":3}`
)

func list(steps ...string) string { return `"steps":[` + strings.Join(steps, ",") + "]" }

func TestACheckoutIsOneRequestAndItsStepsHaveTheirOwnDates(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		body := apitest.DraftWith(`"id":"A","status":"confirmed","placedAt":"2025-03-01",` + list(payAll, `{"step":"ship","lines":[{"line":1,"quantity":2}]}`))
		first := s.Create("checkout", body).Executed(201).Has("order/revision", "5").Has("order/status", "fulfilled").Has("order/balance", "0.00")
		s.Create("checkout", body).Replays(first)
		s.Create("again", body).Refused(409, "order_exists").Says("detail", "none of the steps")
		s.Get("/api/ledger").Has("entries/0/at", "2025-03-01T10:00:00.000000Z").Has("entries/1/at", first.At("order/updatedAt"))
		s.Get("/api/orders/A/revisions/3").Has("order/status", "confirmed").Has("order/paid", "13.00")
		s.Stored(1, 5)
	})
}

func TestAListTakesEffectWholeOrNotAtAll(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		order := s.Create("create", confirmedA)
		s.Act(order, "steps", list(payAll, `{"step":"ship","lines":[{"line":1,"quantity":3}]}`)).Invalid("pointer", "/steps/1/lines/0/quantity").Has("step", "1")
		s.Act(order, "steps", list(`{"step":"cancel"}`, `{"step":"fulfill"}`)).Refused(409, "order_changed").Has("step", "1").Has("order", order.At("order"))
		s.Act(order, "steps", list(`{"step":"payments/1/reverse"}`)).Refused(404, "movement_not_found").Has("step", "0")
		for members, at := range map[string]string{
			list(): "/steps", `"steps":7`: "/steps", list(slices.Repeat([]string{`{"step":"amend","note":"x"}`}, 21)...): "/steps", list(payAll) + `,"at":1`: "/at",
			list(`{"step":"erase"}`): "/steps/0/step", list(`{"step":"steps"}`): "/steps/0/step", list(payAll, "[]"): "/steps/1", list(payAll, payAll): "/steps/1/reference",
			list(`{"step":"pay"}`): "/steps/0/amount", list(`{"step":"cancel","expectedRevision":2}`): "/steps/0/expectedRevision",
			list(`{"step":"adjust","add":[{"sku":"A","quantity":1}]}`): "/steps/0/add/0/unitPrice", list(`{"step":"adjust","calculateTax":"added"}`): "/items/0/taxRate",
		} {
			s.Act(order, "steps", members).Invalid("pointer", at)
		}
		report(s, "steps", list(payAll, `{"step":"cancel"}`)).Invalid("pointer", "/expectedRevision")
		s.Create("unfit", apitest.DraftWith(list(`{"step":"fulfill"}`))).Invalid("pointer", "/steps/0").Has("step", "0")
		s.Act(order, "steps?preview=true", list(payAll, refundOne)).Has("preview/balance", "-3.00")
		s.Stored(1, 2)
	})
}

func TestAListSkipsRecordedFactsButNeverHidesADecision(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		s.Create("create", apitest.DraftWith(`"id":"A","status":"confirmed",`+list(payAll, repayOne)))
		order := report(s, "steps", list(refundOne, repayOne)).Has("order/revision", "5").Has("order/balance", "0.00")
		report(s, "steps", `"expectedRevision":1,`+list(refundOne, repayOne)).Refused(409, "reference_exists")
		report(s, "steps", list(refundOne, strings.Replace(repayOne, "3}", "4}", 1))).Refused(409, "reference_reused").Has("step", "1")
		s.Act(order, "steps", list(refundOne, `{"step":"cancel"}`)).Invalid("pointer", "/steps/0/reference").Has("errors/0/code", "already_recorded")
		s.Act(order, "steps", list(`{"step":"returns/1/reverse"}`, strings.Replace(refundOne, "}", `,"again":true}`, 1))).Has("order/returns/0/number", "2")
	})
}

func TestAStepSeesThoseBeforeItInTheList(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		s.Create("reopened", apitest.DraftWith(list(`{"step":"confirm"}`, `{"step":"cancel"}`, `{"step":"reopen"}`))).Has("order/status", "confirmed")
		s.Create("fulfilled", apitest.DraftWith(list(`{"step":"confirm"}`, `{"step":"fulfill","at":"2025-05-02"}`, `{"step":"adjust","lines":[{"line":1,"quantity":3}]}`))).
			Has("order/shipments/0/at", "2025-05-02T10:00:00.000000Z")

		edit := func(name string) string { return `{"step":"edit","customer":{"email":"` + name + `@example.com"}}` }
		s.Create("edited", apitest.DraftWith(`"id":"A",`+list(edit("first"), edit("second"), edit("first"), edit("last")))).Is(201)
		s.Get("/api/orders?former=true&email=second@example.com").Has("orders/0/id", "A")
	})
}

func TestAListStoresABoundedAmount(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	item := `{"name":"` + strings.Repeat("x", 255) + `","quantity":1,"unitPrice":1}`
	order := s.Create("create", `{"currency":"GBP","items":[`+strings.Repeat(item+",", 3999)+item+`]}`)
	for _, route := range []string{"steps", "steps?preview=true"} {
		s.Act(order, route, list(slices.Repeat([]string{`{"step":"amend","note":"x"}`}, 7)...)).Invalid("pointer", "/steps").Says("detail", "8 MiB")
	}
}

func TestEveryStepsScopeIsNeededEvenForAReplayButNotForAPreview(t *testing.T) {
	t.Parallel()
	var callers []tokens.Caller
	for _, scopes := range []tokens.Scopes{tokens.All, tokens.Read | tokens.Write, tokens.Read | tokens.Ship, tokens.Read} {
		callers = append(callers, tokens.Caller{Owner: "shop", Scopes: scopes})
	}
	s, issued := serveWithTokens(inMemory(t), callers)
	office, clerk, packer, reader := s.As(issued[0]), s.As(issued[1]), s.As(issued[2]), s.As(issued[3])

	checkout := apitest.DraftWith(`"id":"A","status":"confirmed",` + list(payAll, `{"step":"fulfill"}`, refundOne))
	order := office.Create("checkout", checkout).Is(201)
	clerk.Create("checkout", checkout).Refused(403, "forbidden").Says("detail", "scope pay")
	packer.Act(order, "return", `"refund":1`).Refused(403, "forbidden").Says("detail", "write or pay")
	packer.Act(order, "steps", list(`{"step":"return","refund":1}`)).Refused(403, "forbidden")
	packer.Act(order, "returns/1/reverse", "").Refused(403, "forbidden")
	packer.Act(order, "steps", list(`{"step":"returns/1/reverse"}`)).Refused(403, "forbidden")
	reader.Act(order, "returns/1/reverse?preview=true", "").Has("preview/balance", "0.00")
	packer.Act(order, "steps", list(`{"step":"return",`+oneUnit+`}`, `{"step":"returns/2/reverse"}`)).Executed(200)
}
