package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"onceward/internal/atomicfile"
)

// Backup writes one consistent copy of the database at path to a new file. A
// server may be writing meanwhile. If it fails, it leaves nothing behind.
func Backup(ctx context.Context, path, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s exists, and a backup never overwrites: name a new file", to)
	}
	partial, err := os.CreateTemp(filepath.Dir(to), ".onceward-backup-*")
	if err != nil {
		return fmt.Errorf("cannot write to the folder of %s: %w", to, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(partial.Name()) }()

	if err := errors.Join(snapshot(ctx, path, partial.Name()), partial.Sync(), partial.Close()); err != nil {
		return inFile(path, err)
	}
	return publish(partial.Name(), to)
}

func snapshot(ctx context.Context, path, emptyFile string) (err error) {
	if emptyFile, err = filepath.Abs(emptyFile); err != nil {
		return err
	}
	_, c, format, err := openExisting(ctx, path, readWrite)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	if format == 0 {
		return errors.New("it is empty: name the file that the server uses")
	}
	// Rows that move while the copy is built then leave nothing that a later erasure would miss.
	if _, err := c.session.ExecContext(ctx, "PRAGMA secure_delete = ON"); err != nil {
		return err
	}
	return c.exec(ctx, "VACUUM INTO ?", emptyFile)
}

// publish takes the name first, since a rename would replace a file that has
// appeared there meanwhile, and not every file system has hard links.
func publish(finished, to string) error {
	placeholder, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(placeholder.Close(), os.Rename(finished, to), atomicfile.SyncFolder(filepath.Dir(to))); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}
