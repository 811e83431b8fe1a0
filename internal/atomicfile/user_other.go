//go:build !unix

package atomicfile

import "os"

// keepUser has nothing to do where a new file takes its folder's permissions.
func keepUser(string, *os.File) error { return nil }
