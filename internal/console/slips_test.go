package console_test

import (
	"testing"

	"onceward/internal/testkit"
)

func TestAThousandOrOneIsAsked(t *testing.T) {
	for answer, paid := range map[string]string{"1,000, a whole number": "1040.45", "1.00, with decimals": "41.45"} {
		b := onPaidOrder(t, "pay", "")
		b.fill("/amount", "1.000")
		b.click("Record the payment")
		b.shows("#question", "Amount: which is meant by 1.000?", "Balance -1,000.00", "Balance -1.00")
		b.sentNoMore(0)
		b.click(answer)
		b.click("Record the payment")
		b.shows("#notice", ": done")
		b.Get("/api/orders/A").Has("order/paid", paid)
	}
}

func TestAnUnlikelyYearAndNoQuantityAreQuestioned(t *testing.T) {
	b := newTab(t)
	b.open("/#/new")
	b.fill("/id", "A", "/currency", "EUR", "/placedAt", "0026-03-01", "/items/0/sku", "MUG", "/items/0/quantity", "0", "/items/0/unitPrice", "1")
	b.click("Create draft")
	b.faultAt("/placedAt", "Is the year really 0026?")
	b.faultAt("/items/0/quantity", "Enter a quantity of 1 or more, or remove the line.")
	b.fill("/placedAt", "2162-03-01", "/items/0/quantity", "1")
	b.click("Create draft")
	b.shows("#question", "is 2162-03-01 right?", "in the future")
	b.fill("/placedAt", "2006-03-01")
	b.shows("#question", "more than 5 years ago")
	b.sentNoMore(0)
	b.click("Yes, that is the date")
	b.click("Create draft")
	b.shows("#view", "Placed Mar 1, 2006")
}

func TestWhatLooksRecordedAlreadyIsAskedAbout(t *testing.T) {
	for _, c := range []struct {
		page, button, asked, answer string
		typed                       []string
	}{
		{"pay", "Record the payment", "Payment 1: 40.45, reference ch_Ab1", "No, it is another payment", []string{"/amount", "40.45", "/reference", "CH_AB1"}},
		{"ship", "Record the shipment", "Shipment 1 has the tracking number EX 12", "No, more goods have the same number", []string{"/lines/1/quantity", "1", "/trackingNumber", "ex12"}},
	} {
		b := onPaidOrder(t, c.page, `,{"step":"ship","lines":[{"line":1,"quantity":1}],"trackingNumber":"EX 12"}`)
		b.fill(c.typed...)
		b.click(c.button)
		b.shows("#question", c.asked)
		b.sentNoMore(0)
		b.click(c.answer)
		b.click(c.button)
		b.shows("#state", "revision 5")
	}
}

func TestNoFaultSpeaksOfJSON(t *testing.T) {
	b := newTab(t)
	b.Create("setup", `{"id":"A","currency":"GBP","items":[{"sku":"MUG","quantity":1,"unitPrice":100,"taxRate":19,"tax":19}]}`).Is(201)
	b.open("/#/orders/A/edit")
	for _, typed := range [][]string{{"/items/0/taxRate", "0.19", "/items/0/tax", "19"}, {"/items/0/taxRate", "19", "/items/0/tax", "\b"}, {"/items/0/taxRate", "190"}} {
		b.fill(typed...)
		b.click("Save")
		b.shows("#faults", "Line 1, Tax rate")
		testkit.Equal(t, "the fault has quotes or a member's name", evaluate[bool](b, `/["{]|[a-z][A-Z]/.test(document.querySelector("#faults").innerText)`), false)
	}
}
