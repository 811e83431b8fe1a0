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

type countingPolls struct {
	store.Store
	polls atomic.Int64
}

func (c *countingPolls) LastPositions(ctx context.Context, owners []string) (map[string]int64, error) {
	c.polls.Add(1)
	return c.Store.LastPositions(ctx, owners)
}

func TestAWatcherPollsOnceForAllReadersAndOnlyWhileThereAreSome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &countingPolls{Store: memory.New(nil)}
		w := store.NewWatcher(s)
		var stops []func()
		wait := func(owner string) <-chan struct{} {
			next, stop := w.Watch(owner, 0)
			stops = append(stops, stop)
			return next()
		}
		isWoken := func(changed <-chan struct{}) bool {
			select {
			case <-changed:
				return true
			default:
				return false
			}
		}
		local, remote, idle := wait("local"), wait(storetest.Owner), wait("idle")
		w.Committed("local")
		testkit.Equal(t, "woken at once", isWoken(local), true)

		storetest.Win(t, s, storetest.Record("key"), storetest.Create("", ""))
		time.Sleep(150 * time.Millisecond)
		testkit.Equal(t, "woken by a poll, and left asleep", [2]bool{isWoken(remote), isWoken(idle)}, [2]bool{true, false})
		for _, stop := range stops {
			stop()
		}
		time.Sleep(time.Minute)
		testkit.Equal(t, "polls and readers", [2]int{int(s.polls.Load()), w.Readers()}, [2]int{1, 0})
	})
}
