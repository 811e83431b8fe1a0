package idempotency

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"onceward/internal/jsondoc"
)

// Where a caller puts a key.
const (
	KeyHeader = "Idempotency-Key"
	KeyMember = "requestId"
)

const (
	maxHeaderKey = 255
	maxMemberKey = 100
)

// A Key names one intention of one owner.
type Key struct {
	Owner string
	Name  string
}

var (
	errTwoHeaders = errors.New("the request has several different keys; send one")
	errHeaderKey  = fmt.Errorf("a key is 1 to %d printable ASCII characters, such as a UUID", maxHeaderKey)
	errQuotedKey  = errors.New(`a key that starts with " must be a quoted string, in which only \" and \\ are escapes`)
	errMemberKey  = fmt.Errorf("a key in the body is a string of 1 to %d characters with no control characters, such as a UUID", maxMemberKey)
	errPathKey    = fmt.Errorf("a key is 1 to %d printable ASCII characters, or 1 to %d of any but control characters; percent-encode it", maxHeaderKey, maxMemberKey)
	errBlankKey   = errors.New(`a key is never blank, "." or ".."; use a UUID`)
)

// HeaderKey reads the values of the Idempotency-Key header: bare, or a string
// as in RFC 9651. It may be repeated if the key is the same. With no header it
// returns "".
func HeaderKey(values []string) (string, error) {
	var names []string
	for _, value := range values {
		more, ok := splitHeader(value)
		if !ok {
			return "", errQuotedKey
		}
		for _, name := range more {
			names = append(names, Collapse(name))
		}
	}
	switch names = slices.CompactFunc(names, sameKey); {
	case len(names) == 0:
		return "", nil
	case len(names) > 1:
		return "", errTwoHeaders
	case !fitsHeader(withoutRepeats(names[0])):
		return "", errHeaderKey
	default:
		return addressable(names[0])
	}
}

// MemberKey reads a body's requestId. If it is absent or null it returns "".
func MemberKey(v jsondoc.Value) (string, error) {
	if v.Kind() == jsondoc.Absent || v.Kind() == jsondoc.Null {
		return "", nil
	}
	name := Collapse(v.Text())
	if v.Kind() != jsondoc.String || !fitsMember(withoutRepeats(name)) {
		return "", errMemberKey
	}
	return addressable(strings.Clone(name))
}

// PathKey checks a key that was decoded from a path.
func PathKey(name string) (string, error) {
	name = Collapse(name)
	if once := withoutRepeats(name); !fitsHeader(once) && !fitsMember(once) {
		return "", errPathKey
	}
	return addressable(name)
}

// Collapse returns "k" for "k, k". Clients and proxies join a repeated header
// with a comma and a space, and that must not make another key of it.
func Collapse(name string) string {
	const separator = ", "
	if !strings.Contains(name, separator) {
		return name
	}
	// A text repeats with period n exactly if it occurs at n in two copies of itself.
	joined := name + separator
	period := strings.Index(joined[1:]+joined, joined) + 1
	once := strings.TrimSuffix(joined[:period], separator)
	if _, err := addressable(once); err != nil {
		return name
	}
	return once
}

// withoutRepeats returns "k" for "k,k", as some proxies join a repeated header.
// A short k is left alone, since "7,7" may well be a key of its own.
func withoutRepeats(name string) string {
	const shortest = 16
	for end := shortest; end <= len(name)/2; end++ {
		if name[end] != ',' || (len(name)+1)%(end+1) != 0 {
			continue
		}
		// A text repeats with a period exactly if it equals itself shifted by that period.
		once, shifted := name[:end], name[end+1:]
		if strings.HasPrefix(name, shifted) && utf8.RuneCountInString(once) >= shortest && strings.TrimSpace(once) != "" {
			return once
		}
	}
	return name
}

func sameKey(a, b string) bool { return withoutRepeats(a) == withoutRepeats(b) }

func fitsHeader(name string) bool {
	return len(name) <= maxHeaderKey && !strings.ContainsFunc(name, func(c rune) bool { return c < ' ' || c > '~' })
}

func fitsMember(name string) bool {
	return utf8.ValidString(name) && utf8.RuneCountInString(name) <= maxMemberKey && !strings.ContainsFunc(name, unicode.IsControl)
}

// addressable refuses the keys that an unset variable produces, and those that
// clients would drop from a URL, since they could never be looked up or voided.
func addressable(name string) (string, error) {
	if strings.TrimSpace(name) == "" || name == "." || name == ".." {
		return "", errBlankKey
	}
	return name, nil
}

// quotedKey matches a string of RFC 9651 with its parameters, up to the comma
// before the next one.
var quotedKey = regexp.MustCompile(`^"((?:[^"\\]|\\["\\])*)"` +
	`(?:; *[a-z*][a-z0-9_.*-]*(?:=(?:%?"(?:[^"\\]|\\.)*"|[^\s",;]+))?)*` +
	`(?:[ \t]*,[ \t]*|$)`)

var escapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// splitHeader returns the keys in one header line: one bare key, or a list of
// quoted ones. Parameters are ignored.
func splitHeader(value string) (names []string, ok bool) {
	if !strings.HasPrefix(value, `"`) {
		return []string{value}, true
	}
	for value != "" {
		match := quotedKey.FindStringSubmatch(value)
		if match == nil {
			return nil, false
		}
		names, value = append(names, escapes.Replace(match[1])), value[len(match[0]):]
	}
	return names, true
}
