package tokens

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
)

const (
	hashPrefix  = "sha256:"
	tokenPrefix = "onceward_"
)

// scopeAliases are words that stored files hold. They are read, and never written.
var scopeAliases = map[string]Scopes{"read-write": Read | Write | Ship, "read-only": Read}

var (
	ownerPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:@-]{0,99}$`)
	errOwner     = errors.New("an owner is 1 to 100 of A-Z a-z 0-9 . _ : @ -, starting with a letter or digit")
	errName      = errors.New("a name is up to 100 printable characters, with no space at either end, and is never a token")

	// nameEscapes keep a name within its field, and out of a comment.
	nameEscapes = strings.NewReplacer("%", "%25", " ", "%20", "#", "%23")
)

// An Entry is one token's line.
type Entry struct {
	Caller
	Hash [sha256.Size]byte
	line int // Counted from 0.
}

func (c Caller) check() error {
	if !ownerPattern.MatchString(c.Owner) {
		return errOwner
	}
	// Names reach logs and events, so a token that was pasted as one is refused.
	if !utf8.ValidString(c.Name) || utf8.RuneCountInString(c.Name) > 100 || c.Name != strings.TrimSpace(c.Name) ||
		strings.ContainsFunc(c.Name, func(r rune) bool { return !unicode.IsPrint(r) }) ||
		strings.HasPrefix(c.Name, tokenPrefix) && len(c.Name) >= len(tokenPrefix)+2*secretBytes {
		return errName
	}
	return nil
}

func (e Entry) format() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s%x %s", e.Owner, e.Scopes, hashPrefix, e.Hash, nameEscapes.Replace(e.Name)))
}

// parse never quotes a line in an error, as someone may have pasted a token there.
func parse(path string, content []byte) ([]Entry, error) {
	content, err := textunicode.UTF8BOM.NewDecoder().Bytes(content)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	byHash, byName := map[[sha256.Size]byte]Caller{}, map[[2]string][sha256.Size]byte{}
	for i, line := range strings.Split(string(content), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		entry, err := parseEntry(strings.Fields(line))
		name := [2]string{entry.Owner, entry.Name}
		if earlier, ok := byHash[entry.Hash]; err == nil && ok && earlier != entry.Caller {
			err = errors.New("an earlier line gives this token another owner, name or scope: remove one of the two")
		}
		if earlier, ok := byName[name]; err == nil && ok && entry.Name != "" && earlier != entry.Hash {
			err = errors.New("an earlier token of this owner has the same name: rename one of the two")
		}
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
		entry.line = i
		entries, byHash[entry.Hash], byName[name] = append(entries, entry), entry.Caller, entry.Hash
	}
	return entries, nil
}

func parseEntry(fields []string) (entry Entry, err error) {
	if len(fields) != 3 && len(fields) != 4 {
		return entry, fmt.Errorf("a line is OWNER SCOPES %sHASH and an optional NAME, in UTF-8, as the token subcommand writes it", hashPrefix)
	}
	entry.Owner, entry.Scopes = fields[0], scopeAliases[fields[1]]
	if entry.Scopes == 0 {
		// Requiring "read" first keeps a mistyped "read-write" from passing as a list.
		if entry.Scopes, err = ParseScopes(fields[1]); err != nil || entry.Scopes != Metrics && !strings.HasPrefix(fields[1], "read") {
			return entry, errors.New("the second field is a list of scopes that begins with read, such as read,write,ship,pay,erase, or else metrics")
		}
	}
	written, prefixed := strings.CutPrefix(fields[2], hashPrefix)
	hash, err := hex.DecodeString(written)
	if !prefixed || err != nil || len(hash) != sha256.Size {
		return entry, fmt.Errorf("the third field is %s and 64 hex digits: the token's hash, never the token", hashPrefix)
	}
	entry.Hash = [sha256.Size]byte(hash)
	if len(fields) == 4 {
		if entry.Name, err = url.PathUnescape(fields[3]); err != nil {
			return entry, errors.New("in a name, write % as %25")
		}
	}
	return entry, entry.check()
}
