//go:build !unix

package sqlite

import (
	"errors"
	"io/fs"
	"os"
)

// lockExisting holds no lock, since Windows renames no file that SQLite has open. It only tries that.
func lockExisting(path string) (unlock func(), err error) {
	if err := os.Rename(path, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errInUse
	}
	return func() {}, nil
}
