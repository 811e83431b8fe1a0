package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// longOrder is the draft A, with so many lines of 0.10 each.
func longOrder(lines int, members string) string {
	items := make([]string, lines)
	for i := range items {
		items[i] = fmt.Sprintf(`{"sku":"S-%d","quantity":1,"unitPrice":"0.10"}`, i+1)
	}
	return `{"id":"A","currency":"GBP",` + members + `"items":[` + strings.Join(items, ",") + `]}`
}

func (b *tab) faultAt(name, phrase string) {
	b.t.Helper()
	b.shows(fmt.Sprintf(`body:has([name=%q][aria-invalid]) [id="fault%s"]`, name, name), phrase)
}

func TestFromAnEmptyStoreToAFulfilledOrder(t *testing.T) {
	b := newTab(t)
	b.open("/")
	b.click("Create the first one")
	b.fill("/id", "A", "/currency", "gbp", "/items/0/sku", "MUG", "/items/0/quantity", "1,000", "/items/0/unitPrice", "6,50")
	for row, value := range []string{"phone", ""} {
		b.click("Add metadata")
		b.fill(fmt.Sprint("/metadata/", row, "/name"), "source", fmt.Sprint("/metadata/", row, "/value"), value)
	}
	b.click("Create draft")
	b.faultAt("/items/0/quantity", "digits alone, such as 1000")
	b.faultAt("/items/0/unitPrice", "such as 1250.50")
	b.faultAt("/metadata/1/name", "each name once")
	b.faultAt("/metadata/1/value", "Give it a value")
	b.sentNoMore(0)
	testkit.Equal(t, "fields with no label", evaluate[int](b, `[...document.querySelectorAll("input, select, textarea")].filter(e => !e.labels.length).length`), 0)

	b.clickIn(`[aria-label="Metadata 2"]`, "Remove")
	b.fill("/items/0/quantity", "1.000") // To many people, that is a thousand.
	b.click("Create draft")
	b.faultAt("/items/0/quantity", "digits alone, such as 1000")
	b.fill("/items/0/quantity", "999", "/items/0/unitPrice", "999999999999.99")
	b.reads("#faults", "")
	b.reads("#running-total", "998999999999990.01 GBP") // No float holds this.
	b.click("Create draft")
	b.click("Confirm")
	b.click("Fulfill…")
	b.click("Fulfill this order")
	b.shows("#view", "fulfilled revision 3", "998999999999990.01 GBP", "1. created", "2. confirmed", "3. fulfilled", "source phone")
	b.Stored(1, 3)
}

func TestEveryMemberCanBeTypedAndIsShown(t *testing.T) {
	b := newTab(t)
	b.liveIn("Asia/Kuwait")
	b.open("/#/new")
	b.fill("/id", "A", "/currency", "KWD", "/placedAt", "2026-03-01", "/shipping", "1", "/shippingTaxRate", "5", "/includedTax", "0.2",
		"/items/0/name", "Gift wrap", "/items/0/quantity", "3", "/items/0/unit", "m", "/items/0/taxRate", "10 %", "/items/0/unitPrice", "0.3335", "/items/0/tax", "0.1", "/items/0/discount", "0.05",
		"/customer/company", "Firm", "/customer/phone", "01", "/billingAddress/company", "Payer", "/shippingAddress/phone", "02")
	b.shows("#preview", "If both are meant, enter the order's tax too")
	b.fill("/tax", "0.1")
	b.reads("#running-total", "2.051 KWD")
	b.click("Create draft")
	b.shows("#view", "Gift wrap 3 m 0.3335 10% 0.100 0.050 1.001", "Shipping, taxed at 5% 1.000", "Total 2.051 KWD", "include 0.200 of tax", "Company Firm Phone 01", "Bill to Company Payer", "Ship to Phone 02", "Placed Mar 1, 2026")
	b.shows("#zone", "Asia/Kuwait")
	b.Get("/api/orders/A").Has("order/placedAt", "2026-02-28T21:00:00.000000Z")

	// The order's tax is the lines' sum, so it follows them.
	b.click("Edit")
	b.fill("/items/0/tax", "0.02", "/includedTax", "\b")
	b.reads("#running-total", "1.971 KWD")
	b.click("Save")
	b.shows(".totals", "Tax 0.020", "Total 1.971 KWD")
}

