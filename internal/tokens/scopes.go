package tokens

import (
	"errors"
	"slices"
	"strings"
)

// Scopes are a set of things that a token may do.
type Scopes uint8

// The scopes. Every token has Read, unless it has Metrics, which stands alone.
const (
	Read Scopes = 1 << iota
	Write
	Ship
	Pay
	Erase
	Metrics

	Default = Read | Write | Ship | Pay
	All     = Default | Erase // Of those that reach orders.
)

// scopeNames are in the order of the scopes' bits.
var scopeNames = []string{"read", "write", "ship", "pay", "erase", "metrics"}

// ParseScopes reads a list such as "write,ship".
func ParseScopes(list string) (Scopes, error) {
	var scopes Scopes
	for name := range strings.SplitSeq(list, ",") {
		bit := slices.Index(scopeNames, strings.TrimSpace(name))
		if bit < 0 {
			return 0, errors.New("the scopes are read, write, ship, pay and erase, separated by commas, or metrics alone")
		}
		scopes |= 1 << bit
	}
	if scopes == Metrics {
		return scopes, nil
	}
	if scopes.HasAny(Metrics) {
		return 0, errors.New("the scope metrics stands alone: make a token of its own for it")
	}
	return scopes | Read, nil
}

// HasAny reports whether s holds at least one of the wanted scopes.
func (s Scopes) HasAny(wanted Scopes) bool { return s&wanted != 0 }

// Names lists the scopes in s.
func (s Scopes) Names() (names []string) {
	for bit, name := range scopeNames {
		if s.HasAny(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}

func (s Scopes) String() string { return strings.Join(s.Names(), ",") }
