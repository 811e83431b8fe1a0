package console_test

import (
	"strings"
	"testing"

	"onceward/internal/testkit"
)

const fulfilled = `,{"step":"fulfill"}`

func TestARefundIsOnePageAndOneRequest(t *testing.T) {
	b := onPaidOrder(t, "refund", fulfilled)
	b.shows(".quantities", "MUG 2 of 2 left to return, at 11.90")
	b.fill("/lines/1/quantity", "1", "/goodwill", "2.26", "/reference", "CN-1")
	b.click("Refund the shipping, 5.95")
	b.shows("#summary", "The refund is 20.11 EUR: 11.90 for the goods, 5.95 for the shipping, 2.26 as goodwill.")
	b.shows("#preview", "19% 19.04 3.04", "7% 1.07 0.07", "The customer is owed 20.11 EUR")
	b.pick("Yes, record the repayment")
	b.fill("/repaymentReference", "re_1")
	b.shows("#preview", "Nothing is owed")
	b.suffer(loseAnswer)
	b.click("Record the refund")
	b.click("Retry")
	b.shows("#notice", "done (replayed)")
	testkit.Equal(t, "the route", b.sent(2)[0].path, "/api/orders/A/steps")
	order := b.Get("/api/orders/A").Has("order/balance", "0.00").Has("order/payments/1/amount", "-20.11")
	testkit.Equal(t, "the refunds", strings.Join(order.Each("order/returns", "refund"), " "), "11.90 5.95 2.26")

	b.click("Refund…")
	b.fill("/goodwill", "1", "/shippingRefund", "1")
	b.click("Record the refund")
	b.faultAt("/shippingRefund", "more than is left to refund")
}

func TestALineIsRefundedAtWhatWasChargedForIt(t *testing.T) {
	b := newTab(t)
	b.Create("setup", `{"id":"A","status":"confirmed","currency":"GBP","calculateTax":"added","discount":20,"shipping":5,"shippingTaxRate":20,"steps":[{"step":"fulfill"}],
		"items":[{"sku":"MUG","quantity":2,"unitPrice":30,"taxRate":20,"discount":10},{"sku":"BOOK","quantity":1,"unitPrice":50,"taxRate":0}]}`).Is(201)
	b.open("/#/orders/A/refund")
	b.fill("/lines/0/quantity", "1") // Half of 60 - 10 - 5, and its tax.
	b.shows("#preview", "20% 27.00 4.50")
	b.control("body", "Refund the shipping, 6.00")
	b.pick("Yes, record the repayment")
	b.shows("#summary", "more than the 0.00 that was paid")
}

func TestTheClerkSaysWhatARefundIsFor(t *testing.T) {
	b := onPaidOrder(t, "refund", fulfilled)
	b.fill("/refund", "5.35")
	b.shows("#question", "What is 5.35 EUR of this refund for?",
		"The shipping Total 40.45 · Tax in it 5.45 · Refunded 5.35 · Tax refunded 0.85", "Goods at 7% Total 40.45 · Tax in it 5.45 · Refunded 5.35 · Tax refunded 0.35")
	b.click("Goods at 7%")
	b.shows("#summary", "Your answer: Goods at 7%")
	b.fill("/refund", "1.07") // The answer was for another amount.
	b.click("Goods at 7%")
	b.click("Record the refund")
	b.shows("#notice", ": done")
	b.Get("/api/orders/A").Has("order/returns/0/byRate", `[{"gross":"1.07","tax":"0.07","taxRate":"7"}]`)
}

func TestTheClerkSaysWhetherAnEarlierRefundStillHolds(t *testing.T) {
	const goodwill = `,{"step":"ship","lines":[{"line":1,"quantity":1}]},{"step":"return","refund":5,"for":"order"}`
	for _, c := range []struct {
		page, button string
		typed        []string
		balance      string
	}{{"adjust", "Record the adjustment", []string{"/lines/1/quantity", "1"}, "-16.90"}, {"cancel", "Cancel this order", nil, "-28.80"}} {
		b := onPaidOrder(t, c.page, goodwill)
		b.fill(c.typed...)
		b.shows("#question", "Return 1: refund 5.00, goodwill", "Balance "+c.balance)
		b.click("Yes, reverse return 1 first")
		b.shows("h1", "Reverse return 1")
		b.back()
		b.click("No, the refund still holds")
		b.click(c.button)
		b.shows("#balance", "Balance "+c.balance)
	}
}
