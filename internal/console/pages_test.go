package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"onceward/internal/testkit"
	"onceward/internal/tokens"
)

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
	isText(16)
	b.shows("#view", "<b>key</b>", "<b>trace</b>")
	b.click("Edit")
	b.fill("/shipping", "1")
	isText(16)
	b.Do("POST", "/api/orders/A/cancel", "cancel", withMarkup(`{"expectedRevision":1,"reason":"@"}`)).Is(200)
	b.click("Save")
	b.shows("#lost", "Shipping (none) 1")
	b.click("I have reviewed revision 2")
	b.click("Discard")
	b.shows("#history", "cancelled")
	isText(18)

	b.Do("POST", "/api/orders/A/pay", "pay", withMarkup(`{"amount":1,"method":"@","reference":"@"}`)).Is(200)
	b.open("/#/orders/A/payments/1/reverse")
	b.click("I have reviewed revision 3")
	isText(3)
	b.click("Ledger")
	isText(1)
}

func TestHistorySaysWhoDidWhatAFewStepsAtATime(t *testing.T) {
	b, f, _, _ := twoShops(t, "/")
	warehouse := b.As(f.add("north", "warehouse", tokens.All))
	for revision := 1; revision <= 11; revision++ {
		warehouse.Edit("77", revision, fmt.Sprintf(`"shipping":%d`, revision)).Is(200)
	}
	b.sufferReads("/api/events", badGateway)
	b.click("77")
	b.shows("#view", "revision 12", "The history could not be read")
	b.sufferReads("/api/events", nil)
	b.click("Try again")
	b.shows("#history li", "12. updated by warehouse", "Shipping 10.00 11.00 Total 23.00 24.00")
	b.click("Show earlier steps")
	b.shows("#history li:nth-child(11)", "2. updated", "Shipping (none) 1.00")
	b.shows("#history li:last-child", "1. created by till")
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
			{2, 3, 2, "201 replayed"}, {2, 2, 1, "409 order_changed"}, {1, 1, 0, "409 request_voided"}, {1, 3, 1, "409 reference_exists"},
		} {
			scenario := fmt.Sprint("#scenario-", i+1)
			b.clickIn(scenario, label)
			b.control(scenario, "Run again")
			b.shows(scenario, fmt.Sprintf("Logical operations %d Attempts %d Business effects %d", want.operations, want.attempts, want.effects), want.answer)
		}
		b.Stored(9*(round+1), 12*(round+1))
	}
}

func TestTheLabShowsItsTimelineWithoutTheFeed(t *testing.T) {
	b := newTab(t)
	b.open("/lab")
	b.sufferReads("/api/events", badGateway)
	b.clickIn("#scenario-1", "Run")
	b.shows("#scenario-1", "201 replayed", "could not be read from the feed", "Attempts 2 Business effects ?")
}

func TestAPageIsFoundWithASlashAtItsEnd(t *testing.T) {
	b := newTab(t)
	for path, says := range map[string]string{"/lab/": "The answer is lost", "/docs/": "Requests tried here are real"} {
		b.open(path)
		b.shows("#view", says)
	}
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
