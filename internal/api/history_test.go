package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestEveryRevisionCanBeReadAfterItsKeyIsGone(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve(func(c *api.Config) { c.KeyRetention = time.Hour })
		answers := []apitest.Answer{s.Create("key", apitest.DraftWith(`"id":"A"`)), s.Edit("A", 1, `"note":"n"`), s.Step("confirm", "A", "confirm", 2)}
		site.clock.Advance(2 * time.Hour)
		_, err := s.store.Sweep(t.Context(), 100)
		testkit.Must(t, err)

		feed := s.Get("/api/events?expand=order")
		for i, answer := range answers {
			testkit.Equal(t, "the revision", string(s.Get(fmt.Sprint("/api/orders/A/revisions/", i+1)).Body), string(answer.Body))
			feed.Has(fmt.Sprint("events/", i, "/order"), answer.At("order"))
		}
		s.Get("/api/events").Has("events/0/order", "")
		s.Get("/api/orders/A/revisions/4").Refused(404, "revision_not_found").Says("detail", "latest is 3")
		s.Get("/api/orders/A/revisions/99999999999999999999").Refused(404, "revision_not_found")
		s.Get("/api/orders/B/revisions/1").Refused(404, "order_not_found")
		for _, wrong := range []string{"0", "-1", "1.5", "one", "+1"} {
			s.Get("/api/orders/A/revisions/"+wrong).Invalid("parameter", "n")
		}
		s.Get("/api/events?expand=customer").Invalid("parameter", "expand")
	})
}

func TestAnErasureReachesEveryReadAndKeysStillHold(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		body := apitest.DraftWith(`"id":"A","customer":{"id":"secret","email":"secret@example.com"},"note":"secret","metadata":{"a":"secret"},` +
			`"shippingAddress":{"city":"secret","country":"GB"},"billingAddress":{"name":"secret"}`)
		order := s.Act(s.Create("create", body), "confirm", "")
		order = s.Act(order, "ship", `"lines":[{"line":1,"quantity":1}],"carrier":"Post","trackingNumber":"secret"`)
		order = s.Act(s.Act(order, "return", `"refund":1,"reason":"secret"`), "cancel", `"reason":"secret","keepRefunds":true`)
		erased := s.Act(order, "erase", "").Executed(200).Has("order/shippingAddress", `{"country":"GB"}`).Has("order/shipments/0/carrier", "Post")
		erased.Has("order/erasedAt", erased.At("order/updatedAt")).Has("order/total", "13.00")
		s.Act(erased, "amend", `"note":"added later"`).Is(200)

		for range 2 { // Before the stored rows are rewritten, and after.
			replay := s.Create("create", body).Is(201).Has("order/revision", "1").Has("order/erasedAt", "")
			testkit.Equal(t, "it replays", replay.Replayed(), true)
			seen := string(replay.Body)
			for path := range strings.FieldsSeq("orders/A orders/A/revisions/5 requests/create orders?expand=order events?expand=order orders.csv") {
				seen += string(s.Get("/api/" + path).Is(200).Body)
			}
			testkit.Equal(t, "something shows", strings.Contains(seen, "secret"), false)
			for _, filter := range []string{"q=secret", "email=secret@example.com", "customerId=secret"} {
				s.Get("/api/orders?"+filter).Has("orders", "[]")
			}
			s.Get("/api/orders/A").Has("order/note", "added later")
			storetest.Scrub(t, s.store)
		}
		s.Stored(1, 7)
	})
}
