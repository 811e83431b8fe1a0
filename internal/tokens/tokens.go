// Package tokens keeps the file that says which bearer token speaks for which
// owner, and what it may do. Each line is
//
//	OWNER SCOPES sha256:HASH [NAME]
//
// A token is 256 random bits, so a plain hash of it cannot be searched.
package tokens

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

// A Caller is who a token speaks for.
type Caller struct {
	Owner  string
	Name   string // The token's. It may be empty.
	Scopes Scopes
}

// A File is a token file as it was last read without an error.
type File struct {
	path    string
	current atomic.Pointer[loaded]
}

type loaded struct {
	text    string
	callers map[[sha256.Size]byte]Caller
	owners  map[string]bool
}

// Load reads the token file at path.
func Load(path string) (*File, error) {
	f := &File{path: path}
	return f, f.Reload()
}

// Reload reads the file again. After an error the old tokens still hold.
func (f *File) Reload() error {
	text, entries, err := read(f.path)
	if err != nil {
		return err
	}
	next := &loaded{text: text, callers: map[[sha256.Size]byte]Caller{}, owners: map[string]bool{}}
	for _, entry := range entries {
		next.callers[entry.Hash] = entry.Caller
		if entry.Scopes != Metrics { // Such a token reaches no orders.
			next.owners[entry.Owner] = true
		}
	}
	f.current.Store(next)
	return nil
}

const pollInterval = 400 * time.Millisecond

// Watch reloads the file whenever it changes, and reports each result, until
// ctx ends. It polls, since not every kind of mount sends change events.
func (f *File) Watch(ctx context.Context, report func(error)) {
	handled := f.current.Load().text
	previous := handled
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		content, err := os.ReadFile(f.path)
		seen := string(content)
		if err != nil {
			seen = err.Error()
		}
		// An editor may be half-way through saving, so a change must be seen twice.
		if seen == previous && seen != handled {
			handled = seen
			report(f.Reload())
		}
		previous = seen
	}
}

// Len counts the tokens.
func (f *File) Len() int { return len(f.current.Load().callers) }

// SeveralOwners reports whether the tokens belong to more than one owner.
func (f *File) SeveralOwners() bool { return len(f.current.Load().owners) > 1 }

// Reaches reports whether some token reaches an owner's orders.
func (f *File) Reaches(owner string) bool { return f.current.Load().owners[owner] }

// Check returns who a token speaks for. Its timing can only tell about the hash.
func (f *File) Check(token string) (Caller, bool) {
	caller, ok := f.current.Load().callers[sha256.Sum256([]byte(token))]
	return caller, ok
}

func read(path string) (text string, entries []Entry, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", nil, fmt.Errorf("%w; the token subcommand makes the file", err)
	}
	entries, err = parse(path, content)
	return string(content), entries, err
}
