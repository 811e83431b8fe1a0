package console_test

import (
	"fmt"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// onBusyOrder opens the confirmed order A of 32.50, of which 2 of 5 are shipped, 1 is returned for 1.00, and 20.00 is paid.
func onBusyOrder(t *testing.T, suffix string) (*tab, apitest.Answer) {
	b := newTab(t)
	order := b.Create("setup", `{"id":"A","status":"confirmed","currency":"GBP","customer":{"name":"Old name"},"items":[{"sku":"MUG","quantity":5,"unitPrice":"6.50"}]}`)
	order = b.Act(order, "ship", `"lines":[{"line":1,"quantity":1}],"trackingNumber":"TN-1"`).Is(200)
	order = b.Act(order, "ship", `"lines":[{"line":1,"quantity":1}]`).Is(200)
	order = b.Act(order, "return", `"lines":[{"line":1,"quantity":1}],"refund":"1.00"`).Is(200)
	order = b.Act(order, "pay", `"amount":"20.00","method":"card","reference":"ch-1"`).Is(200)
	b.open("/#/orders/A" + suffix)
	b.shows("#state", "revision 6")
	return b, order
}

func TestEachStepSurvivesAConflictAndALostAnswer(t *testing.T) {
	for _, step := range []struct {
		within, link, button string
		typed                []string
		path, want           string
		history              string
	}{
		{"#steps", "Amend…", "Save", []string{"/billingAddress/phone", "021 000"}, "billingAddress/phone", "021 000", "Bill to, Phone (none) 021 000"},
		{"#steps", "Ship…", "Record the shipment", []string{"/lines/0/quantity", "1", "/trackingNumber", " TN-2 ", "/reference", "parcel-2"},
			"shipments/2/trackingNumber", "TN-2", "Shipment 3 (none) TN-2, reference parcel-2 1 × MUG"},
		{"#steps", "Refund…", "Record the refund", []string{"/lines/0/quantity", "1"}, "returns/1/refund", "6.50", "Return 2 (none) refund 6.50 1 × MUG"},
		{"#steps", "Return without a refund…", "Record the return", []string{"/lines/0/quantity", "1"}, "returns/1/refund", "", "Return 2 (none) 1 × MUG"},
		{"#steps", "Fulfill…", "Fulfill this order", nil, "status", "fulfilled", "Status confirmed fulfilled"},
		{"#steps", "Cancel…", "Cancel this order", []string{"/reason", "Late"}, "cancelReason", "Late", "Cancel reason (none) Late"},
		{"#steps", "Erase…", "Erase the personal data", nil, "customer", "", "Personal data erased (none)"},
		{"#steps", "Record payment…", "Record the payment", []string{"/amount", "11.5", "/reference", "ch-2", "/at", lastYear + "-03-01 14:30"},
			"payments/1/at", lastYear + "-03-01T14:30:00.000000Z", "Balance 11.50 0.00"},
		{"#steps", "Record repayment…", "Record the repayment", []string{"/amount", "1"}, "paid", "19.00", "Payment 2 (none) -1.00"},
		{"#steps", "Adjust…", "Record the adjustment", []string{"/lines/0/quantity", "4"}, "total", "26.00", "5 × MUG at 6.50 4 × MUG at 6.50"},
		{`[aria-label="Shipments"]`, "Correct…", "Save", []string{"/trackingNumber", "TN-9"}, "shipments/0/trackingNumber", "TN-9", "TN-1 1 × MUG TN-9 1 × MUG"},
		{`[aria-label="Shipments"]`, "Reverse…", "Reverse this shipment", []string{"/reason", "Slip"}, "reversals/0/shipment/number", "1", "Reversed: Slip"},
		{`[aria-label="Returns"]`, "Reverse…", "Reverse this return", nil, "balance", "12.50", "Balance 11.50 12.50"},
		{`[aria-label="Payments"]`, "Reverse…", "Reverse this payment", nil, "paid", "0.00", "Balance 11.50 31.50"},
	} {
		t.Run(step.link+step.button, func(t *testing.T) {
			b, order := onBusyOrder(t, "")
			b.clickIn(step.within, step.link)
			b.control("body", step.button)
			b.fill(step.typed...)
			b.surviveConflictAndLostAnswer(order, step.button)
			b.shows("#history li", "8.", step.history)
			testkit.Equal(t, "a raw timestamp is shown", evaluate[bool](b, `/\dT\d\d:/.test(document.body.innerText)`), false)
			b.Get("/api/orders/A").Has("order/"+step.path, step.want).Has("order/revision", "8")
		})
	}
	t.Run("Reopen", func(t *testing.T) {
		b := newTab(t)
		order := b.Act(b.Create("setup", apitest.DraftWith(`"id":"A","status":"confirmed"`)), "cancel", "").Is(200)
		b.open("/#/orders/A")
		b.click("Reopen…")
		b.shows("#preview", "The order will be confirmed")
		b.surviveConflictAndLostAnswer(order, "Reopen this order")
		b.shows("#state", "confirmed revision 5")
	})
}

func (b *tab) surviveConflictAndLostAnswer(order apitest.Answer, button string) {
	b.t.Helper()
	x, y := b.aim("body", button)
	theirs := b.Act(order, "amend", `"note":"Theirs"`).Is(200)
	b.press(x, y)
	b.shows("#review", "Note (none) Theirs")
	b.lacks("[data-writes]")

	b.click("I have reviewed revision " + theirs.At("order/revision"))
	b.suffer(loseAnswer)
	b.click(button)
	b.click("Retry")
	b.shows("#notice", "done (replayed)")
	b.sentNoMore(3)
}

func TestTheOrderShowsItsPaymentsItsBalanceAndItsReversals(t *testing.T) {
	b, _ := onBusyOrder(t, "")
	b.shows(`[aria-label="Payments"]`, "card ch-1 20.00")
	b.reads("#balance", "Paid 20.00 Balance 11.50 GBP The customer owes 11.50 GBP.")
	b.clickIn(`[aria-label="Payments"]`, "Reverse…")
	b.shows("#preview", "Total 32.50 32.50 Refunded 1.00 1.00 Paid 20.00 0.00 Balance 11.50 31.50")
	b.fill("/reason", "Wrong order")
	b.click("Reverse this payment")
	b.shows(`[aria-label="Reversals"]`, "Payment 1", "Wrong order 20.00, card, reference ch-1")

	b.click("Record payment…")
	b.click("Fill in 31.50")
	b.fill("/reference", "ch-1")
	b.shows("#summary", "was reversed as a mistake. This records it again")
	b.click("Record the payment")
	b.shows("#balance", "Nothing is owed")
}

func TestAReferenceIsNotRecordedTwice(t *testing.T) {
	b, _ := onBusyOrder(t, "/pay")
	b.fill("/amount", "5", "/reference", "ch-1")
	b.click("Record the payment")
	b.faultAt("/reference", "has this reference already")
	b.fill("/amount", "20")
	b.shows("#preview", "nothing will be added")
	b.click("Record the payment")
	b.shows("#notice", "it was already recorded")
	b.Stored(1, 6)
}

func TestAnAdjustmentIsNotSentUntilItsResultIsShown(t *testing.T) {
	b := newTab(t)
	b.Act(b.Create("setup", `{"id":"A","status":"confirmed","currency":"GBP","items":[{"sku":"MUG","quantity":4,"unitPrice":"10","tax":"8"}]}`), "pay", `"amount":48`).Is(200)
	b.open("/#/orders/A/adjust")
	b.sufferReads(previews, badGateway)
	b.fill("/lines/0/quantity", "1")
	b.shows("#preview", "could not be worked out")
	b.click("Record the adjustment")
	b.sentNoMore(0)

	b.sufferReads(previews, nil)
	b.click("Try again")
	b.shows("#preview", "4 × MUG at 10.00, tax 8.00 1 × MUG at 10.00, tax 2.00", "Total 48.00 12.00", "The customer is owed 36.00 GBP")
	b.click("Add new line")
	b.fill("/items/0/sku", "CUP", "/items/0/quantity", "1", "/items/0/unitPrice", "3")
	b.shows("#preview", "Line 2, added", "Balance 0.00 -33.00")
	b.click("Record the adjustment")
	b.shows("#balance", "Balance -33.00 GBP")
}

func TestALongOrderCanBeAdjustedAndItsParcelRead(t *testing.T) {
	b := newTab(t)
	b.Create("setup", longOrder(1000, `"status":"confirmed",`)).Is(201)
	b.open("/#/orders/A/adjust")
	b.choose(".agreed select", "975")
	b.fill("/lines/999/quantity", "11")
	b.shows("#preview", "Line 1000", "Total 100.00 101.00")
	b.click("Record the adjustment")

	b.click("Ship…")
	b.click("Fill in all that is left")
	b.fill("/trackingNumber", "TN-1")
	b.click("Record the shipment")
	b.shows(`[aria-label="Shipments"]`, "TN-1")
	b.await(`(box => {
		const text = document.createRange();
		text.selectNodeContents([...box.querySelectorAll("td")].find(cell => cell.textContent === "TN-1"));
		return text.getBoundingClientRect().bottom < box.getBoundingClientRect().bottom })(document.querySelector('[aria-label="Shipments"]'))`)
}

func TestAWordIsNotBrokenAcrossLines(t *testing.T) {
	b := newTab(t)
	b.resize(375, 740)
	fulfilled := b.Act(b.Create("setup", apitest.DraftWith(`"id":"A","status":"confirmed"`)), "fulfill", "")
	b.Act(fulfilled, "return", `"lines":[{"line":1,"quantity":1}],"refund":1,"reason":"Chipped","reference":"credit-note-1"`).Is(200)
	b.open("/#/orders/A")
	b.shows(`[aria-label="Returns"]`, "Chipped")
	testkit.Equal(t, "lines that the word takes", evaluate[int](b, `(text => {
		text.selectNodeContents([...document.querySelectorAll("td")].find(cell => cell.textContent === "Chipped"));
		return text.getClientRects().length })(document.createRange())`), 1)
}

func TestBackLeavesAnOrderAtOnceAfterItsSteps(t *testing.T) {
	b := newTab(t)
	b.Create("setup", apitest.DraftWith(`"id":"A","status":"confirmed"`)).Is(201)
	b.open("/")
	b.click("A")
	for revision := 3; revision <= 5; revision++ {
		b.click("Record payment…")
		b.fill("/amount", "1")
		b.click("Record the payment")
		b.shows("#state", fmt.Sprint("revision ", revision))
	}
	b.back()
	b.reads("h1", "Orders")
}

func TestTabReachesSaveWhileItsPreviewLoads(t *testing.T) {
	b, _ := onBusyOrder(t, "/payments/1/reverse")
	held, release := hold()
	defer release()
	b.sufferReads(previews, held)
	b.fill("/at", lastYear+"-03-01\t\t") // Past the button that offers the payment's date.
	b.await(`document.activeElement.innerText === "Reverse this payment" && document.querySelector("#preview").ariaBusy`)
	b.typeKeys("\r")
	b.sentNoMore(0)
	release()
	b.await(`!document.querySelector("[aria-busy]")`)
	b.await(`document.activeElement.innerText === "Reverse this payment"`)
}

func TestAnOrderHasOneMainButtonForWhatItsStateCallsFor(t *testing.T) {
	b := onOrder(t, "")
	order := b.Get("/api/orders/A")
	for _, c := range []struct{ step, members, main string }{
		{"confirm", "", "Ship…"}, {"fulfill", "", "Record payment…"}, {"pay", `"amount":20`, "Record repayment…"}, {"repay", `"amount":7`, ""},
	} {
		order = b.Act(order, c.step, c.members).Is(200)
		b.reload()
		b.click("I have reviewed revision " + order.At("order/revision"))
		b.control("#steps", "More")
		testkit.Equal(t, "the main button after "+c.step, evaluate[string](b, `[...document.querySelectorAll("#view .primary")].map(e => e.innerText).join()`), c.main)
	}
}

func TestEachLineShowsWhatIsLeftToShip(t *testing.T) {
	b, _ := onBusyOrder(t, "")
	b.reads(`[aria-label="Items"] [data-label="To ship"]`, "3")
}

func TestConfirmAndReverseCanBeDated(t *testing.T) {
	b := onOrder(t, "")
	b.click("Confirm with a date…")
	b.fill("/at", lastYear+"-03-01")
	b.click("Confirm this order")
	b.shows("#state", "confirmed")
	paidAt := lastYear + "-03-02T09:15:42.000000Z"
	b.Act(b.Get("/api/orders/A"), "pay", `"amount":1,"at":"`+paidAt+`"`).Is(200)

	b.open("/#/orders/A/payments/1/reverse")
	b.click("I have reviewed revision 3")
	b.await(`(e => e && (e.focus(), true))([...document.querySelectorAll("button:enabled")].find(e => e.innerText.startsWith("Use its date, Mar 2")))`)
	b.typeKeys("\r")
	b.click("Reverse this payment")
	b.shows("#state", "revision 4")
	b.Get("/api/ledger").Has("entries/0/at", lastYear+"-03-01T10:00:00.000000Z").Has("entries/2/at", paidAt)
}

func TestConfirmTellsOfAnEditThatIsNotSaved(t *testing.T) {
	b := onOrder(t, "/edit")
	b.fill("/note", "Ring twice")
	b.click("← The order")
	b.click("Confirm")
	b.shows("#view", "You have an edit that is not saved", "Note (none) Ring twice")
	b.sentNoMore(0)
	b.click("Go to the edit")
	b.click("Save")
	b.shows("#state", "draft revision 2")
	b.click("Confirm")
	b.shows("#state", "confirmed")
}

func TestATableThatIsCutOffSaysSo(t *testing.T) {
	b := newTab(t)
	b.resize(390, 740)
	b.Create("setup", longOrder(20, "")).Is(201)
	b.open("/#/orders/A")
	const box = `document.querySelector('[aria-label="Items"]')`
	b.await(`getComputedStyle(` + box + `, "::after").content.includes("More below")`)
	b.await(`(` + box + `.scrollTop = 1e6, getComputedStyle(` + box + `, "::after").content === "none")`)
}