func TestEarlierChangesAreAnnouncedAndListed(t *testing.T) {
	b := newTab(t)
	b.Create("setup", longOrder(200, "")).Is(201)
	b.open("/#/orders/A/edit")
	b.choose(".items select", "25")
	b.fill("/items/29/quantity", "7")
	b.click("← The order")
	b.click("Edit")
	b.shows("#view", "holds changes that you made earlier")
	b.fill("/note", "Mine")
	b.reads("#summary tbody", "Line 30 1 × S-30 at 0.10 7 × S-30 at 0.10 Note (none) Mine")

	b.click("Discard")
	b.click("Undo")
	b.holds("/note", "Mine")
	b.click("Discard")
	b.click("Edit")
	b.shows("#summary", "changed nothing")
	b.click("Save")
	b.shows("#notice", "nothing to save")
	b.sentNoMore(0)
}

func TestBackDoesNotBringBackAFormThatWasSaved(t *testing.T) {
	b := newTab(t)
	b.open("/#/new")
	b.fill("/currency", "GBP")
	b.click("API")
	b.shows("#acting-as", "default")
	b.click("Orders")
	b.click("New order")
	b.holds("/currency", "GBP")
	b.click("Create draft")
	b.shows("#history", "created")
	b.goBack(3)
	b.holds("/currency", "")
}

func TestALineBreakInAFieldIsKept(t *testing.T) {
	b := newTab(t)
	b.Create("setup", apitest.DraftWith(`"id":"A","shippingAddress":{"line1":"Flat 2\n1 High St"}`)).Is(201)
	b.open("/#/orders/A/edit")
	b.fill("/shippingAddress/line1", kb.ArrowRight+"reet")
	b.click("Save")
	b.shows("#state", "revision 2")
	b.Get("/api/orders/A").Has("order/shippingAddress/line1", "Flat 2\n1 High Street")
}

func TestTheServersFaultsAreNamedLinkedAndCleared(t *testing.T) {
	b := newTab(t)
	b.Create("setup", longOrder(1000, "")).Is(201)
	b.open("/#/orders/A")
	b.shows("#view", "Items (1000)", "S-1000", "100.00 GBP")
	b.click("Edit")
	b.clickIn(`[aria-label="Line 1"]`, "Remove")
	b.choose(".items select", "975")
	b.fill("/items/999/tax", "0.001", "/tax", "0.005")
	b.click("Add line")
	b.click("Save")
	b.shows("#faults", "2 values are wrong", "Line 999, Tax: 0.001 is finer than GBP", "Tax: 0.005 is finer")

	b.clickIn("#faults", "Line 999, Tax")
	b.await(`document.activeElement.name === "/items/999/tax"`)
	b.fill("/items/999/tax", "0.01")
	b.shows("#faults", "One value is wrong")
	b.clickIn("#faults", "Tax")
	b.await(`document.activeElement.name === "/tax"`)
	b.fill("/tax", "\b")
	b.lacks("#faults *, [aria-invalid]")
	b.click("Save")
	b.shows("#view", "Items (999)", "99.91 GBP")
}

func TestAmendSendsOnlyTheNamesThatChanged(t *testing.T) {
	b := newTab(t)
	b.Act(b.Create("setup", apitest.DraftWith(`"id":"A","status":"confirmed","metadata":{"a":"1","b":"2","c":"3"}`)), "fulfill", "").Is(200)
	b.open("/#/orders/A/amend")
	b.fill("/metadata/1/value", "two")
	b.lacks(`[name^="/shippingAddress"], [name="/currency"]`)
	b.clickIn(`[aria-label="Metadata 1"]`, "Remove")
	b.click("Save")
	b.shows("#state", "revision 4")
	reviewedAt := b.Get("/api/orders/A/revisions/3").Is(200).At("order/updatedAt")
	testkit.Equal(t, "the body", b.sent(1)[0].body, `{"metadata":{"a":"","b":"two"},"expectedRevision":3,"expectedUpdatedAt":"`+reviewedAt+`"}`)
}

