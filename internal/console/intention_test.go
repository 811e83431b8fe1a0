package console_test

import (
	"net/http"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/store/memory"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestALostAnswerAReloadAndARetry(t *testing.T) {
	b := onOrder(t, "")
	b.suffer(loseAnswer, badGateway)
	b.click("Confirm")
	b.shows("#notice", "the outcome is unknown")
	b.lacks("[data-writes]:enabled")
	b.Step("meanwhile", "A", "fulfill", 2).Is(200)

	b.reload()
	b.shows("#notice", "Confirm order A: the outcome is unknown", "loaded again")
	b.click("Retry")
	b.shows("#notice", "No answer came")
	b.click("Retry")
	b.shows("#notice", "done (replayed)")
	b.shows("#review", "Status confirmed fulfilled")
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
	testkit.Eventually(t, "the void is sent", func() bool { return b.faultsLeft() == 0 })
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
	b.lacks(".form input:enabled")
	b.reload()
	b.click("Give up")
	b.shows("#notice", "It did not take effect, and now it cannot")
	delayed := b.sent(2)[0]
	b.Create(delayed.key, delayed.body).Refused(409, "request_voided")

	b.holds("/note", "Ring twice")
	b.click("Create draft")
	b.shows("#notice", ": done")
	b.Stored(1, 1)
}

func TestAfterItsKeyHasExpiredADoubtIsSettledFromHistory(t *testing.T) {
	for _, settle := range []string{"Retry", "Give up"} {
		t.Run(settle, func(t *testing.T) {
			var clock testkit.Clock
			b := newTab(t, func(c *api.Config) {
				kept := memory.New(nil)
				kept.Now = clock.Now
				c.Store, c.Now, c.KeyRetention = kept, clock.Now, time.Hour
			})
			b.open("/#/new")
			b.fill("/id", "\b", "/currency", "GBP", "/items/0/sku", "MUG", "/items/0/quantity", "1", "/items/0/unitPrice", "1")
			for i, step := range []string{"Create draft", "Confirm"} {
				b.suffer(loseAnswer)
				b.click(step)
				b.shows("#notice", "the outcome is unknown")
				clock.Advance(2 * time.Hour)

				b.sufferReads("/api/events", badGateway)
				b.click(settle)
				b.shows("#notice", "the outcome is unknown", "history could not be read")
				b.sufferReads("/api/events", nil)
				b.click(settle)
				b.shows("#notice", "it had already taken effect")
				b.Stored(1, i+1)
			}
		})
	}
}

func TestALateAnswerSettlesOnlyItsOwnIntention(t *testing.T) {
	b := newTab(t)
	b.Create("a", apitest.DraftWith(`"id":"A","status":"confirmed"`)).Is(201)
	b.Create("b", apitest.DraftWith(`"id":"B","status":"confirmed"`)).Is(201)
	answered := make(chan struct{})
	held, release := hold()
	defer release()
	b.suffer(func(w http.ResponseWriter, deliver func(http.ResponseWriter)) {
		defer close(answered)
		held(w, deliver)
	})
	b.open("/#/orders/A/ship")
	b.click("All")
	b.click("Record the shipment")
	b.shows("#notice", "sending")
	first := evaluate[int](b, "navigation.currentEntry.index")

	b.click("API")
	b.shows("#acting-as", "default")
	b.click("Orders")
	b.click("Retry")
	b.shows("#notice", "Ship order A: done")
	b.click("B")
	b.click("Refund…")
	b.fill("/goodwill", "1")
	b.suffer(loseAnswer)
	b.click("Record the refund")
	b.shows("#notice", "Refund order B: the outcome is unknown")

	release()
	<-answered
	b.goBack(evaluate[int](b, "navigation.currentEntry.index") - first)
	b.shows("#notice", "Refund order B: the outcome is unknown")
	b.click("Retry")
	b.shows("#notice", "Refund order B: done (replayed)")
	b.Stored(2, 7)
}
