package sqlite

import (
	"context"

	driver "modernc.org/sqlite"
)

// In this build of SQLite, all connections share one budget of cached pages. A
// connection whose cache is full takes pages from idle ones, and keeps them. So one
// that reads through a large store would leave the others unable to cache anything.

// Each connection's share of the budget, and how far it may go past that, in KiB.
const (
	writerCacheKiB = 16_000
	readerCacheKiB = 2000 // SQLite's default.
	cacheSlackKiB  = 2000
)

// trimCache empties all caches if this one has outgrown its share. It ignores
// errors, since only speed is at stake.
func (c *conn) trimCache(ctx context.Context, shareKiB int) {
	if bytes, _ := c.cachedBytes(); bytes>>10 > shareKiB+cacheSlackKiB {
		_, _ = c.session.ExecContext(context.WithoutCancel(ctx), "PRAGMA shrink_memory")
	}
}

func (c *conn) cachedBytes() (bytes int, err error) {
	err = c.session.Raw(func(raw any) error {
		bytes, _, err = raw.(driver.DBStatus).Status(driver.DBStatusCacheUsed, false)
		return err
	})
	return bytes, err
}
