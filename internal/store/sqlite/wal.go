package sqlite

import (
	"context"
	"os"
	"time"

	"onceward/internal/store"
)

// walLimit is where SQLite checkpoints by itself: 16,000 pages. It is high
// because each checkpoint stalls a batch.
const walLimit = 64 << 20

// trimWAL waits briefly for readers to leave an overgrown WAL. A long reader,
// such as a backup, outlasts the wait, so it is tried only now and then.
func (e *engine) trimWAL(ctx context.Context, c *conn) {
	if time.Since(e.lastTrim) < 250*time.Millisecond {
		return
	}
	if info, err := os.Stat(walPath(e.path)); err == nil && info.Size() > e.overgrownWAL {
		_, _ = c.checkpoint(ctx, 50)
	}
	e.lastTrim = time.Now()
}

// ForgetOldRows empties the WAL, which holds earlier versions of pages. Slow lists
// that overlap would prevent that for good, so new ones wait for it.
func (e *engine) ForgetOldRows(ctx context.Context) error {
	if err := e.slowReads.Acquire(ctx, slowConnections); err != nil {
		return err
	}
	defer e.slowReads.Release(slowConnections)
	return e.write(ctx, func(c *conn) error {
		waitMilliseconds := 200
		if e.walWasHeld { // The reader may stay for good, and writes wait meanwhile.
			waitMilliseconds = 10
		}
		emptied, err := c.checkpoint(context.WithoutCancel(ctx), waitMilliseconds)
		e.walWasHeld = err == nil && !emptied
		if e.walWasHeld {
			return store.ErrWALHeld
		}
		return err
	})
}
