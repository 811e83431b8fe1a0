package web

import (
	"context"
	"runtime"

	"golang.org/x/sync/semaphore"
)

// A long read, such as an export, takes many pages. Without a quota of their own, one
// owner's long reads would use up its slots and its memory, and every owner's cores.

// longReads is one owner's quota: half of its slots and memory, and turns on half of the cores.
type longReads struct {
	*capacity
	pages, sums *semaphore.Weighted
}

func (l *Limiter) longReadsOf(who Claimant) *longReads {
	own, ok := l.longReads.Load(who)
	if !ok {
		divisor, turns := 2, int64(max(1, runtime.GOMAXPROCS(0)/2))
		if who.HasQuota {
			divisor = 4
		}
		own, _ = l.longReads.LoadOrStore(who, &longReads{newCapacity(l.limits, divisor, ErrAtQuota), semaphore.NewWeighted(turns), semaphore.NewWeighted(turns)})
	}
	return own.(*longReads)
}

// A LongRead is a request that has been admitted as one.
type LongRead struct {
	quota *longReads
	bytes int64
}

// BeginLongRead reserves the memory that a request holds between its pages. The request must have passed a [Limiter].
func BeginLongRead(ctx context.Context, bytes int) (*LongRead, error) {
	t := ticketOf(ctx)
	r := &LongRead{t.limiter.longReadsOf(t.claimant), int64(bytes)}
	if !r.quota.inFlight.TryAcquire(1) {
		return nil, ErrAtQuota
	}
	if !r.quota.memory.TryAcquire(r.bytes) {
		r.quota.inFlight.Release(1)
		return nil, ErrAtQuota
	}
	if err := t.reserve(bytes); err != nil {
		r.End()
		return nil, err
	}
	return r, nil
}

// End gives the quota back.
func (r *LongRead) End() {
	r.quota.memory.Release(r.bytes)
	r.quota.inFlight.Release(1)
}

// AwaitPage waits for a turn to work on one page. No turn may be held while writing to a caller, who can be slow.
func (r *LongRead) AwaitPage(ctx context.Context) (done func(), err error) {
	return awaitTurn(ctx, r.quota.pages)
}

// AwaitSum waits for the owner's earlier sums. If all took turns page by page, none would finish in time.
func (r *LongRead) AwaitSum(ctx context.Context) (done func(), err error) {
	return awaitTurn(ctx, r.quota.sums)
}

func awaitTurn(ctx context.Context, turns *semaphore.Weighted) (done func(), err error) {
	if turns.Acquire(ctx, 1) != nil {
		return nil, ErrAtQuota
	}
	return func() { turns.Release(1) }, nil
}
