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

// DigitsAt returns the number that d's digits form from the place of 10^highest
// down to that of 10^lowest. For 123.456, places -1 to -2 give 45.
func (d Decimal) DigitsAt(highest, lowest int) int64 {
	var n int64
	firstPlace := int64(len(d.Digits)) + d.Exponent - 1
	for place := min(int64(highest), firstPlace); place >= int64(lowest); place-- {
		n *= 10
		if place >= d.Exponent {
			n += int64(d.Digits[firstPlace-place] - '0')
		}
	}
	return n
}

// WholeNumber returns v if it is a JSON number with no fraction (6 and 6.0
// alike) from least to most.
func (v Value) WholeNumber(least, most int64) (int64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	return ParseWholeNumber(v.Text(), least, most)
}

// ParseWholeNumber is like [Value.WholeNumber], for text that [ParseDecimal] can read.
func ParseWholeNumber(text string, least, most int64) (int64, bool) {
	const int64Digits = 18
	d, ok := ParseDecimal(text)
	if !ok || d.Exponent < 0 || int64(len(d.Digits))+d.Exponent > int64Digits {
		return 0, false
	}
	n := d.DigitsAt(int64Digits-1, 0)
	if d.Negative {
		n = -n
	}
	if n < least || n > most {
		return 0, false
	}
	return n, true
}
