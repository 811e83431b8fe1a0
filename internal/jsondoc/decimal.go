package jsondoc

import (
	"strconv"
	"strings"
)

// A Decimal is exactly Digits × 10^Exponent. Digits has no leading or trailing
// zeros, so all spellings of a number give the same Decimal; zero is Decimal{}.
type Decimal struct {
	Negative bool
	Digits   string
	Exponent int64
}

// ParseDecimal reads a JSON number, or digits with at most one point, in time
// linear in its length. It reports false if the exponent is beyond 48 bits.
func ParseDecimal(text string) (Decimal, bool) {
	text, negative := strings.CutPrefix(text, "-")
	written := "0"
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		text, written = text[:e], text[e+1:]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return Decimal{}, true
	}
	exponent, err := strconv.ParseInt(written, 10, 48)
	exponent += int64(len(padded) - len(digits) - len(fraction))
	return Decimal{negative, digits, exponent}, err == nil
}

// WholeNumber returns v if it is a JSON number with no fraction (6 and 6.0
// alike) from least to most.
func (v Value) WholeNumber(least, most int64) (int64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	const int64Digits = 18
	d, ok := ParseDecimal(v.Text())
	if !ok || d.Exponent < 0 || int64(len(d.Digits))+d.Exponent > int64Digits {
		return 0, false
	}
	var n int64
	for _, digit := range d.Digits {
		n = n*10 + int64(digit-'0')
	}
	for range d.Exponent {
		n *= 10
	}
	if d.Negative {
		n = -n
	}
	if n < least || n > most {
		return 0, false
	}
	return n, true
}
