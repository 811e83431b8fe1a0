package api

import (
	"errors"
	"math"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"onceward/internal/idempotency"
)

const (
	defaultMemoryBudget = 128 << 20
	// allowance is what a request may hold without drawing on the budget, so
	// that large requests cannot starve ordinary ones.
	allowance = 32 << 10
)

var errOverloaded = idempotency.Unavailable(errors.New("overloaded"))

// admit bounds the API requests in flight, and takes back what they drew.
func (s *server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isAPI(r) {
			next.ServeHTTP(w, r)
			return
		}
		if !take(&s.inFlight, 1, s.MaxInFlight) {
			s.shed(w, r)
			return
		}
		defer func() {
			s.budgetDrawn.Add(-int64(max(0, callOf(r).held-allowance)))
			s.inFlight.Add(-1)
		}()
		next.ServeHTTP(w, r)
	})
}

// shed refuses at once, and tells the caller when to come back. Its connection
// then rests, which paces a caller that would not wait.
func (s *server) shed(w http.ResponseWriter, r *http.Request) {
	wait := s.pacer.turn(time.Now())
	callOf(r).rest = min(wait, longestRest)
	w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(wait.Seconds())))))
	fail(w, r, errOverloaded)
}

// draw counts bytes that the request holds from now until it ends.
func (s *server) draw(r *http.Request, bytes int) error {
	c := callOf(r)
	due := max(0, c.held+bytes-allowance) - max(0, c.held-allowance)
	if due > 0 && !take(&s.budgetDrawn, due, s.MemoryBudget) {
		return errOverloaded
	}
	c.held += bytes
	return nil
}

// take adds n to used unless that would pass the limit. A refusal takes
// nothing, even for a moment, so it cannot cause another.
func take(used *atomic.Int64, n, limit int) bool {
	for {
		before := used.Load()
		if before+int64(n) > int64(limit) {
			return false
		}
		if used.CompareAndSwap(before, before+int64(n)) {
			return true
		}
	}
}
