package api_test

import (
	"errors"
	"testing"
	"time"

	"onceward/internal/store/postgres"
	"onceward/internal/store/sqlstore"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
)

// A pair is a real primary and its synchronous standby.
type pair struct {
	primary, standby *pgtest.Server
	database         string
}

func newPair(t *testing.T) pair {
	primary := pgtest.Start(t)
	database := primary.Database(t)
	return pair{primary, primary.Standby(t), database}
}

func (p pair) bothHosts(t *testing.T) string {
	return pgtest.At(t, p.database, p.standby.Address(), p.primary.Address())
}

func awaitReady(s server) {
	s.T.Helper()
	testkit.Eventually(s.T, "the server is ready", func() bool { return s.Get("/readyz").Status == 200 })
}

func TestNothingIsConfirmedThatAFailoverCouldLose(t *testing.T) {
	t.Parallel()
	// Each of these makes a commit visible although the standby does not have it.
	for name, reveal := range map[string]func(*testing.T, pair){
		"the wait is cancelled": func(t *testing.T, p pair) { p.primary.CancelWaits(t) },
		"the primary restarts":  func(t *testing.T, p pair) { testkit.Must(t, errors.Join(p.primary.Crash(), p.primary.Resume())) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newPair(t)
			p.primary.Set(t, "synchronous_commit = local")
			site := inPostgres(t, p.bothHosts(t))
			// Only what must fail goes to a server with a short deadline.
			s, hurried, other := site.serve(), site.serve(deadline(2*time.Second)), site.serve(deadline(2*time.Second))
			safe, named := s.Create("safe", draft).Executed(201), apitest.DraftWith(`"id":"A"`)
			pay := func(s server, key string) apitest.Answer {
				return s.Do("POST", "/api/orders/"+safe.At("order/id")+"/pay", key, `{"amount":1,"reference":"r"}`)
			}

			testkit.Must(t, p.standby.Crash())
			for table, send := range map[string]func() apitest.Answer{
				"onceward_revisions WHERE order_id = 'A'": func() apitest.Answer { return s.Create("create", named) },
				"onceward_ledger":                         func() apitest.Answer { return pay(s, "pay") },
				"onceward_keys WHERE position = 0":        func() apitest.Answer { return s.Void("void") },
			} {
				rows := func() string { return pgtest.Ask(t, p.database, "SELECT count(*)::text FROM "+table) }
				before, answer := rows(), testkit.Start(send)
				testkit.Eventually(t, "the commit waits", func() bool {
					return rows() != before || p.primary.Ask(t, "SELECT max(wait_event) FROM pg_stat_activity WHERE wait_event = 'SyncRep'") != ""
				})
				reveal(t, p)
				answer().Refused(503, "unavailable")
				testkit.Equal(t, "the row is visible", rows() != before, true)
			}

			confirmations := []func(server) apitest.Answer{
				func(s server) apitest.Answer { return s.Create("create", named) },
				func(s server) apitest.Answer { return s.Create("create", otherDraft) },
				func(s server) apitest.Answer { return s.Create("void", draft) },
				func(s server) apitest.Answer { return s.Void("void") },
				func(s server) apitest.Answer { return s.Void("create") },
				func(s server) apitest.Answer { return s.Get("/api/requests/create") },
				func(s server) apitest.Answer { return s.Get("/api/events") },
				func(s server) apitest.Answer { return s.Get("/api/events?cursor=latest") },
				func(s server) apitest.Answer { return s.Get("/readyz") },
			}
			s.Get("/api/orders/A").Is(200)
			s.Get("/api/orders").Is(200)
			for _, s := range []server{hurried, other} {
				// These go alone, or they would fail only for queuing behind the others' look-ups.
				s.Create("another key", named).Refused(503, "unavailable")
				pay(s, "another key").Refused(503, "unavailable")
				testkit.Together(len(confirmations), func(i int) apitest.Answer { return confirmations[i](s).Refused(503, "unavailable") })
			}

			testkit.Must(t, errors.Join(p.primary.Crash(), p.standby.Resume(), p.standby.Promote()))
			p.standby.Set(t, "synchronous_standby_names = ''")
			awaitReady(s)
			s.Create("safe", draft).Replays(safe)
			s.Create("create", named).Executed(201)
			pay(s, "another key").Executed(200)
			s.Stored(2, 3)
		})
	}
}

func TestAStalledStandbyDelaysAnAnswerAndLosesNothing(t *testing.T) {
	t.Parallel()
	p := newPair(t)
	site := inPostgres(t, p.database)
	s, patient := site.serve(deadline(2*time.Second)), site.serve()
	thaw := p.standby.Freeze(t)
	s.Create("key", draft).Refused(503, "unavailable")
	s.Create("key", draft).Refused(503, "unavailable")
	thaw()
	patient.Create("key", draft).Is(201)
	patient.Stored(1, 1)
}

func TestTheServerPicksThePrimaryAndLeavesOneThatIsFrozen(t *testing.T) {
	t.Parallel()
	p := newPair(t)
	_, err := postgres.Open(t.Context(), pgtest.At(t, p.database, p.standby.Address()), sqlstore.Options{})
	testkit.Equal(t, "a standby alone is refused", err != nil, true)

	s := inPostgres(t, pgtest.At(t, p.database, p.primary.Address(), p.standby.Address())).serve(deadline(5 * time.Second))
	before := s.Create("before", draft).Executed(201)
	p.primary.Freeze(t)
	testkit.Must(t, p.standby.Promote())
	p.standby.Set(t, "synchronous_standby_names = ''")
	testkit.Eventually(t, "a write succeeds", func() bool { return s.Create("after", draft).Status == 201 })
	s.Create("before", draft).Replays(before)
}

func TestAReadOnlyDatabaseIsNotReadyButStillReplays(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	s := inPostgres(t, database.Database(t)).serve()
	first := s.Create("key", draft).Executed(201)
	database.Set(t, "default_transaction_read_only = on")
	s.Get("/readyz").Refused(503, "unavailable")
	s.Create("new", draft).Refused(503, "unavailable")
	s.Create("key", draft).Replays(first)
	database.Set(t, "default_transaction_read_only = off")
	awaitReady(s)
	s.Create("new", draft).Executed(201)
}
