package console_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/tokens"
)

// onOrder opens a page of the draft A.
func onOrder(t *testing.T, suffix string) *tab {
	b := newTab(t)
	b.Create("setup", apitest.DraftWith(`"id":"A","customer":{"name":"Old name"}`)).Is(201)
	b.open("/#/orders/A" + suffix)
	return b
}

func TestADoubleClickIsOneIntention(t *testing.T) {
	b := newTab(t)
	b.open("/#/new")
	b.fill("/currency", "GBP", "/items/0/sku", "MUG", "/items/0/quantity", "2", "/items/0/unitPrice", "6.50")
	release := make(chan struct{})
	b.suffer(func(w http.ResponseWriter, deliver func(http.ResponseWriter)) {
		<-release
		deliver(w)
	})
	x, y := b.find("body", "Create draft")
	b.do("double clicking", chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	evaluate[chromedp.Void](b, `document.querySelector("form").requestSubmit()`) // Even past the disabled button.
	close(release)
	b.shows("#notice", "Create an order: done")
	b.sent(1)

	// The answer is quicker than the second click, which finds Fulfill where Confirm was.
	b.click("Confirm")
	b.shows("#state", "confirmed")
	x, y = b.find("body", "Fulfill")
	b.do("the second click", chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	testkit.Equal(t, "an intention is pending", evaluate[bool](b, `"onceward:intention" in sessionStorage`), false)
	b.sent(2)
	b.Stored(1, 2)
}

func TestALostAnswerAReloadAndARetry(t *testing.T) {
	b := onOrder(t, "")
	b.suffer(loseAnswer, badGateway)
	b.click("Confirm")
	b.shows("#notice", "the outcome is unknown")
	testkit.Equal(t, "other writes are locked", evaluate[bool](b, `document.querySelector("fieldset").disabled`), true)
	b.Step("meanwhile", "A", "fulfill", 2).Is(200)

	b.reload()
	b.shows("#notice", "Confirm order A: the outcome is unknown", "loaded again")
	b.click("Retry")
	b.shows("#notice", "No answer came")
	b.click("Retry")
	b.shows("#notice", "done (replayed)")
	b.shows("#state", "fulfilled revision 3")
	if sent := b.sent(3); sent[1] != sent[0] || sent[2] != sent[0] || sent[0].key == "" {
		t.Errorf("the retries differ from the original: %v", sent)
	}
	b.Stored(1, 3)
}

func TestGivingUpOnWhatHadTakenEffect(t *testing.T) {
	b := onOrder(t, "")
	b.suffer(loseAnswer, badGateway)
	b.click("Confirm")
	b.click("Give up")
	b.shows("#notice", "the outcome is unknown") // The void got no answer either.
	b.click("Give up")
	b.shows("#notice", "it had already taken effect")
	b.shows("#state", "confirmed revision 2")
	b.Stored(1, 2)
}

func TestGivingUpOnWhatHadNotKeepsWhatWasTyped(t *testing.T) {
	b := newTab(t)
	b.open("/#/new")
	b.fill("/currency", "GBP", "/note", "Ring twice")
	b.suffer(badGateway)
	b.click("Create draft")
	b.shows("#notice", "the outcome is unknown")
	b.reload()
	b.click("Give up")
	b.shows("#notice", "It did not take effect, and now it cannot")
	delayed := b.sent(2)[0]
	b.Create(delayed.key, delayed.body).Refused(409, "request_voided")

	b.holds("/note", "Ring twice")
	b.click("Create draft")
	b.shows("#notice", "Create an order: done")
	b.Stored(1, 1)
}

func TestAnEditInConflictNeedsAFreshReviewAndLosesNothing(t *testing.T) {
	b := onOrder(t, "/edit")
	b.fill("/note", "Mine", "/customer/email", "mine@example.com")
	b.Edit("A", 1, `"note":"Theirs","customer":{"name":"New name"},
		"items":[{"sku":"CUP","quantity":1,"unitPrice":"1"},{"sku":"MUG","quantity":2,"unitPrice":"6.50"}]`).Is(200)
	b.click("Save")
	b.shows("#review", "Line 1, added (none) 1 × CUP at 1.00 Customer name Old name New name Note (none) Theirs Total 13.00 14.00", "replaces their change: Note.")
	testkit.Equal(t, "Save is disabled", evaluate[bool](b, `document.querySelector("form .primary").disabled`), true)

	b.click("I have reviewed revision 2")
	b.holds("/customer/name", "New name")
	b.holds("/note", "Mine")
	b.sent(1)
	b.click("Save")
	b.shows("#state", "revision 3")
	sent := b.sent(2)
	testkit.Equal(t, "the key is new", sent[1].key != sent[0].key, true)
	b.Get("/api/orders/A").Has("order/customer", `{"email":"mine@example.com","name":"New name"}`).Has("order/note", "Mine").Has("order/total", "14.00")
}

func TestAStepInConflictNeedsAFreshReview(t *testing.T) {
	b := onOrder(t, "")
	b.click("Cancel…")
	b.fill("/reason", "Too dear")
	b.Edit("A", 1, `"discount":5`).Is(200)
	b.click("Cancel this order")
	b.shows("#review", "Discount (none) 5.00")
	testkit.Equal(t, "steps are offered", evaluate[bool](b, `!!document.querySelector("fieldset")`), false)
	b.click("I have reviewed revision 2")
	b.sent(1)
	b.click("Cancel this order")
	b.shows("#state", "cancelled revision 3")
	b.Get("/api/orders/A").Has("order/cancelReason", "Too dear")
}

func withToken(t *testing.T) (*tab, string) {
	path := filepath.Join(t.TempDir(), "tokens")
	token, err := tokens.Add(path, tokens.Grant{Owner: "shop"})
	testkit.Must(t, err)
	file, err := tokens.Load(path)
	testkit.Must(t, err)
	return newTab(t, func(c *api.Config) { c.Tokens = file }), token
}

func TestTheTokenPrompt(t *testing.T) {
	b, token := withToken(t)
	b.As(token).Create("setup", apitest.DraftWith(`"id":"A"`))
	b.open("/#/orders/A")
	b.shows("dialog", "needs a token")
	b.fill("token", "wrong\r")
	b.shows("dialog", "does not know that token")
	b.fill("token", token+"\r")
	b.shows("#state", "draft")
	b.reload()

	// A retry that is refused for its token says nothing of the attempt before it.
	b.suffer(loseAnswer)
	b.click("Confirm")
	b.shows("#notice", "the outcome is unknown")
	evaluate[chromedp.Void](b, `sessionStorage.setItem("onceward:token", "revoked")`)
	b.click("Retry")
	b.click("Not now")
	b.click("Retry")
	b.fill("token", token+"\r")
	b.shows("#notice", "done (replayed)")
}
