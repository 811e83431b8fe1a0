package idempotency_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
)

// These tests run on a simulated clock, so their times are exact.

type result struct {
	idempotency.Result
	err  error
	took time.Duration
}

type guard struct {
	*idempotency.Guard[store.Change]
	runs atomic.Int64
}

func newGuard(s store.Store) *guard {
	return &guard{Guard: idempotency.New(idempotency.Config[store.Change]{
		Store: s, Retention: time.Minute, DuplicateWait: 2 * time.Second, MaxWaiting: 2,
		Now: time.Now, Budget: idempotency.RequestBudget,
	})}
}

var theKey = idempotency.Key{Owner: storetest.Owner, Name: "key"}

// start sends an attempt whose handler takes a while and ends with err, and returns once it is blocked or done.
func (g *guard) start(takes time.Duration, err error) func() result {
	decide := func(context.Context) (idempotency.Response, store.Change, error) {
		g.runs.Add(1)
		time.Sleep(takes)
		return idempotency.Response{Status: http.StatusCreated}, storetest.Create("", ""), err
	}
	defer synctest.Wait()
	return testkit.Start(func() result {
		start := time.Now()
		answer, err := g.Run(context.Background(), idempotency.Attempt{Key: theKey}, decide)
		return result{answer, err, time.Since(start)}
	})
}

func (r result) is(t *testing.T, replayed bool, err error, took time.Duration) {
	t.Helper()
	if r.Replayed != replayed || !errors.Is(r.err, err) || r.took != took {
		t.Errorf("got replayed %v and error %v after %v; want %v and %v after %v", r.Replayed, r.err, r.took, replayed, err, took)
	}
}

func TestDuplicatesWaitAndReplayButOnlySoMany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGuard(memory.New(nil))
		original, second, third := g.start(time.Second, nil), g.start(0, nil), g.start(0, nil)
		g.start(0, nil)().is(t, false, idempotency.ErrInProgress, 0)
		testkit.Equal(t, "claims", g.Claims(), 1)
		original().is(t, false, nil, time.Second)
		second().is(t, true, nil, time.Second)
		third().is(t, true, nil, time.Second)
		testkit.Equal(t, "runs and claims", [2]int{int(g.runs.Load()), g.Claims()}, [2]int{1, 0})
	})
}

func TestAKeyIsRefusedForAnotherRequestWhileClaimedAndOnceRecorded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGuard(memory.New(nil))
		isRefused := func() bool {
			other := idempotency.Attempt{Key: theKey}
			other.Fingerprint = idempotency.Fingerprint{1}
			_, err := g.Run(t.Context(), other, nil)
			_, reused := errors.AsType[*idempotency.ReusedError](err)
			return reused
		}
		original := g.start(time.Second, nil)
		testkit.Equal(t, "refused while claimed", isRefused(), true)
		original().is(t, false, nil, time.Second)
		testkit.Equal(t, "refused once recorded", isRefused(), true)
	})
}

func TestADuplicateRunsIfItsOriginalFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, refusal := newGuard(memory.New(nil)), errors.New("refused")
		original, duplicate := g.start(time.Second, refusal), g.start(0, nil)
		original().is(t, false, refusal, time.Second)
		duplicate().is(t, false, nil, time.Second)
	})
}

func TestADuplicateWaitsNoLongerThanItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGuard(memory.New(nil))
		original := g.start(9*time.Second, nil)
		g.start(0, nil)().is(t, false, idempotency.ErrInProgress, 2*time.Second)
		original().is(t, false, nil, 9*time.Second)
	})
}

func TestAnAttemptThatOutlastsAVoidStillTakesNoEffect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := memory.New(nil)
		stalled := newGuard(s).start(2*time.Minute, nil)
		_, err := newGuard(s).Void(t.Context(), theKey, "trace")
		testkit.Must(t, err)
		stalled().is(t, false, idempotency.ErrUnavailable, 2*time.Minute)
		testkit.Equal(t, "events", len(storetest.Events(t, s)), 0)
	})
}

type alwaysBeaten struct{ store.Store }

func (alwaysBeaten) Commit(context.Context, idempotency.Record, store.Change) (bool, error) {
	return false, nil
}

func TestLosingIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGuard(alwaysBeaten{memory.New(nil)})
		g.start(0, nil)().is(t, false, idempotency.ErrUnavailable, 0)
		testkit.Equal(t, "claims", g.Claims(), 0)
	})
}

// A slowStore takes its time over each look-up, and gives up as its context says.
type slowStore struct{ store.Store }

func (s slowStore) Lookup(ctx context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	select {
	case <-time.After(3 * time.Second):
		return s.Store.Lookup(ctx, key)
	case <-ctx.Done():
		return idempotency.Record{}, false, ctx.Err()
	}
}

func TestAllOfAnAttemptsCallsShareOneDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		attempt := idempotency.Attempt{Key: theKey}
		// A refusal takes two look-ups.
		answer, err := newGuard(slowStore{memory.New(nil)}).Run(t.Context(), attempt, func(context.Context) (idempotency.Response, store.Change, error) {
			return idempotency.Response{}, store.Change{}, errors.New("refused")
		})
		result{answer, err, time.Since(start)}.is(t, false, idempotency.ErrUnavailable, 5*time.Second)
	})
}

type impatientStore struct{ store.Store }

func (s impatientStore) Commit(ctx context.Context, record idempotency.Record, change store.Change) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	return s.Store.Commit(ctx, record, change)
}

func TestACancelledContextDoesNotReachTheCommit(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	attempt := idempotency.Attempt{Key: theKey}
	_, err := newGuard(impatientStore{memory.New(nil)}).Run(ctx, attempt, func(context.Context) (idempotency.Response, store.Change, error) {
		hangUp()
		return idempotency.Response{Status: http.StatusCreated}, storetest.Create("", ""), nil
	})
	testkit.Must(t, err)
}

func TestAttemptsWithOneQueueTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := newGuard(memory.New(nil)), time.Now()
		finished := testkit.Together(3, func(i int) time.Duration {
			attempt := idempotency.Attempt{Key: idempotency.Key{Owner: storetest.Owner, Name: fmt.Sprint(i)}, Queue: []string{"A", "A", "B"}[i]}
			_, err := g.Run(context.Background(), attempt, func(context.Context) (idempotency.Response, store.Change, error) {
				time.Sleep(time.Second)
				return idempotency.Response{Status: http.StatusCreated}, storetest.Create("", ""), nil
			})
			testkit.Must(t, err)
			return time.Since(start)
		})
		testkit.Equal(t, "the two of one queue", finished[0]+finished[1], 3*time.Second)
		testkit.Equal(t, "the one of another", finished[2], time.Second)
	})
}

func TestADuplicateGetsBackTheTimeThatItWaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var postponed time.Duration
		budget := idempotency.RequestBudget
		budget.Postpone = func(_ context.Context, by time.Duration) { postponed += by }
		g := &guard{Guard: idempotency.New(idempotency.Config[store.Change]{Store: memory.New(nil), DuplicateWait: time.Minute, MaxWaiting: 1, Now: time.Now, Budget: budget})}
		original, duplicate := g.start(3*time.Second, errors.New("refused")), g.start(0, nil)
		original()
		duplicate().is(t, false, nil, 3*time.Second)
		testkit.Equal(t, "its deadline moved by", postponed, 3*time.Second)
	})
}

func TestARoundThatLostItsCommitReleasesItsMemory(t *testing.T) {
	var held, most int
	budget := idempotency.RequestBudget
	budget.MarkMemory = func(context.Context) func() { return func() { held = 0 } }
	s := memory.New(nil)
	storetest.Win(t, s, storetest.Record("first"), storetest.Create("A", ""))

	ids := []string{"A", "A", "B"} // A is taken, so the first two rounds lose.
	g := idempotency.New(idempotency.Config[store.Change]{Store: s, Now: time.Now, Budget: budget})
	_, err := g.Run(t.Context(), idempotency.Attempt{Key: theKey}, func(context.Context) (idempotency.Response, store.Change, error) {
		change := storetest.Create(ids[0], "")
		ids, held = ids[1:], held+1
		most = max(most, held)
		return idempotency.Response{Status: http.StatusCreated}, change, nil
	})
	testkit.Must(t, err)
	testkit.Equal(t, "rounds left, and the most that held memory together", [2]int{len(ids), most}, [2]int{0, 1})
}
