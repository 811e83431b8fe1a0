package api_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
)

func down() error { return errors.New("the disk is full") }

func TestAPanicHasNoEffectAndFreesItsKey(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve(noWaiting)
		id := s.NewOrder()
		for _, beforeAndAfterStaging := range []string{"Order", "Commit"} {
			s.store.tap(beforeAndAfterStaging, func() error { panic("a bug") })
			s.Step("key", id, "confirm", 1).Refused(500, "internal_error")
			s.Stored(1, 1)
		}
		s.Step("key", id, "confirm", 1).Executed(200)
		s.Stored(1, 2)
	})
}

func TestAFailedCommitShowsNoSuccessAndIsNotReplayed(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve(noWaiting)
		for _, method := range []string{"Commit", "Commit", "Commit", "Lookup"} {
			s.store.tap(method, down)
			answer := s.Create("key", draft).Refused(503, "unavailable")
			testkit.Equal(t, "a success's headers", answer.Header.Get("Location")+answer.Header.Get("Idempotency-Expires"), "")
			testkit.Equal(t, "the cause reached the caller", strings.Contains(string(answer.Body), "disk"), false)
			s.Stored(0, 0)
		}
		s.log.lineWith(t, "the disk is full")
		s.Create("key", draft).Executed(201)
		s.Stored(1, 1)
	})
}

func TestARefusalThatCannotBeCheckedIsUnavailable(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		id := s.NewOrder()
		s.store.tap("Lookup", pass, down)
		s.Step("key", id, "confirm", 7).Refused(503, "unavailable")
		s.store.tap("Order", down)
		s.Step("key", id, "confirm", 1).Refused(503, "unavailable")
		s.Stored(1, 1)
	})
}

func TestACallerThatHangsUpDoesNotCancelItsCommit(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		ctx, hangUp := context.WithCancel(t.Context())
		s.store.tap("Commit", func() error {
			hangUp()
			<-s.hungUp
			return nil
		})
		s.Send(s.NewRequest("POST", "/api/orders", "key", draft).WithContext(ctx)).Is(0)
		s.reports(`onceward_attempts_total{outcome="executed"} 1`)
		testkit.Equal(t, "the retry is a replay", s.Create("key", draft).Is(201).Replayed(), true)
		s.Stored(1, 1)
	})
}

func TestACommitWhoseReplyIsLostIsUnknownAndThenReplays(t *testing.T) {
	t.Parallel()
	proxy := pgtest.NewProxy(t, pgtest.Database(t))
	s := inPostgres(t, proxy.URL).serve()
	proxy.DropCommitReplies.Store(1)
	s.Create("key", draft).Refused(503, "unavailable")
	testkit.Equal(t, "the retry is a replay", s.Create("key", draft).Is(201).Replayed(), true)
	s.Stored(1, 1)
}

func isUnavailable(s server) {
	s.T.Helper()
	requests := []func() apitest.Answer{
		func() apitest.Answer { return s.Create("during", draft) },
		func() apitest.Answer { return s.Void("doubt") },
		func() apitest.Answer { return s.Get("/api/orders") },
		func() apitest.Answer { return s.Get("/api/orders/A") },
		func() apitest.Answer { return s.Get("/api/events") },
		func() apitest.Answer { return s.Get("/api/requests/before") },
		func() apitest.Answer { return s.Get("/readyz") },
	}
	testkit.Together(len(requests), func(i int) apitest.Answer { return requests[i]().Refused(503, "unavailable") })
	s.Get("/healthz").Is(200)
}

func TestTheServerRidesOutADatabaseCrash(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	s := inPostgres(t, database.Database(t)).serve()
	before := s.Create("before", draft).Executed(201)

	testkit.Must(t, database.Crash())
	isUnavailable(s)
	testkit.Must(t, database.Resume())
	s.Get("/readyz").Is(200)
	s.Create("before", draft).Replays(before)
	s.Create("during", draft).Executed(201)

	// Nothing is sent meanwhile, so the pools hold dead connections.
	testkit.Must(t, errors.Join(database.Crash(), database.Resume()))
	s.Create("after", draft).Executed(201)
	s.Stored(3, 3)
}

func TestTheServerRidesOutAFrozenDatabase(t *testing.T) {
	t.Parallel()
	proxy := pgtest.NewProxy(t, pgtest.Database(t))
	s := inPostgres(t, proxy.URL).serve(deadline(3 * time.Second))
	s.NewOrder()

	proxy.Frozen.Store(true)
	isUnavailable(s)
	proxy.Frozen.Store(false)
	testkit.Eventually(t, "a write succeeds", func() bool { return s.Create("during", draft).Status == 201 })
	s.Stored(2, 2)
}

func TestAnOutageLogsItsCauseOnce(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	for range 5 {
		s.store.tap("Commit", down)
		s.Create("key", draft).Refused(503, "unavailable")
	}
	s.reports(`onceward_attempts_total{outcome="failed"} 5`)
	testkit.Equal(t, "lines with the cause", strings.Count(s.log.String(), "the disk is full"), 1)
}
