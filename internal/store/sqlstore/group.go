package sqlstore

import (
	"context"
	"errors"
	"runtime"
	"time"

	"onceward/internal/idempotency"
)

const (
	maxBatchBytes = 4 << 20
	queueLength   = 1024
)

var (
	errTooSlow = errors.New("the store did not answer within its deadline")
	errClosed  = errors.New("the store is closed")
)

// A group serves, in one call, everything that queued up during the call before.
// It never waits to fill a batch, so a lone request pays nothing for it. An item
// never joins a batch that has begun, so a read sees all that came before it.
type group[T any] struct {
	serve    func(context.Context, []T) error
	maxBatch int

	queue   chan *job[T]
	cancel  context.CancelFunc
	stopped chan struct{}
}

type job[T any] struct {
	item     T
	bytes    int
	deadline time.Time
	done     chan error
}

func startGroup[T any](serve func(context.Context, []T) error, maxBatch int) *group[T] {
	ctx, cancel := context.WithCancel(context.Background())
	g := &group[T]{serve, maxBatch, make(chan *job[T], queueLength), cancel, make(chan struct{})}
	go g.run(ctx)
	return g
}

// do waits for item to be served. After an error the item may still be in use.
func (g *group[T]) do(ctx context.Context, item T, bytes int) error {
	j := &job[T]{item, bytes, deadlineOf(ctx), make(chan error, 1)}
	select {
	case g.queue <- j:
	case <-ctx.Done():
		return errTooSlow
	case <-g.stopped:
		return errClosed
	}
	select {
	case err := <-j.done:
		return err
	case <-ctx.Done():
		return errTooSlow
	case <-g.stopped:
		return errClosed
	}
}

// deadlineOf returns a time far ahead for a context that has no deadline.
func deadlineOf(ctx context.Context) time.Time {
	if deadline, ok := ctx.Deadline(); ok {
		return deadline
	}
	return idempotency.Never
}

func (g *group[T]) run(ctx context.Context) {
	defer close(g.stopped)
	for ctx.Err() == nil {
		select {
		case first := <-g.queue:
			g.gather()
			g.serveBatch(ctx, g.drain(first))
		case <-ctx.Done():
		}
	}
}

// gather lets goroutines that are ready to run go first, for as long as they add
// to the queue. Without it, the first to queue an item would wake the group and
// be served alone. On an idle server it returns at once.
func (g *group[T]) gather() {
	for len(g.queue) < g.maxBatch-1 {
		before := len(g.queue)
		runtime.Gosched()
		if len(g.queue) == before {
			return
		}
	}
}

// drain takes what is waiting, but for jobs whose callers have given up.
func (g *group[T]) drain(first *job[T]) (batch []*job[T]) {
	now, bytes := time.Now(), 0
	for next := first; ; next = <-g.queue {
		if now.Before(next.deadline) {
			batch, bytes = append(batch, next), bytes+next.bytes
		}
		if len(g.queue) == 0 || len(batch) == g.maxBatch || bytes >= maxBatchBytes {
			return batch
		}
	}
}

// serveBatch keeps a failure with the item that caused it. If the database
// rejects a batch, it serves each half by itself.
func (g *group[T]) serveBatch(ctx context.Context, batch []*job[T]) {
	if len(batch) == 0 {
		return
	}
	items, latest := make([]T, len(batch)), batch[0].deadline
	for i, j := range batch {
		items[i] = j.item
		if j.deadline.After(latest) {
			latest = j.deadline
		}
	}
	bounded, cancel := context.WithDeadline(ctx, latest)
	err := g.serve(bounded, items)
	cancel()

	if half := len(batch) / 2; half > 0 && errors.Is(err, ErrRejected) {
		g.serveBatch(ctx, batch[:half])
		g.serveBatch(ctx, batch[half:])
		return
	}
	for _, j := range batch {
		j.done <- err
	}
}

func (g *group[T]) stop() {
	g.cancel()
	<-g.stopped
}
