//go:build !unix

package atomicfile

import "os"

// KeepUser has nothing to do where a new file takes its folder's permissions.
func KeepUser(string, *os.File) error { return nil }
