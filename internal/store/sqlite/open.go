// Package sqlite keeps the store in one file: one writer that flushes each
// transaction, and readers beside it.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
)

// Open opens the file at path, and creates or upgrades it as needed. A file
// that it refuses is left as it was.
func Open(ctx context.Context, path string, options sqlstore.Options) (*sqlstore.Store, error) {
	e, err := open(ctx, path, options.WithDefaults(), true)
	if err != nil {
		return nil, inFile(path, err)
	}
	return sqlstore.New(ctx, e, options)
}

// OpenTarget opens the file that a copy goes to. It creates one, but upgrades none.
func OpenTarget(ctx context.Context, path string) (sqlstore.Engine, error) {
	e, err := open(ctx, path, sqlstore.Options{}.WithDefaults(), false)
	if err != nil {
		return nil, inFile(path, err)
	}
	return e, nil
}

// OpenSource opens the file that a copy comes from, for reading only.
func OpenSource(ctx context.Context, path string) (sqlstore.Engine, error) {
	resolved, c, format, err := openExisting(ctx, path, readOnly)
	if err != nil {
		return nil, inFile(path, err)
	}
	if err := sqlstore.RequireCurrent(format); err != nil {
		return nil, inFile(path, errors.Join(err, c.close()))
	}
	return newEngine(resolved, c, nil), nil
}

func inFile(path string, err error) error { return fmt.Errorf("SQLite file %s: %w", path, err) }

// openExisting follows symbolic links, since SQLite keeps its WAL beside the file itself.
func openExisting(ctx context.Context, path, mode string) (resolved string, c *conn, format int64, err error) {
	if resolved, err = filepath.EvalSymlinks(path); err != nil {
		return "", nil, 0, err
	}
	if resolved, err = filepath.Abs(resolved); err != nil {
		return "", nil, 0, err
	}
	if err = refuseStrayWAL(resolved); err != nil {
		return "", nil, 0, err
	}
	if c, err = connect(ctx, resolved, mode); err != nil {
		return "", nil, 0, fmt.Errorf("it cannot be opened as a database: %w", err)
	}
	if format, err = readFormat(ctx, c); err != nil {
		return "", nil, 0, errors.Join(err, c.close())
	}
	return resolved, c, format, nil
}

func open(ctx context.Context, path string, options sqlstore.Options, mayUpgrade bool) (*engine, error) {
	if _, err := finishRestore(followLinks(path)); err != nil {
		return nil, err
	}
	// SQLite would fall back to reading only, and would let other users read a new file.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("it is not writable (%w): name a file in a folder that exists and that this user can write to", errors.Unwrap(err))
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	// It is as durable as fsync, and spares the file system a flush of timestamps.
	// Where there is no such call, fsync stays.
	_, _ = driver.Fdatasync(true)

	// Another server may be creating or upgrading the same file.
	for tries := 1; ; tries++ {
		e, err := openWriter(ctx, path, options, mayUpgrade)
		if resultCode(err)&0xff != codes.SQLITE_BUSY || ctx.Err() != nil {
			return e, err
		}
		if tries == 2 {
			options.Logger.Info("waiting for another process to finish with the SQLite file")
		}
		time.Sleep(50 * time.Millisecond)
	}
}

var writerPragmas = []string{
	"synchronous = FULL", // In WAL mode, NORMAL would not flush each commit.
	"fullfsync = 1",      // On macOS, fsync alone stops at the drive's cache.
	fmt.Sprint("cache_size = ", -writerCacheKiB), // A negative size is in KiB.
	"wal_autocheckpoint = 16000",
	fmt.Sprint("journal_size_limit = ", walLimit),
}

func openWriter(ctx context.Context, path string, options sqlstore.Options, mayUpgrade bool) (e *engine, err error) {
	path, c, format, err := openExisting(ctx, path, readWrite)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.close())
		}
	}()
	if format != 0 && format != sqlstore.Format && !mayUpgrade {
		return nil, sqlstore.ErrNotUpgraded
	}
	if err := setPragmas(ctx, c, writerPragmas...); err != nil {
		return nil, err
	}
	if format, err = noticeRestore(ctx, c, format, options); err != nil {
		return nil, err
	}
	if err := setPragmas(ctx, c, "journal_mode = WAL"); err != nil {
		return nil, err
	}
	if err := migrate(ctx, c, format, options); err != nil {
		return nil, err
	}
	if err := vacuumIfDue(ctx, c, options); err != nil {
		return nil, err
	}
	// A killed process may have left a commit that is written but not flushed. A
	// checkpoint begins by flushing it, so one that then finds no room has done enough.
	if _, err := c.session.ExecContext(ctx, "PRAGMA wal_checkpoint(PASSIVE)"); err != nil && !errors.Is(classify(err), store.ErrNoRoom) {
		return nil, err
	}
	files, err := watchFiles(path)
	if err != nil {
		return nil, err
	}
	return newEngine(path, c, files), nil
}

func setPragmas(ctx context.Context, c *conn, pragmas ...string) error {
	for _, pragma := range pragmas {
		if _, err := c.session.ExecContext(ctx, "PRAGMA "+pragma); err != nil {
			return fmt.Errorf("it or its folder is not writable: %w", classify(err))
		}
	}
	return nil
}

// noticeRestore upgrades and marks a file that is a backup, and returns its format
// then. It must come before the switch to WAL mode, which removes the sign of a backup.
func noticeRestore(ctx context.Context, c *conn, format int64, options sqlstore.Options) (int64, error) {
	if restored, err := isBackup(ctx, c); err != nil || !restored || format == 0 {
		return format, err
	}
	if err := migrate(ctx, c, format, options); err != nil {
		return 0, err
	}
	if err := c.exec(ctx, sqlstore.MarkRestored); err != nil {
		return 0, classify(err)
	}
	options.Logger.Warn(sqlstore.RestoredNotice)
	return sqlstore.Format, nil
}
