package web_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/web"
)

func unavailable(w http.ResponseWriter, _ *http.Request, _ error) {
	w.WriteHeader(http.StatusServiceUnavailable)
}

// On a simulated clock, so the times are exact.
func TestTheMoreAreRefusedTheLongerTheyAreDelayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := web.NewLimiter(web.Limits{InFlight: 1})
		server := web.ManageConnection(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			limiter.Serve(w, r, web.Claimant{}, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }), unavailable)
		}))
		type refusal struct {
			retryAfter string
			delay      time.Duration
		}
		call := func(int) refusal {
			w, start := httptest.NewRecorder(), time.Now()
			server.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", nil))
			return refusal{w.Header().Get("Retry-After"), time.Since(start).Round(time.Microsecond).Truncate(500 * time.Millisecond)}
		}
		go call(0) // It takes the one slot.
		synctest.Wait()

		counts := map[refusal]int{}
		for _, r := range testkit.Together(2500, call) {
			counts[r]++
		}
		testkit.Equal(t, "delayed under half a second", counts[refusal{"1", 0}], 1000)
		testkit.Equal(t, "delayed under a second", counts[refusal{"1", 500 * time.Millisecond}], 1000)
		testkit.Equal(t, "told to stay away longer", counts[refusal{"2", time.Second}], 499)

		for range 10_000 {
			go call(0)
		}
		synctest.Wait()
		testkit.Equal(t, "the longest", call(0), refusal{"5", 2 * time.Second})
		time.Sleep(5 * time.Second)
		testkit.Equal(t, "once it is over", call(0), refusal{"1", 0})
	})
}
