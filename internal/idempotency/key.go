package idempotency

import (
	"errors"
	"fmt"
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
	errTwoHeaders = errors.New("send the header once")
	errHeaderKey  = fmt.Errorf("a key is 1 to %d printable ASCII characters, such as a UUID", maxHeaderKey)
	errQuotedKey  = errors.New(`a key that starts with " must be one quoted string, in which only \" and \\ are escapes`)
	errMemberKey  = fmt.Errorf("a key in the body is a string of 1 to %d characters with no control characters, such as a UUID", maxMemberKey)
	errPathKey    = fmt.Errorf("a key is 1 to %d printable ASCII characters, or 1 to %d of any but control characters; percent-encode it", maxHeaderKey, maxMemberKey)
	errBlankKey   = errors.New(`a key is never blank, "." or ".."; use a UUID`)
)

// HeaderKey reads the values of the Idempotency-Key header: bare, or a string
// as in RFC 9651. With no header it returns "".
func HeaderKey(values []string) (string, error) {
	if len(values) == 0 {
		return "", nil
	}
	if len(values) > 1 {
		return "", errTwoHeaders
	}
	name := values[0]
	if strings.HasPrefix(name, `"`) {
		var ok bool
		if name, ok = unquote(name); !ok {
			return "", errQuotedKey
		}
	}
	if !fitsHeader(name) {
		return "", errHeaderKey
	}
	return addressable(name)
}

// MemberKey reads a body's requestId. If it is absent it returns "".
func MemberKey(v jsondoc.Value) (string, error) {
	if v.Kind() == jsondoc.Absent {
		return "", nil
	}
	if v.Kind() != jsondoc.String || !fitsMember(v.Text()) {
		return "", errMemberKey
	}
	return addressable(strings.Clone(v.Text()))
}

// PathKey checks a key that was decoded from a path.
func PathKey(name string) (string, error) {
	if !fitsHeader(name) && !fitsMember(name) {
		return "", errPathKey
	}
	return addressable(name)
}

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

// unquote follows RFC 9651, section 4.2.5, and allows nothing after the string.
func unquote(quoted string) (string, bool) {
	var name strings.Builder
	for i := 1; i < len(quoted); i++ {
		switch quoted[i] {
		case '"':
			return name.String(), i == len(quoted)-1
		case '\\':
			if i++; i == len(quoted) || quoted[i] != '"' && quoted[i] != '\\' {
				return "", false
			}
		}
		name.WriteByte(quoted[i])
	}
	return "", false
}
