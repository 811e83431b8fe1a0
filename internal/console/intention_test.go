package console_test

import (
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/store/memory"
	"onceward/internal/testkit"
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

func TestEachStepSurvivesAConflictAndALostAnswer(t *testing.T) {
	for _, step := range []struct {
		link, button string
		typed        []string
		path, want   string
		history      string
	}{
		{"Amend", "Save", []string{"/billingAddress/phone", "021 000"}, "order/billingAddress/phone", "021 000", "Bill to, Phone (none) 021 000"},
		{"Ship…", "Record the shipment", []string{"/items/0/quantity", "1", "/trackingNumber", " TN-2 "}, "order/shipments/1/trackingNumber", "TN-2", "Shipment 2 (none) 1 × MUG, TN-2"},
		{"Return…", "Record the return", []string{"/items/0/quantity", "1", "/refund", "6.5"}, "order/returns/0/refund", "6.50", "Return 1 (none) 1 × MUG, refund 6.50"},
		{"Fulfill…", "Fulfill this order", nil, "order/status", "fulfilled", "Status confirmed fulfilled"},
		{"Cancel…", "Cancel this order", []string{"/reason", "Late"}, "order/cancelReason", "Late", "Cancel reason (none) Late"},
		{"Erase…", "Erase the personal data", nil, "order/customer", "", "Personal data erased"},
	} {
		t.Run(step.button, func(t *testing.T) {
			b := newTab(t)
			created := b.Create("setup", `{"id":"A","status":"confirmed","currency":"GBP","customer":{"name":"Old name"},"items":[{"sku":"MUG","quantity":5,"unitPrice":"6.50"}]}`)
			shipped := b.Act(created, "ship", `"lines":[{"line":1,"quantity":2}]`).Is(200)
			b.open("/#/orders/A")
			b.click(step.link)
			b.control("body", step.button)
			b.fill(step.typed...)
			b.Act(shipped, "amend", `"note":"Theirs"`).Is(200)
			b.click(step.button)
			b.shows("#review", "Note (none) Theirs")
			b.lacks("[data-writes]")

			b.click("I have reviewed revision 4")
			b.suffer(loseAnswer)
			b.click(step.button)
			b.click("Retry")
			b.shows("#notice", "done (replayed)")
			b.shows("#history li", "5.", step.history)
			b.Get("/api/orders/A").Has(step.path, step.want).Has("order/revision", "5")
			b.sentNoMore(3)
		})
	}
}