func TestShipAndReturnShowWhatIsLeftAndFillItIn(t *testing.T) {
	b := newTab(t)
	b.Create("setup", longOrder(1000, `"status":"confirmed",`)).Is(201)
	b.open("/#/orders/A/ship")
	b.click("Record the shipment")
	b.shows("#faults", "Enter a quantity for at least one line")
	b.clickIn(`[aria-label="Line 2"]`, "All")
	b.fill("/lines/4/quantity", "2")
	b.click("Record the shipment")
	b.faultAt("/lines/4/quantity", "1 left to ship")
	b.fill("/lines/4/quantity", "0")
	b.click("Record the shipment")

	b.click("Return…")
	b.shows(".quantities", "S-1 0 of 1 left to return", "S-2 1 of 1 left to return")
	b.click("Fill in all that is left")
	b.fill("/refund", "0.10")
	b.click("Record the return")

	b.click("Ship…")
	b.shows(".quantities", "S-2 0 of 1 left to ship")
	b.click("Fill in all that is left")
	b.shows("#summary", "will be fulfilled")
	b.click("Record the shipment")
	b.shows("#state", "fulfilled")

	b.click("Return…")
	b.click("Refund all that is left")
	b.holds("/refund", "99.90")
	b.click("Record the return")
	b.shows("#view", "Refunded in all 100.00 GBP")
	b.Get("/api/orders/A").Has("order/shipments/0/lines", `[{"line":2,"quantity":1}]`).Has("order/shipments/1/lines/998/line", "1000")
}

func TestRemovingALineTakesItsShareOfEachAmount(t *testing.T) {
	for name, c := range map[string]struct{ first, second, order, total string }{
		"tax":      {`"tax":"100.00"`, `"tax":"20.00"`, `"tax":"121.00"`, "126.00"},
		"discount": {`"discount":"50.00"`, `"discount":"10.00"`, `"discount":"61.00"`, "94.00"},
		"a penny":  {`"tax":"100.00"`, `"tax":"20.00"`, `"tax":"119.99"`, "124.99"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			b.Create("setup", fmt.Sprintf(`{"id":"A","currency":"GBP","shipping":"5.00",%s,"items":[
				{"sku":"BIG","quantity":1,"unitPrice":"500.00",%s},{"sku":"SMALL","quantity":1,"unitPrice":"100.00",%s}]}`, c.order, c.first, c.second)).Is(201)
			b.open("/#/orders/A/edit")
			b.clickIn(`[aria-label="Line 1"]`, "Remove")
			b.reads("#running-total", c.total+" GBP")
			b.click("Save")
			b.shows("#state", "revision 2")
			b.Get("/api/orders/A").Has("order/total", c.total)
		})
	}
}

func TestAnAmountThatWasForAnotherQuantityIsAskedFor(t *testing.T) {
	b := newTab(t)
	b.Create("setup", `{"id":"A","currency":"GBP","discount":"1.00","items":[{"sku":"MUG","quantity":1,"unitPrice":"10.00","tax":"2.00"}]}`).Is(201)
	b.open("/#/orders/A/edit")
	b.fill("/items/0/quantity", "3")
	b.click("Save")
	b.faultAt("/items/0/tax", "Type the new amount, or type 2.00 again")
	b.faultAt("/discount", "Type the new amount, or type 1.00 again")
	b.sentNoMore(0)

	b.fill("/items/0/tax", "6", "/discount", "1.00")
	b.click("Save")
	b.shows(".totals", "Total 35.00 GBP")
}
