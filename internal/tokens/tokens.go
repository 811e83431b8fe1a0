// Package tokens keeps the file that says which bearer token speaks for which
// owner. Each line is
//
//	OWNER read-write|read-only sha256:HASH
//
// A token is 256 random bits, so a plain hash of it cannot be searched.
package tokens

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
)

const (
	readWrite  = "read-write"
	readOnly   = "read-only"
	hashPrefix = "sha256:"
)

var (
	ownerPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:@-]{0,99}$`)
	errOwner     = errors.New("an owner is 1 to 100 of A-Z a-z 0-9 . _ : @ -, starting with a letter or digit")
)

// A Grant is what a token allows.
type Grant struct {
	Owner    string
	ReadOnly bool
}

type grants map[[sha256.Size]byte]Grant

// A File is a token file as it was last read without an error.
type File struct {
	path   string
	grants atomic.Pointer[grants]
}

// Load reads the token file at path.
func Load(path string) (*File, error) {
	f := &File{path: path}
	return f, f.Reload()
}

// Reload reads the file again. After an error the old tokens still hold.
func (f *File) Reload() error {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return fmt.Errorf("%w; the token subcommand makes the file", err)
	}
	read, err := parse(f.path, content)
	if err == nil {
		f.grants.Store(&read)
	}
	return err
}

// Len counts the tokens.
func (f *File) Len() int { return len(*f.grants.Load()) }

// Check returns what a token allows. Its timing can only tell about the hash.
func (f *File) Check(token string) (Grant, bool) {
	grant, ok := (*f.grants.Load())[sha256.Sum256([]byte(token))]
	return grant, ok
}

// parse never quotes a line in an error, as someone may have pasted a token there.
func parse(path string, content []byte) (grants, error) {
	content, err := unicode.UTF8BOM.NewDecoder().Bytes(content)
	if err != nil {
		return nil, err
	}
	read := grants{}
	for i, line := range strings.Split(string(content), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if err := read.add(strings.Fields(line)); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
	}
	return read, nil
}

func (g grants) add(fields []string) error {
	if len(fields) == 0 {
		return nil
	}
	if len(fields) != 3 {
		return fmt.Errorf("a line is OWNER %s|%s %sHASH, in UTF-8, as the token subcommand writes it", readWrite, readOnly, hashPrefix)
	}
	owner, access := fields[0], fields[1]
	written, prefixed := strings.CutPrefix(fields[2], hashPrefix)
	hash, err := hex.DecodeString(written)
	switch {
	case !ownerPattern.MatchString(owner):
		return errOwner
	case access != readWrite && access != readOnly:
		return fmt.Errorf("the second field is %s or %s", readWrite, readOnly)
	case !prefixed || err != nil || len(hash) != sha256.Size:
		return fmt.Errorf("the third field is %s and 64 hex digits: the token's hash, never the token", hashPrefix)
	}
	grant := Grant{owner, access == readOnly}
	if earlier, ok := g[[sha256.Size]byte(hash)]; ok && earlier != grant {
		return errors.New("an earlier line gives this token another owner or other rights: remove one of the two")
	}
	g[[sha256.Size]byte(hash)] = grant
	return nil
}

// Add makes a token and appends its hash to the file at path, which it creates
// if need be and makes readable by its user alone.
func Add(path string, grant Grant) (token string, err error) {
	if !ownerPattern.MatchString(grant.Owner) {
		return "", errOwner
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	content, err := io.ReadAll(file)
	if err != nil {
		return "", err
	}
	if _, err := parse(path, content); err != nil {
		return "", err
	}

	secret := make([]byte, 32)
	rand.Read(secret)
	token = "onceward_" + hex.EncodeToString(secret)
	access := readWrite
	if grant.ReadOnly {
		access = readOnly
	}
	line := fmt.Sprintf("%s %s %s%x\n", grant.Owner, access, hashPrefix, sha256.Sum256([]byte(token)))
	if len(content) > 0 && content[len(content)-1] != '\n' {
		line = "\n" + line
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return "", err
	}
	_, err = file.WriteString(line)
	return token, errors.Join(err, file.Sync())
}
