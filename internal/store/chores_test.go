package store_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
)

func TestSweeperClearsABacklogInSmallStepsWithinOneInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := memory.New(nil)
		storetest.Fill(t, s, 1000, time.Minute)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var total atomic.Int64
		go store.SweepEvery(ctx, s, 45*time.Second, func(swept int, err error) {
			if total.Add(int64(swept)); err != nil || swept > 256 {
				t.Errorf("one sweep took %d keys, with error %v", swept, err)
			}
		})

		time.Sleep(89 * time.Second)
		testkit.Equal(t, "swept before the expiry", total.Load(), 0)
		time.Sleep(2 * time.Second)
		testkit.Equal(t, "swept after it", total.Load(), 1000)
	})
}
