//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// KeepUser lets root change a file without locking out the server that reads it.
func KeepUser(path string, next *os.File) error {
	if info, err := os.Stat(path); err == nil && os.Geteuid() == 0 {
		old := info.Sys().(*syscall.Stat_t)
		return next.Chown(int(old.Uid), int(old.Gid))
	}
	return nil
}
