package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"time"
)

// logLimit is where SQLite checkpoints by itself: 16,000 pages. It is high
// because each checkpoint stalls a batch.
const logLimit = 64 << 20

// A writer is the one connection that writes. Batches and sweeps take turns on it.
type writer struct {
	turn chan struct{}
	pool *sql.DB
	conn *sql.Conn
	statements

	logPath      string
	overgrownLog int64 // Past this size, overlapping readers are keeping the log from starting over.
	lastTrim     time.Time
}

func openWriter(ctx context.Context, path string) (*writer, error) {
	w := &writer{turn: make(chan struct{}, 1), logPath: path + "-wal", overgrownLog: 2 * logLimit}
	w.pool = connect(path, 1,
		"journal_mode(WAL)",
		"synchronous(FULL)", // In WAL mode, NORMAL would not flush each commit.
		"fullfsync(1)",      // On macOS, fsync alone stops at the drive's cache.
		"cache_size(-16000)",
		"wal_autocheckpoint(16000)",
		fmt.Sprintf("journal_size_limit(%d)", logLimit))
	var err error
	if w.conn, err = w.pool.Conn(ctx); err != nil {
		return nil, errors.Join(err, w.pool.Close())
	}
	// A killed process may have left a commit that is written but not flushed.
	// A checkpoint flushes it before it can be replayed as a success.
	if _, err = w.conn.ExecContext(ctx, "PRAGMA wal_checkpoint(PASSIVE)"); err == nil {
		err = w.prepare(ctx, w.conn)
	}
	if err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

// transact runs work in one transaction. ctx bounds only the wait for the lock:
// once begun, a transaction is short, and is never interrupted.
func (w *writer) transact(ctx context.Context, work func(context.Context) error) error {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	steady := context.WithoutCancel(ctx)
	w.trimLog(steady)

	_, err := w.conn.ExecContext(ctx, "BEGIN IMMEDIATE")
	if err == nil {
		err = work(steady)
	}
	if err == nil {
		_, err = w.conn.ExecContext(steady, "COMMIT")
	}
	if err != nil {
		// This fails, harmlessly, where SQLite has rolled back by itself.
		_, _ = w.conn.ExecContext(steady, "ROLLBACK")
	}
	return err
}

// trimLog waits briefly for readers to leave an overgrown log. A long reader,
// such as a backup, outlasts the wait, so it is tried only now and then.
func (w *writer) trimLog(ctx context.Context) {
	if time.Since(w.lastTrim) < 250*time.Millisecond {
		return
	}
	if info, err := os.Stat(w.logPath); err == nil && info.Size() > w.overgrownLog {
		_, _ = w.conn.ExecContext(ctx, "PRAGMA busy_timeout = 50; PRAGMA wal_checkpoint(TRUNCATE)")
		_, _ = w.conn.ExecContext(ctx, "PRAGMA busy_timeout = 5000")
	}
	w.lastTrim = time.Now()
}

func (w *writer) close() error {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	return errors.Join(w.closeStatements(), w.conn.Close(), w.pool.Close())
}
