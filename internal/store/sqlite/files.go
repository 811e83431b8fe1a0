package sqlite

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"

	"onceward/internal/store"
)

// files notices when the database or its WAL is no longer the file that SQLite
// has open. SQLite itself would go on committing to a file that the next start
// cannot find. A nil *files checks nothing.
type files struct {
	path          string
	database, wal os.FileInfo
	// header stays open, because closing any descriptor of a file drops SQLite's locks on it.
	header *os.File

	lost     atomic.Pointer[error] // Once set, it stays.
	salvaged bool
}

func walPath(path string) string { return path + "-wal" }

// watchFiles must be called while a connection is open, so that the WAL exists.
func watchFiles(path string) (f *files, err error) {
	f = &files{path: path}
	if f.wal, err = os.Stat(walPath(path)); err != nil {
		return nil, err
	}
	if f.database, err = os.Stat(path); err != nil {
		return nil, err
	}
	f.header, err = os.Open(path)
	return f, err
}

func (f *files) check() error {
	if f == nil {
		return nil
	}
	if lost := f.lost.Load(); lost != nil {
		return *lost
	}
	var what string
	switch {
	case !isStill(f.path, f.database):
		what = "the SQLite file " + f.path + " was deleted, moved or replaced"
	case !isStill(walPath(f.path), f.wal):
		what = "SQLite's WAL " + walPath(f.path) + " was deleted, moved or replaced"
	case f.isOverwritten():
		what = "the SQLite file " + f.path + " was replaced by writing over it"
	default:
		return nil
	}
	f.lost.CompareAndSwap(nil, new(fmt.Errorf("%s; %w", what, store.ErrFileLost)))
	return *f.lost.Load()
}

func isStill(path string, opened os.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(now, opened)
}

// isOverwritten notices a backup that cp wrote into the same file.
func (f *files) isOverwritten() bool {
	mode, err := journalMode(f.header)
	return err != nil || mode != walMode
}

// The values of byte 18 of the header, as https://sqlite.org/fileformat2.html documents it.
const (
	rollbackMode = 1
	walMode      = 2
)

func journalMode(file *os.File) (byte, error) {
	var mode [1]byte
	_, err := file.ReadAt(mode[:], 18)
	return mode[0], err
}

// salvage moves the acknowledged commits from the WAL into the file, wherever
// each now is. Only the writer calls it.
func (f *files) salvage(ctx context.Context, writer *conn) {
	if !f.salvaged && !f.isOverwritten() {
		f.salvaged, _ = writer.checkpoint(ctx, 1000)
	}
}

func (f *files) close() error {
	if f == nil {
		return nil
	}
	return f.header.Close()
}
