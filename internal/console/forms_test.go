package console_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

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
	b.reads("#running-total", "998,999,999,999,990.01 GBP") // No float holds this.
	b.click("Create draft")
	b.click("Confirm")
	b.click("Fulfill…")
	b.click("Fulfill this order")
	b.shows("#view", "fulfilled revision 3", "998,999,999,999,990.01 GBP", "1. created", "2. confirmed", "3. fulfilled", "source phone")
	b.Stored(1, 3)
}

func TestEveryMemberCanBeTypedAndIsShown(t *testing.T) {
	b := newTab(t)
	b.liveIn("Asia/Kuwait")
	b.open("/#/new")
	b.fill("/id", "A", "/currency", "KWD", "/placedAt", lastYear+"-03-01 00:30", "/shipping", "1.000", "/shippingTaxRate", "5",
		"/items/0/name", "Gift wrap", "/items/0/quantity", "3", "/items/0/unit", "m", "/items/0/taxRate", "10 %", "/items/0/unitPrice", "0.3335", "/items/0/discount", "0.051",
		"/customer/company", "Firm", "/customer/phone", "01", "/billingAddress/company", "Payer", "/shippingAddress/phone", "02")
	b.pick("Tax is added")
	b.reads("#running-total", "2.095 KWD")
	b.click("Create draft")
	b.shows("#view", "Gift wrap 3 m 0.3335 10% 0.095 0.051 1.001", "Shipping, taxed at 5% 1.000", "Total 2.095 KWD", "Company Firm Phone 01", "Bill to Company Payer", "Ship to Phone 02", "Placed Mar 1, "+lastYear)
	b.shows("#zone", "Asia/Kuwait")
	b.Get("/api/orders/A").Has("order/placedAt", time.Date(time.Now().Year()-1, 3, 0, 21, 30, 0, 0, time.UTC).Format("2006-01-02T15:04:05.000000Z"))
}

func TestEachFieldHasItsKeyboardAndNoneIsRemembered(t *testing.T) {
	b, _, _, _ := twoShops(t, "/#/new")
	b.holds("/currency", "")
	testkit.Equal(t, "the keyboards", evaluate[string](b, `["/items/0/unitPrice", "/items/0/quantity", "/customer/phone", "/shippingAddress/phone", "/customer/email"]
		.map(name => document.getElementsByName(name)[0].inputMode).join(" ")`), "decimal numeric tel tel email")
	const remembered = `:is(input:not([type="date"]), textarea):not([autocomplete="off"]), [type="password"]`
	b.lacks(remembered)
	b.click("Orders")
	b.holds("q", "")
	b.click("Change token")
	b.holds("token", "")
	b.lacks(remembered)
	testkit.Equal(t, "the token's mask", evaluate[string](b, `getComputedStyle(document.querySelector('[name="token"]')).webkitTextSecurity`), "disc")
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
	b.fill("/items/999/discount", "0.001", "/shipping", "0.005")
	b.click("Add line")
	b.click("Save")
	b.shows("#faults", "2 values are wrong", "Line 999, Discount: 0.001 is finer than GBP", "Shipping: 0.005 is finer")

	b.clickIn("#faults", "Line 999, Discount")
	b.await(`document.activeElement.name === "/items/999/discount"`)
	b.fill("/items/999/discount", "0.01")
	b.shows("#faults", "One value is wrong")
	b.clickIn("#faults", "Shipping")
	b.await(`document.activeElement.name === "/shipping"`)
	b.fill("/shipping", "\b")
	b.lacks("#faults *, [aria-invalid]")
	b.click("Save")
	b.shows("#view", "Items (999)", "99.89 GBP")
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

	b.click("Return without a refund…")
	b.shows(".quantities", "S-1 0 of 1 left to return", "S-2 1 of 1 left to return")
	b.click("Fill in all that is left")
	b.click("Record the return")

	b.click("Ship…")
	b.shows(".quantities", "S-2 0 of 1 left to ship")
	b.click("Fill in all that is left")
	b.shows("#summary", "And 974 more lines", "will be fulfilled")
	testkit.Equal(t, "the rows that each key draws again", evaluate[int](b, `document.querySelectorAll("#summary tbody tr").length`), 25)
	b.click("Record the shipment")
	b.shows("#state", "fulfilled")

	b.click("Refund…")
	b.click("Fill in all that is left")
	b.click("Record the refund")
	b.shows("#view", "Refunded in all 99.90 GBP")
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
			if name == "discount" {
				b.click("Keep it as it is") // The 1.00 that belongs to no line.
			}
			b.reads("#running-total", c.total+" GBP")
			b.click("Save")
			b.shows("#state", "revision 2")
			b.Get("/api/orders/A").Has("order/total", c.total)
		})
	}
}
