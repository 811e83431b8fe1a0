package relay

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"onceward/internal/atomicfile"
)

// The cursor file holds one line: a nextCursor of the feed.

// cursorPattern fits the feed's cursors. The server checks their checksum.
var cursorPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{38,200}$`)

func damagedError(path string) error {
	return fmt.Errorf("the cursor file %s is damaged: restore it, or delete it and choose where to begin with -start first or -start latest", path)
}

func loadCursor(path string) (cursor string, found bool, err error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	if err != nil {
		return "", false, fmt.Errorf("the cursor file cannot be read (%w): name a file that this user can read and write", err)
	}
	if cursor = strings.TrimSpace(string(content)); !cursorPattern.MatchString(cursor) {
		return "", false, damagedError(path)
	}
	return cursor, true, nil
}

// checkWritable tries the folder, since the file is replaced by making another beside it.
func checkWritable(path string) error {
	trial, err := os.CreateTemp(filepath.Dir(path), ".onceward-relay-*")
	if err != nil {
		return unwritableError(path, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// saveCursor writes no file for the start of the feed.
func saveCursor(path, cursor string) error {
	if cursor == "" {
		return nil
	}
	if err := atomicfile.Write(path, []byte(cursor+"\n")); err != nil {
		return unwritableError(path, err)
	}
	return nil
}

func unwritableError(path string, cause error) error {
	return fmt.Errorf("the cursor file %s cannot be written (%w): put it in a folder that exists and that this user can write to", path, cause)
}
