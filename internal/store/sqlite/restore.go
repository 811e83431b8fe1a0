package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"onceward/internal/atomicfile"
	"onceward/internal/store/sqlstore"
)

// A restore must replace three files as one. So it first puts a checked copy of
// the backup beside the store, under the staged name. That decides it: from then
// on, whoever opens the store next finishes the renames.

func stagedPath(path string) string { return path + ".restoring" }

var errInUse = errors.New("another process has it open")

// Restore puts a copy of a backup at path, and returns the name under which it
// set the present store aside, if there was one. The server notices at its start
// that the file is a backup.
func Restore(ctx context.Context, path, backup string) (aside string, err error) {
	path = followLinks(path)
	if _, err := finishRestore(path); err != nil {
		return "", inFile(path, err)
	}
	if _, err := os.Lstat(walPath(followLinks(backup))); err == nil {
		return "", fmt.Errorf("nothing was restored from %s: it has a -wal beside it, so it is in use or may lack commits: make a backup of it with the backup subcommand", backup)
	}
	checked, err := os.CreateTemp(filepath.Dir(path), ".onceward-restore-*")
	if err != nil {
		return "", fmt.Errorf("cannot write to the folder of %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(checked.Name()) }()
	if err := errors.Join(copyInto(checked, backup), atomicfile.KeepUser(path, checked), checked.Sync(), checked.Close()); err != nil {
		return "", err
	}
	if err := checkBackup(ctx, checked.Name()); err != nil {
		return "", fmt.Errorf("nothing was restored from %s: %w", backup, err)
	}

	unlock, err := lockExisting(path)
	if err != nil {
		return "", inFile(path, fmt.Errorf("%w: stop the server, and try again", err))
	}
	defer unlock()
	if err := errors.Join(os.Rename(checked.Name(), stagedPath(path)), atomicfile.SyncFolder(filepath.Dir(path))); err != nil {
		return "", err
	}
	return finishRestore(path)
}

func copyInto(file *os.File, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, source.Close())
}

// checkBackup also takes the file out of WAL mode, which other programs' copies are in, so that the server knows it for a backup.
func checkBackup(ctx context.Context, path string) (err error) {
	_, c, format, err := openExisting(ctx, path, readWrite)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	if format == 0 {
		return errors.New("it is empty: name a backup of a store")
	}
	var verdict string
	if err := c.query(ctx, sqlstore.Query{SQL: "PRAGMA integrity_check(1)", Dest: []any{&verdict}}); err != nil {
		verdict = err.Error()
	}
	if verdict != "ok" {
		return fmt.Errorf("it is damaged (%s): name another backup", verdict)
	}
	return setPragmas(ctx, c, "synchronous = FULL", "journal_mode = DELETE")
}

// finishRestore does nothing unless a restore has been staged. It can be repeated after a kill.
func finishRestore(path string) (aside string, err error) {
	unlock, err := lockExisting(stagedPath(path))
	if err != nil {
		return "", fmt.Errorf("a restore is under way: %w", err)
	}
	defer unlock()
	staged, err := os.Stat(stagedPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}

	name := asideName(path, staged)
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := os.Rename(path+suffix, name+suffix); err == nil {
			aside = name
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if err := atomicfile.SyncFolder(filepath.Dir(path)); err != nil {
		return "", err
	}
	return aside, errors.Join(os.Rename(stagedPath(path), path), atomicfile.SyncFolder(filepath.Dir(path)))
}

// asideName comes from the staged file, so that a second try moves the rest of the store to the same name.
func asideName(path string, staged fs.FileInfo) string {
	return path + ".replaced-" + staged.ModTime().UTC().Format("20060102T150405.000000Z")
}

// followLinks also follows a link to a file that is missing, as it is half-way through a restore.
func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return target
	default:
		return filepath.Join(filepath.Dir(path), target)
	}
}

// MarkRestored makes each order of the store at path skip revision numbers at its next step.
func MarkRestored(ctx context.Context, path string) error {
	_, c, format, err := openExisting(ctx, path, readWrite)
	if err != nil {
		return inFile(path, err)
	}
	if err = sqlstore.RequireCurrent(format); err == nil {
		err = c.exec(ctx, "PRAGMA synchronous = FULL")
	}
	if err == nil {
		err = c.exec(ctx, sqlstore.MarkRestored)
	}
	if err = errors.Join(err, c.close()); err != nil {
		return inFile(path, err)
	}
	return nil
}

// isBackup relies on a server keeping its file in WAL mode, and on VACUUM INTO writing one that is not.
func isBackup(ctx context.Context, c *conn) (bool, error) {
	var mode string
	err := c.query(ctx, sqlstore.Query{SQL: "PRAGMA journal_mode", Dest: []any{&mode}})
	return mode != "wal", err
}

// refuseStrayWAL must run before SQLite opens the file. It would apply the WAL to the backup, and damage it.
func refuseStrayWAL(path string) error {
	// The WAL is looked at first, since a server that is starting switches the mode before it makes one.
	if wal, err := os.Stat(walPath(path)); err == nil && wal.Size() > 0 {
		if mode, _ := journalModeOf(path); mode == rollbackMode {
			return fmt.Errorf("it is a backup, and %s belongs to the file that it replaced: move that and the -shm file away, or use the restore subcommand", walPath(path))
		}
	}
	return nil
}

func journalModeOf(path string) (byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	mode, err := journalMode(file)
	return mode, errors.Join(err, file.Close())
}
