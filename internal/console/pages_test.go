package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestFromAnEmptyStoreToAFulfilledOrder(t *testing.T) {
	b := newTab(t)
	b.open("/")
	b.click("Create the first one")
	b.fill("/id", "A", "/currency", "gbp", "/items/0/sku", "MUG", "/items/0/quantity", "many", "/items/0/unitPrice", "6,50")
	b.click("Create draft")
	b.shows("#notice", "nothing was changed")
	b.shows(`.field:has([name="/items/0/quantity"][aria-invalid])`, "whole number")
	b.shows(`.field:has([name="/items/0/unitPrice"][aria-invalid])`, `such as "2.55"`)
	testkit.Equal(t, "fields with no label", evaluate[int](b, `[...document.querySelectorAll("input, select, textarea")].filter(e => !e.labels.length).length`), 0)

	for row := range 2 {
		b.click("Add metadata")
		b.fill(fmt.Sprint("/metadata/", row, "/name"), "source", fmt.Sprint("/metadata/", row, "/value"), "phone")
	}
	b.click("Create draft")
	b.shows(`.field:has([name="/metadata/1/name"])`, "each name once")
	b.clickIn(".metadata", "Remove")

	// No float holds this total.
	b.fill("/items/0/quantity", "999", "/items/0/unitPrice", "999999999999.99\r")
	b.shows(".totals", "998999999999990.01 GBP")
	b.click("Confirm")
	b.click("Fulfill")
	b.shows("#view", "fulfilled revision 3", "1 created", "2 confirmed", "3 fulfilled", "source phone")
	b.Stored(1, 3)
}

func TestTheListFiltersAndPages(t *testing.T) {
	b := newTab(t)
	for i := range 30 {
		b.Create(fmt.Sprint(i), apitest.DraftWith(fmt.Sprintf(`"id":"N-%02d","customer":{"id":"c&%d"}`, i, i%10)))
	}
	b.Step("confirm", "N-17", "confirm", 1)
	listed := func(want string) {
		t.Helper()
		b.await(fmt.Sprintf(`[...document.querySelectorAll("a.id")].map(a => a.text).join(" ") === %q`, want))
	}
	b.open("/")
	b.click("Older")
	listed("N-04 N-03 N-02 N-01 N-00")
	b.fill("customerId", "c&7\r")
	listed("N-27 N-17 N-07")
	b.do("choosing a status", chromedp.SetValue(chromedp.CSS(`[name="status"]`), "confirmed"))
	b.click("Filter")
	listed("N-17")
	b.fill("customerId", "nobody\r")
	b.shows("#view", "No order matches")
	b.open("/#/orders/absent")
	b.shows("#view", "no order with this ID")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `"><img src=x onerror=alert(1)><b>'&amp;`
	b := newTab(t)
	withMarkup := func(members string) string {
		return strings.ReplaceAll(members, "@", strings.ReplaceAll(markup, `"`, `\"`))
	}
	b.With("X-Correlation-ID", "<b>trace</b>").Create("<b>key</b>", withMarkup(`{"id":"A","currency":"GBP","note":"@","metadata":{"@":"@"},
		"customer":{"id":"@","name":"@","email":"@"},"items":[{"sku":"@","name":"@","quantity":1,"unitPrice":1}],
		"shippingAddress":{"name":"@","line1":"@","line2":"@","city":"@","region":"@","postalCode":"@","country":"@"}}`)).Is(201)
	isText := func(want int) {
		t.Helper()
		b.await(fmt.Sprintf(`[document.body.innerText, ...[...document.querySelectorAll("input, textarea")].map(e => e.value)].join().split(%q).length === %d`, markup, want+1))
		testkit.Equal(t, "elements made from text", evaluate[int](b, `document.querySelectorAll("main :is(img, b)").length`), 0)
	}
	b.open("/")
	isText(1)
	b.click("A")
	isText(15)
	b.shows("#view", "<b>key</b> <b>trace</b>")
	b.click("Edit")
	b.fill("/tax", "1")
	isText(15)
	b.Do("POST", "/api/orders/A/cancel", "cancel", withMarkup(`{"expectedRevision":1,"reason":"@"}`)).Is(200)
	b.click("Save")
	b.shows("#view", "only a draft can be edited")
	isText(16)
	b.holds("/tax", "1")
	b.click("Discard")
	b.shows("#state", "cancelled")
	isText(16)
}

