package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"onceward/internal/testkit"
)

func inFiveSeconds(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	t.Cleanup(cancel)
	return ctx
}

// queued submits items one by one to a group whose every batch takes a while.
func queued(t *testing.T, maxBatch int, takes time.Duration, bytes ...int) (batches string, errs []error) {
	var served [][]int
	g := startGroup(func(_ context.Context, items []int) error {
		served = append(served, items)
		time.Sleep(takes)
		return nil
	}, maxBatch)
	var results []func() error
	for i, size := range bytes {
		results = append(results, testkit.Start(func() error { return g.do(inFiveSeconds(t), i, size) }))
		synctest.Wait()
	}
	for _, wait := range results {
		errs = append(errs, wait())
	}
	time.Sleep(time.Minute)
	g.stop()
	return fmt.Sprint(served), errs
}

func TestABatchIsWhatQueuedDuringTheOneBefore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batches, errs := queued(t, 3, time.Second, 0, 0, 0, 0, 0, 0)
		testkit.Equal(t, "batches", batches, "[[0] [1 2 3] [4 5]]")
		testkit.Must(t, errors.Join(errs...))
	})
}

func TestABatchClosesAtItsSizeAndAlwaysTakesOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batches, _ := queued(t, 256, time.Second, 0, 9<<20, 2<<20, 2<<20, 1)
		testkit.Equal(t, "batches", batches, "[[0] [1] [2 3] [4]]")
	})
}

func TestWhatOutlastsItsDeadlineFailsAndIsNeverStarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batches, errs := queued(t, 256, 6*time.Second, 0, 0)
		testkit.Equal(t, "batches", batches, "[[0]]")
		testkit.Equal(t, "errors", [2]error(errs), [2]error{errTooSlow, errTooSlow})
	})
}

// A database that has frozen answers only when the context of its call ends.
func TestAStalledBatchEndsAtItsDeadlineAndTheNextIsServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGroup(func(ctx context.Context, stalls []bool) error {
			if stalls[0] {
				<-ctx.Done()
			}
			return ctx.Err()
		}, 256)
		defer g.stop()
		start := time.Now()
		testkit.Equal(t, "the stalled item failed", g.do(inFiveSeconds(t), true, 0) != nil, true)
		testkit.Must(t, g.do(inFiveSeconds(t), false, 0))
		testkit.Equal(t, "time for both", time.Since(start), 5*time.Second)
	})
}

func TestARefusedItemFailsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGroup(func(_ context.Context, items []int) error {
			time.Sleep(time.Millisecond)
			if slices.Contains(items, 13) {
				return ErrRejected
			}
			return nil
		}, 256)
		defer g.stop()
		for i, err := range testkit.Together(64, func(i int) error { return g.do(inFiveSeconds(t), i, 0) }) {
			testkit.Equal(t, fmt.Sprint("item ", i, " failed"), err != nil, i == 13)
		}
	})
}
