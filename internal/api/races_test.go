package api_test

import (
	"fmt"
	"slices"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// oneEffect checks that one answer is a first answer, and that the rest replay it.
func oneEffect(t *testing.T, status int, answers []apitest.Answer) apitest.Answer {
	t.Helper()
	at := max(0, slices.IndexFunc(answers, func(a apitest.Answer) bool { return !a.Replayed() }))
	first := answers[at].Executed(status)
	for _, answer := range slices.Delete(answers, at, at+1) {
		answer.Replays(first)
	}
	return first
}

func TestManyCopiesAtOnceHaveOneEffect(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		servers := []server{site.serve(), site.serve()}
		for replicas := 1; replicas <= 2; replicas++ {
			key := fmt.Sprint(replicas)
			created := oneEffect(t, 201, testkit.Together(64, func(i int) apitest.Answer { return servers[i%replicas].Create(key, draft) }))
			oneEffect(t, 200, testkit.Together(64, func(i int) apitest.Answer {
				return servers[i%replicas].Step("confirm"+key, created.At("order/id"), "confirm", 1)
			}))
		}
		servers[0].Stored(2, 4)
	})
}

func TestARequestHeldOnOneReplicaGetsItsTwinsAnswer(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		slow, fast := site.serve(), site.serve()
		race := func(heldAt string, send func(server) apitest.Answer) {
			release := slow.hold(heldAt, func() apitest.Answer { return send(slow) })
			winner := send(fast)
			release().Replays(winner)
		}
		race("Commit", func(s server) apitest.Answer { return s.Create("no ID", draft) })
		// Held before it reads the order, it finds the ID taken or the revision gone: by its own success.
		for _, heldAt := range []string{"Order", "Commit"} {
			race(heldAt, func(s server) apitest.Answer { return s.Create(heldAt, apitest.DraftWith(`"id":"`+heldAt+`"`)) })
			race(heldAt, func(s server) apitest.Answer { return s.Step("confirm"+heldAt, heldAt, "confirm", 1) })
		}
		fast.Stored(3, 5)
	})
}

func TestOneOfThreeIntentionsWinsARevision(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s, other := site.serve(), site.serve()
		id := s.NewOrder()
		// All three have read revision 1 before any commits.
		held := []func() apitest.Answer{
			s.hold("Commit", func() apitest.Answer { return s.Step("one", id, "confirm", 1) }),
			other.hold("Commit", func() apitest.Answer { return other.Step("two", id, "confirm", 1) }),
			s.hold("Commit", func() apitest.Answer { return s.Edit(id, 1, `"note":"three"`) }),
		}
		answers := testkit.Together(3, func(i int) apitest.Answer { return held[i]() })
		slices.SortFunc(answers, func(a, b apitest.Answer) int { return a.Status - b.Status })
		winner := answers[0].Executed(200).At("order")
		for _, loser := range answers[1:] {
			loser.Refused(409, "order_changed").Has("order", winner)
		}
		s.Get("/api/orders/"+id).Has("order", winner)
		s.Stored(1, 2)
	})
}

func TestOneOfTwoIntentionsWinsAnID(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s, named := site.serve(), apitest.DraftWith(`"id":"A"`)
		release := s.holdCreate("slow", named)
		winner := s.Create("fast", named).Executed(201)
		release().Refused(409, "order_exists").Has("order", winner.At("order"))
		s.Get("/api/requests/slow").Refused(404, "request_not_found")
		s.Stored(1, 1)
	})
}

func TestUnrelatedWritesAtOnceAllSucceed(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		ids := testkit.Together(50, func(int) string { return s.NewOrder() })
		testkit.Together(50, func(i int) apitest.Answer { return s.Step(ids[i], ids[i], "confirm", 1).Executed(200) })
		s.Stored(50, 100)
	})
}
