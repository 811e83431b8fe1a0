package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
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
		return fmt.Errorf("SQLite file %s: %w", path, err)
	}
	return publish(partial.Name(), to)
}

func snapshot(ctx context.Context, path, emptyFile string) (err error) {
	if _, err := os.Stat(path); err != nil {
		return errors.Unwrap(err)
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	if emptyFile, err = filepath.Abs(emptyFile); err != nil {
		return err
	}
	db := connect(path, 1)
	defer func() { err = errors.Join(err, db.Close()) }()
	empty, err := identify(ctx, db)
	if err != nil {
		return err
	}
	if empty {
		return errors.New("it is empty: name the file that the server uses")
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", emptyFile)
	return err
}

// publish takes the name first, since a rename would replace a file that has
// appeared there meanwhile, and not every file system has hard links.
func publish(finished, to string) error {
	placeholder, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(placeholder.Close(), os.Rename(finished, to), syncFolder(filepath.Dir(to))); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" { // It cannot flush a folder.
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
