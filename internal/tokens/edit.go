package tokens

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"onceward/internal/atomicfile"
)

const secretBytes = 32

// List returns the tokens in the file at path.
func List(path string) ([]Entry, error) {
	_, entries, err := read(path)
	return entries, err
}

// Add makes a token, and adds its hash to the file at path. It creates the file
// if need be, and makes it readable by its user alone.
func Add(path string, caller Caller) (token string, err error) {
	if err := caller.check(); err != nil {
		return "", err
	}
	secret := make([]byte, secretBytes)
	rand.Read(secret)
	token = tokenPrefix + hex.EncodeToString(secret)

	return token, rewrite(path, func(text string, entries []Entry) (string, error) {
		hasName := func(e Entry) bool { return e.Owner == caller.Owner && e.Name == caller.Name }
		if caller.Name != "" && slices.ContainsFunc(entries, hasName) {
			return "", fmt.Errorf("the owner already has a token named %q: choose another name, or revoke that one", caller.Name)
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text + Entry{Caller: caller, Hash: sha256.Sum256([]byte(token))}.format() + "\n", nil
	})
}

// Revoke removes the owner's token that has this name or, failing that, whose
// hash starts so. Every other line stays as it is.
func Revoke(path, owner, nameOrHash string) error {
	return rewrite(path, func(text string, entries []Entry) (string, error) {
		hash, err := find(entries, owner, nameOrHash)
		lines := strings.SplitAfter(text, "\n")
		for _, entry := range entries {
			if entry.Hash == hash {
				lines[entry.line] = ""
			}
		}
		return strings.Join(lines, ""), err
	})
}

func find(entries []Entry, owner, nameOrHash string) (hash [sha256.Size]byte, err error) {
	start := strings.ToLower(strings.TrimPrefix(nameOrHash, hashPrefix))
	var matches [][sha256.Size]byte
	for _, entry := range entries {
		if entry.Owner != owner {
			continue
		}
		if entry.Name == nameOrHash {
			return entry.Hash, nil
		}
		if start != "" && strings.HasPrefix(hex.EncodeToString(entry.Hash[:]), start) && !slices.Contains(matches, entry.Hash) {
			matches = append(matches, entry.Hash)
		}
	}
	switch len(matches) {
	case 0:
		return hash, errors.New("the owner has no token with that name or start of a hash; -list shows the tokens")
	case 1:
		return matches[0], nil
	default:
		return hash, errors.New("several of the owner's hashes start so: give more of the hash")
	}
}

// rewrite holds a lock from reading the file to replacing it, so that two
// changes at once lose no line. Replacing the file would drop a lock on the file itself.
func rewrite(path string, change func(text string, entries []Entry) (string, error)) (err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o644))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	text, entries, err := read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text, err = change(text, entries); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text))
}
