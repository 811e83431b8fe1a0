package idempotency

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"onceward/internal/jsondoc"
)

// A Fingerprint binds a key to one operation. It is stored with the key and
// compared after upgrades, so the encoding below can never change.
type Fingerprint [sha256.Size]byte

// FingerprintOf hashes the method, the decoded path and the body without its
// requestId. Member order, white space, escapes and the spelling of numbers do
// not count; everything else does.
func FingerprintOf(method, path string, body jsondoc.Value) Fingerprint {
	encoded := appendText(appendText(make([]byte, 0, len(method)+len(path)+len(body.Source())), method), path)
	return sha256.Sum256(appendValue(encoded, body, KeyMember))
}

// appendValue writes a kind, then a length before anything that has one, so
// that no two values share an encoding.
func appendValue(b []byte, v jsondoc.Value, except ...string) []byte {
	b = append(b, byte(v.Kind()))
	switch v.Kind() {
	case jsondoc.String:
		b = appendText(b, v.Text())
	case jsondoc.Number:
		b = appendNumber(b, v.Text())
	case jsondoc.Array:
		b = binary.AppendUvarint(b, uint64(v.Len()))
		for _, element := range v.Elements() {
			b = appendValue(b, element)
		}
	case jsondoc.Object:
		members := make([]member, 0, 8)
		for name, value := range v.Members(except...) {
			members = append(members, member{name, value})
		}
		slices.SortFunc(members, func(x, y member) int { return strings.Compare(x.name, y.name) })
		b = binary.AppendUvarint(b, uint64(len(members)))
		for _, m := range members {
			b = appendValue(appendText(b, m.name), m.value)
		}
	}
	return b
}

type member struct {
	name  string
	value jsondoc.Value
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

func appendNumber(b []byte, written string) []byte {
	d, ok := jsondoc.ParseDecimal(written)
	if !ok {
		// No request with such an exponent can succeed; it only has to stay distinct.
		return appendText(append(b, '?'), written)
	}
	sign := byte('+')
	if d.Negative {
		sign = '-'
	}
	return binary.AppendVarint(appendText(append(b, sign), d.Digits), d.Exponent)
}