func TestAnOrderOfAThousandLines(t *testing.T) {
	b := newTab(t)
	lines := make([]string, 1000)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"sku":"S-%d","name":"Two\nlines ","quantity":1,"unitPrice":"0.10"}`, i)
	}
	b.Create("setup", `{"id":"A","currency":"GBP","items":[`+strings.Join(lines, ",")+`]}`).Is(201)
	b.open("/#/orders/A")
	b.shows("#view", "Items (1000)", "S-999", "100.00 GBP")
	b.click("Edit")
	b.do("turning to the last page", chromedp.SetValue(chromedp.CSS(".items select"), "975"))
	b.fill("/items/999/quantity", "0")
	b.click("Add line")
	b.click("Save")
	b.shows(`.field:has([name="/items/999/quantity"][aria-invalid])`, "whole number")
	b.fill("/items/999/quantity", "11\r")
	b.shows(".totals", "101.00 GBP")
	b.Get("/api/orders/A").Has("order/items/999/name", "Two\nlines ").Has("order/items/1000", "")
}

func TestEachLabScenarioCountsRightAndRunsAgain(t *testing.T) {
	b := newTab(t)
	b.open("/lab")
	for round, label := range []string{"Run", "Run again"} {
		for i, want := range []struct {
			operations, attempts, effects int
			answer                        string
		}{
			{1, 2, 1, "201 replayed"}, {1, 2, 2, "answer lost"}, {1, 6, 1, "201 replayed"}, {2, 2, 1, "409 request_key_reused"},
			{2, 3, 2, "201 replayed"}, {2, 2, 1, "409 order_changed"}, {1, 1, 0, "409 request_voided"},
		} {
			scenario := fmt.Sprint("#scenario-", i+1)
			b.clickIn(scenario, label)
			b.shows(scenario, fmt.Sprintf("Logical operations %d Attempts %d Business effects %d", want.operations, want.attempts, want.effects), want.answer)
		}
		b.Stored(8*(round+1), 9*(round+1))
	}
}

func (b *tab) tryCreateInViewer() {
	b.open("/docs")
	b.shows("#view", "Onceward", "Give up on a request")
	b.do("opening the operation", chromedp.Click(chromedp.CSS("#operations-orders-createOrder .opblock-summary-control")))
	b.shows("#operations-orders-createOrder", "Execute", "MUG-01")
	b.do("executing", chromedp.Click(chromedp.CSS(".execute")))
	b.shows(".live-responses-table", "201", `"total": "13.00"`)
}

func TestARequestCanBeTriedFromTheViewer(t *testing.T) {
	b := newTab(t)
	b.tryCreateInViewer()
	b.Stored(1, 1)
}

// This also shows that the other tests would notice.
func TestThePolicyStopsInlineScriptAndTheTestsSeeIt(t *testing.T) {
	b := newTab(t)
	for _, path := range []string{"/", "/lab", "/docs"} {
		b.open(path)
		ran := evaluate[bool](b, `document.head.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})); !!window.ran`)
		testkit.Equal(t, "an inline script ran on "+path, ran, false)
		testkit.Eventually(t, "the violation is seen", func() bool { return strings.Contains(b.takeProblems(), "Content Security Policy") })
	}
	evaluate[chromedp.Void](b, `void setTimeout(() => { throw new Error("on purpose") })`)
	testkit.Eventually(t, "the error is seen", func() bool { return strings.Contains(b.takeProblems(), "on purpose") })
}
