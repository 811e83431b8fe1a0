package web

import (
	"cmp"
	"context"
	"math"
	"time"

	"golang.org/x/sync/semaphore"
)

// A ticket is what one admitted request holds. Only that request's goroutine
// uses it. A nil ticket, outside a [Limiter], allows everything.
type ticket struct {
	limiter       *Limiter
	claimant      Claimant
	server, quota *capacity // quota is nil if the owner has the server to itself.
	bytes         int
	hasTurn       bool

	readAt      time.Time
	timeAllowed time.Duration
}

func ticketOf(ctx context.Context) *ticket { return exchangeOf(ctx).ticket }

// A resource picks one of a capacity's limits.
type resource func(*capacity) *semaphore.Weighted

func inFlightOf(c *capacity) *semaphore.Weighted { return c.inFlight }
func waitingOf(c *capacity) *semaphore.Weighted  { return c.waiting }
func memoryOf(c *capacity) *semaphore.Weighted   { return c.memory }

// take takes n from both the owner's quota and the server, or from neither.
func (t *ticket) take(of resource, n int) error {
	if t.quota != nil && !of(t.quota).TryAcquire(int64(n)) {
		return t.quota.errFull
	}
	if !of(t.server).TryAcquire(int64(n)) {
		if t.quota != nil {
			of(t.quota).Release(int64(n))
		}
		return t.server.errFull
	}
	return nil
}

func (t *ticket) giveBack(of resource, n int) {
	of(t.server).Release(int64(n))
	if t.quota != nil {
		of(t.quota).Release(int64(n))
	}
}

func beyondAllowance(bytes int) int { return max(0, bytes-allowance) }

func (t *ticket) reserve(bytes int) error {
	if t == nil {
		return nil
	}
	if needed := beyondAllowance(t.bytes+bytes) - beyondAllowance(t.bytes); needed > 0 {
		if err := t.take(memoryOf, needed); err != nil {
			return err
		}
	}
	t.bytes += bytes
	return nil
}

func (t *ticket) releaseTo(bytes int) {
	if freed := beyondAllowance(t.bytes) - beyondAllowance(bytes); freed > 0 {
		t.giveBack(memoryOf, freed)
	}
	t.bytes = bytes
}

// Reserve accounts for memory that the request holds until it ends. Its error
// is an [ErrOverloaded].
func Reserve(ctx context.Context, bytes int) error { return ticketOf(ctx).reserve(bytes) }

// MemoryLimit returns the most that the request could reserve if it were alone.
func MemoryLimit(ctx context.Context) int {
	t := ticketOf(ctx)
	if t == nil {
		return math.MaxInt
	}
	return cmp.Or(t.quota, t.server).memoryLimit
}

// MarkMemory returns a function that releases the memory which was reserved after this
// call. It suits one page of a long answer.
func MarkMemory(ctx context.Context) (release func()) {
	t := ticketOf(ctx)
	if t == nil {
		return func() {}
	}
	held := t.bytes
	return func() { t.releaseTo(held) }
}

// takeTurn waits until none of the owner's other large bodies is being worked
// on. They would otherwise take every core, and fill the queue of commits.
func (t *ticket) takeTurn(ctx context.Context) error {
	if t == nil || t.quota == nil || t.hasTurn {
		return nil
	}
	// Half of the request's time is kept for its own work.
	ctx, cancel := context.WithTimeout(ctx, t.timeAllowed/2)
	defer cancel()
	if t.quota.largeBodies.Acquire(ctx, 1) != nil {
		return ErrAtQuota
	}
	t.hasTurn = true
	return nil
}

func (t *ticket) endTurn() {
	if t != nil && t.hasTurn {
		t.quota.largeBodies.Release(1)
		t.hasTurn = false
	}
}
