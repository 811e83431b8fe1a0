package api

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"onceward/internal/testkit"
)

// On a simulated clock, so the times are exact.
func TestTheMoreAreShedTheLongerTheyAreHeldOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		router := New(Config{MaxInFlight: -1}) // No place is ever free.
		type refusal struct {
			retryAfter string
			rest       time.Duration
		}
		shed := func(callers int) map[refusal]int {
			counts := map[refusal]int{}
			for _, r := range testkit.Together(callers, func(int) refusal {
				w, start := httptest.NewRecorder(), time.Now()
				router.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/api/orders", nil))
				return refusal{w.Header().Get("Retry-After"), time.Since(start).Truncate(500 * time.Millisecond)}
			}) {
				counts[r]++
			}
			return counts
		}

		counts := shed(2500)
		testkit.Equal(t, "rested under half a second", counts[refusal{"1", 0}], 1000)
		testkit.Equal(t, "rested under a second", counts[refusal{"1", 500 * time.Millisecond}], 1000)
		testkit.Equal(t, "told to stay away longer", counts[refusal{"2", time.Second}], 499)
		time.Sleep(time.Second)
		testkit.Equal(t, "not rested once it is over", shed(1)[refusal{"1", 0}], 1)
	})
}

func TestNobodyIsHeldOffForLong(t *testing.T) {
	var p pacer
	now := time.Now()
	for range 100_000 {
		p.turn(now)
	}
	testkit.Equal(t, "the wait", p.turn(now), 5*time.Second)
	testkit.Equal(t, "the wait once it is over", p.turn(now.Add(6*time.Second)), 0)
}
