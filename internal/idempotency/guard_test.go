package idempotency_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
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
	idempotency.Answer
	err  error
	took time.Duration
}

type recorder struct {
	http.ResponseWriter
	result
}

type guard struct {
	*idempotency.Guard[store.Change]
	runs atomic.Int64
}

func newGuard(s store.Store) *guard {
	return &guard{Guard: idempotency.New(idempotency.Config[store.Change]{
		Store: s, Retention: time.Minute, DuplicateWait: 2 * time.Second, MaxWaiting: 2,
		Respond: func(w http.ResponseWriter, _ *http.Request, answer idempotency.Answer, err error) {
			w.(*recorder).result = result{Answer: answer, err: err}
		},
	})}
}

var theKey = idempotency.Key{Owner: storetest.Owner, Name: "key"}

// start sends an attempt whose handler takes a while and ends with err, and returns once it is blocked or done.
func (g *guard) start(takes time.Duration, err error) func() result {
	handler := g.Middleware(func(*http.Request) (idempotency.Request, error) {
		return idempotency.Request{Key: theKey, Body: parse(`{}`)}, nil
	})(idempotency.Handler[store.Change](func(*http.Request, idempotency.Request) (idempotency.Response, store.Change, error) {
		g.runs.Add(1)
		time.Sleep(takes)
		return idempotency.Response{Status: http.StatusCreated}, storetest.Create("", ""), err
	}))
	defer synctest.Wait()
	return testkit.Start(func() result {
		w, start := &recorder{}, time.Now()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/", nil))
		w.took = time.Since(start)
		return w.result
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

func TestWrappingAnOrdinaryHandlerFailsAtStartUp(t *testing.T) {
	defer func() { testkit.Equal(t, "panicked", recover() != nil, true) }()
	newGuard(memory.New(nil)).Middleware(nil)(http.NotFoundHandler())
}
