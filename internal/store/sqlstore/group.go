package sqlstore

import (
	"context"
	"errors"
	"runtime"
	"time"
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
	deadline time.Duration

	queue   chan *job[T]
	cancel  context.CancelFunc
	stopped chan struct{}
}

type job[T any] struct {
	item    T
	bytes   int
	expires time.Time
	done    chan error
}

func startGroup[T any](serve func(context.Context, []T) error, maxBatch int, deadline time.Duration) *group[T] {
	ctx, cancel := context.WithCancel(context.Background())
	g := &group[T]{serve, maxBatch, deadline, make(chan *job[T], queueLength), cancel, make(chan struct{})}
	go g.run(ctx)
	return g
}

// do waits for item to be served. After an error the item may still be in use.
func (g *group[T]) do(ctx context.Context, item T, bytes int) error {
	j := &job[T]{item, bytes, time.Now().Add(g.deadline), make(chan error, 1)}
	timeout := time.NewTimer(g.deadline)
	defer timeout.Stop()
	for queue := g.queue; ; queue = nil {
		select {
		case queue <- j:
		case err := <-j.done:
			return err
		case <-timeout.C:
			return errTooSlow
		case <-ctx.Done():
			return ctx.Err()
		case <-g.stopped:
			return errClosed
		}
	}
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
	for queued := -1; queued < len(g.queue) && len(g.queue) < g.maxBatch-1; runtime.Gosched() {
		queued = len(g.queue)
	}
}

// drain takes what is waiting, but for jobs whose callers have given up.
func (g *group[T]) drain(first *job[T]) (batch []*job[T]) {
	now, bytes := time.Now(), 0
	for next := first; ; next = <-g.queue {
		if now.Before(next.expires) {
			batch, bytes = append(batch, next), bytes+next.bytes
		}
		if len(g.queue) == 0 || len(batch) == g.maxBatch || bytes >= maxBatchBytes {
			return batch
		}
	}
}

func (g *group[T]) serveBatch(ctx context.Context, batch []*job[T]) {
	if len(batch) == 0 {
		return
	}
	items := make([]T, len(batch))
	for i, j := range batch {
		items[i] = j.item
	}
	ctx, cancel := context.WithDeadline(ctx, batch[len(batch)-1].expires)
	defer cancel()
	err := g.serve(ctx, items)
	for _, j := range batch {
		j.done <- err
	}
}

func (g *group[T]) stop() {
	g.cancel()
	<-g.stopped
}
