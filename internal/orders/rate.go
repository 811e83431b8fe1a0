package orders

import (
	"cmp"
	"fmt"
)

// RateDecimals is how fine a percentage may be.
const RateDecimals = 4

// A Rate is a tax rate. The zero Rate is no rate, which is different from 0%.
type Rate struct {
	known      bool
	millionths minor // Of the taxed amount, so 19% is 190,000.
}

// NewRate reports false unless percent is from 0 to 100, with at most [RateDecimals].
func NewRate(percent Amount) (Rate, bool) {
	if percent.negative() || percent.exceeds(Amount{units: 100}) || !percent.equals(percent.In(RateDecimals).rounded()) {
		return Rate{}, false
	}
	return Rate{true, percent.minor(RateDecimals)}, true
}

// IsZero reports whether there is no rate.
func (r Rate) IsZero() bool { return !r.known }

// Compare sorts no rate first, and then rates from low to high.
func (r Rate) Compare(other Rate) int {
	if r.known != other.known {
		return cmp.Compare(r.String(), other.String())
	}
	return cmp.Compare(r.millionths, other.millionths)
}

// String returns the percentage with no trailing zeros, or "" for no rate.
func (r Rate) String() string {
	if !r.known {
		return ""
	}
	return r.millionths.amount(RateDecimals).In(0).String()
}

// MarshalText implements [encoding.TextMarshaler].
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what String wrote.
func (r *Rate) UnmarshalText(text []byte) error {
	*r = Rate{}
	if len(text) == 0 {
		return nil
	}
	var percent Amount
	err := percent.UnmarshalText(text)
	rate, ok := NewRate(percent)
	if err != nil || !ok {
		return fmt.Errorf("%q is not a tax rate", text)
	}
	*r = rate
	return nil
}
