package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// report sends a fact about the order A, with a new key and no revision.
func report(s server, step, members string) apitest.Answer {
	s.T.Helper()
	return s.Do("POST", "/api/orders/A/"+step, uuid.NewString(), "{"+members+"}")
}

var confirmedA = apitest.DraftWith(`"id":"A","status":"confirmed"`)

func TestARefundThatIsReportedAgainYearsLaterIsRecordedOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		s.Create("create", confirmedA)
		const path, refund = "/api/orders/A/return", `"refund":"10.00","reference":"re_1"`
		first := s.Do("POST", path, "event-1", `{"expectedRevision":2,`+refund+`}`).Executed(200)
		testkit.Equal(t, "the expiry", first.Header.Get("Idempotency-Expires"), "Fri, 01 Jan 9999 00:00:00 GMT")
		site.clock.Advance(10 * 365 * 24 * time.Hour)
		_, err := s.store.Sweep(t.Context(), 100)
		testkit.Must(t, err)

		s.Do("POST", path, "event-1", `{"expectedRevision":2,`+refund+`}`).Replays(first)
		s.Do("POST", path, "event-1", `{"expectedRevision":3,`+refund+`}`).Refused(409, "request_key_reused").Says("detail", "reference_exists")
		s.Do("POST", path, "event-2", `{"expectedRevision":1,`+refund+`}`).Refused(409, "reference_exists").Has("order", first.At("order"))
		report(s, "return", refund).Refused(409, "reference_exists")
		report(s, "return", `"refund":1,"reference":"re_1"`).Refused(409, "reference_reused").Has("order/revision", "3")
		report(s, "return", `"refund":1,"expectedRevision":2`).Refused(409, "order_changed").Says("detail", "send its reference")
		report(s, "return", `"refund":1,"reference":" "`).Invalid("pointer", "/expectedRevision")
		report(s, "cancel", `"reference":"x"`).Invalid("pointer", "/expectedRevision")
		s.Stored(1, 3)
	})
}

func TestFactsThatRaceOnOneOrderAreEachRecordedOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		replicas := []server{site.serve(), site.serve()}
		replicas[0].Create("create", confirmedA)
		outcomes := map[string]int{}
		for _, answer := range testkit.Together(128, func(i int) apitest.Answer {
			return report(replicas[i%2], "pay", fmt.Sprint(`"amount":1,"reference":`, i/2))
		}) {
			outcomes[answer.At("error")]++
		}
		testkit.Equal(t, "outcomes", fmt.Sprint(outcomes), "map[:64 reference_exists:64]")
		replicas[1].Get("/api/orders/A").Has("order/paid", "64.00").Has("order/balance", "-51.00")
	})
}

func TestAFactIsDecidedAgainHoweverOftenItLoses(t *testing.T) {
	t.Parallel()
	site := inMemory(t)
	s, other := site.serve(), site.serve()
	s.Create("create", confirmedA)
	for i := range 12 {
		s.store.tap("Commit", func() error {
			report(other, "pay", fmt.Sprint(`"amount":1,"reference":`, i)).Is(200)
			return nil
		})
	}
	report(s, "pay", `"amount":1,"reference":"patient"`).Executed(200).Has("order/payments/12/reference", "patient")
}

func TestEveryCorrectionIsServedAndDated(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		const at, recorded = `"at":"2025-03-01 10:00 +01"`, "2025-03-01T09:00:00.000000Z"
		order := s.Create("create", confirmedA)
		for _, step := range [][2]string{
			{"pay", `"amount":13,` + at}, {"repay", `"amount":1`}, {"ship", oneUnit + `,"reference":"P1"`}, {"return", oneUnit},
			{"shipments/1/amend", `"trackingNumber":"T2"`}, {"returns/1/reverse", at}, {"shipments/1/reverse", `"reason":"Wrong order"`},
			{"payments/2/reverse", ""}, {"cancel", `"reason":"x"`}, {"reopen", ""}, {"adjust", oneUnit},
		} {
			order = s.Act(order, step[0], step[1]).Executed(200)
		}
		order.Has("order/status", "confirmed").Has("order/cancelReason", "").Has("order/balance", "-6.50").Has("order/payments/0/at", recorded).
			Has("order/reversals/0/at", recorded).Has("order/reversals/1/shipment/trackingNumber", "T2")
		testkit.Equal(t, "the events' dates", strings.Join(s.All("events", "", "occurredAt"), ""), recorded+recorded)
		s.Act(order, "payments/2/reverse", "").Refused(404, "movement_not_found")
		report(s, "payments/2/reverse", `"expectedRevision":1`).Refused(409, "order_changed")

		s.Act(s.Act(s.Create("draft", draft), "cancel", ""), "reopen", "").Has("order/status", "draft")
	})
}

func TestAPreviewStoresNothingAndIgnoresItsKey(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		order := s.Create("create", confirmedA)
		s.Do("POST", "/api/orders?preview=true", "create", draft).Executed(200).Has("preview/total", "13.00").Has("order", "")
		s.Do("POST", "/api/orders?preview=true", "", confirmedA).Refused(409, "order_exists")
		s.Do("POST", "/api/orders/A/pay?preview=true", "free", `{"requestId":7,"amount":3,"reference":"r"}`).Has("preview/balance", "10.00")
		s.Act(order, "confirm?preview=true", "").Refused(409, "order_changed")
		s.Do("POST", "/api/orders/A/cancel?preview=true", "", `{}`).Invalid("pointer", "/expectedRevision")
		for _, unclear := range []string{"True", "1", "", "false&preview=true"} {
			s.Act(order, "cancel?preview="+unclear, "").Invalid("parameter", "preview")
		}
		s.Get("/api/requests/free").Refused(404, "request_not_found")
		s.Stored(1, 2)
		s.Act(order, "cancel?preview=false", "").Executed(200)
		s.reports(`onceward_attempts_total{outcome="executed"} 2`)
	})
}

func TestAReviewIsItsRevisionAndItsTimeAndNeverAHeader(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	order := s.Create("create", confirmedA)
	s.Act(order, "cancel", `"expectedUpdatedAt":"2020-01-01T00:00:00Z"`).Refused(409, "order_changed").Has("cause", "revision")
	report(s, "pay", `"amount":1,"reference":1,"expectedUpdatedAt":"2020-01-01T00:00:00Z"`).Refused(409, "order_changed")
	s.Act(order, "cancel", `"expectedUpdatedAt":"yesterday"`).Invalid("pointer", "/expectedUpdatedAt")
	conditional := s.With("If-Match", `"nope"`)
	conditional.Act(order, "cancel", "").Invalid("header", "If-Match").Says("detail", "expectedRevision")
	conditional.Create("create", confirmedA).Replays(order)
	s.Act(order, "cancel", `"expectedUpdatedAt":"`+order.At("order/updatedAt")+`"`).Executed(200)
}

func TestALongKeyThatIsJoinedToItselfIsThatKey(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve(func(c *api.Config) { c.KeyRetention = time.Hour })
	for _, key := range []string{uuid.NewString(), "0123456789abcdef", "a,b,c,d,e,f,g,h,i", strings.Repeat("x", 200) + "y"} {
		first := s.Create(key+","+key, draft).Executed(201)
		s.Create(key, draft).Replays(first)
		s.With("Idempotency-Key", key, key+","+key+","+key).Create("", draft).Replays(first)
		s.Void(key+","+key).Refused(409, "request_completed").Has("request/key", key)
	}
	for _, key := range []string{"7", "7,7", "0123456789abcde", "0123456789abcde,0123456789abcde"} {
		s.Create(key, draft).Executed(201)
	}
}
