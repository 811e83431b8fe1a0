package sqlstore

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// quotas keep one owner from taking all the connections for lists, whose queue is first come, first served.
type quotas struct {
	connections int
	owners      sync.Map // From an owner to its *quota.
}

type quota struct{ reads, searches *semaphore.Weighted }

func (q *quotas) of(owner string) *quota {
	own, ok := q.owners.Load(owner)
	if !ok {
		slots := func(n int) *semaphore.Weighted { return semaphore.NewWeighted(int64(max(1, n))) }
		own, _ = q.owners.LoadOrStore(owner, &quota{reads: slots(q.connections - 1), searches: slots(q.connections / 2)})
	}
	return own.(*quota)
}

func takeSlot(ctx context.Context, slots *semaphore.Weighted) (release func(), err error) {
	if slots.Acquire(ctx, 1) != nil {
		return nil, errTooSlow
	}
	return func() { slots.Release(1) }, nil
}

// beginRead returns the pool for a page, once the owner has room in it. Long reads have taken turns before they come here.
func (s *Store) beginRead(ctx context.Context, owner string, long bool) (pool *Pool, end func(), err error) {
	if long {
		return LongReads, func() {}, nil
	}
	end, err = takeSlot(ctx, s.quotas.of(owner).reads)
	return ListReads, end, err
}
