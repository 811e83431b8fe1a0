//go:build unix

package sqlite

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// lockExisting locks a whole file, if there is one. SQLite uses the same kind of
// lock, and holds one for as long as it has a file in WAL mode open.
func lockExisting(path string) (unlock func(), err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return func() {}, nil
	} else if err != nil {
		return nil, err
	}
	if syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}) != nil {
		return nil, errors.Join(errInUse, file.Close())
	}
	return func() { _ = file.Close() }, nil
}
