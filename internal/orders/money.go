package orders

import (
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// Limits on amounts.
const (
	MaxDecimals = 6
	InputDigits = 12 // An amount that is sent is below 10^12,
	TotalDigits = 15 // and a total below 10^15.

	inputLimit    = 1_000_000_000_000
	totalLimit    = 1_000_000_000_000_000
	microsPerUnit = 1_000_000
)

var powersOfTen = [MaxDecimals + 1]int64{1, 10, 100, 1_000, 10_000, 100_000, 1_000_000}

// An Amount is an exact decimal in a currency's main unit. It has two parts
// because a total in a currency of four digits does not fit one int64; within
// the limits on prices, quantities and lines, neither part can overflow.
type Amount struct {
	units  int64 // Rounded down, so -0.25 is -1 and 750,000.
	micros int64 // From 0 to 999,999.
	digits int   // The currency's: the fewest decimals that are shown.
}

// NewAmount returns so many units and millionths. Neither may be negative.
func NewAmount(units, micros int64) Amount { return Amount{units: units, micros: micros}.carried() }

// orZero returns an optional amount's value.
func orZero(a *Amount) Amount {
	if a == nil {
		return Amount{}
	}
	return *a
}

// Plus returns the sum, with a's digits.
func (a Amount) Plus(b Amount) Amount {
	a.units += b.units
	a.micros += b.micros
	return a.carried()
}

// Minus returns the difference, with a's digits.
func (a Amount) Minus(b Amount) Amount { return a.Plus(b.Negated()) }

// Negated returns -a.
func (a Amount) Negated() Amount {
	return Amount{-a.units - 1, microsPerUnit - a.micros, a.digits}.carried()
}

// In returns the same amount, shown with at least so many decimals.
func (a Amount) In(digits int) Amount { return Amount{a.units, a.micros, digits} }

// Digits is the fewest decimals that a is shown with.
func (a Amount) Digits() int { return a.digits }

// Sign returns -1, 0 or 1.
func (a Amount) Sign() int {
	switch {
	case a.units < 0:
		return -1
	case a.units == 0 && a.micros == 0:
		return 0
	default:
		return 1
	}
}

// Micros returns a in millionths, for sums that may be of any size.
func (a Amount) Micros() *big.Int {
	n := big.NewInt(a.units)
	return n.Add(n.Mul(n, big.NewInt(microsPerUnit)), big.NewInt(a.micros))
}

func (a Amount) times(quantity int64) Amount {
	a.units *= quantity
	a.micros *= quantity
	return a.carried()
}

// rounded rounds half up to the currency's digits.
func (a Amount) rounded() Amount {
	step := powersOfTen[MaxDecimals-a.digits]
	a.micros = (a.micros + step/2) / step * step
	return a.carried()
}

func (a Amount) carried() Amount {
	return Amount{a.units + a.micros/microsPerUnit, a.micros % microsPerUnit, a.digits}
}

func (a Amount) exceeds(b Amount) bool { return a.Minus(b).Sign() > 0 }
func (a Amount) equals(b Amount) bool  { return a.units == b.units && a.micros == b.micros }
func (a Amount) positive() bool        { return a.Sign() > 0 }
func (a Amount) negative() bool        { return a.units < 0 }
func (a Amount) pastTotalLimit() bool  { return a.units >= totalLimit }

// A minor is a count of a currency's smallest unit, such as pence. The largest
// total in a currency of four digits fits, because there is no sign.
type minor uint64

// minor takes an amount that is not negative, and not finer than the currency.
func (a Amount) minor(digits int) minor {
	return minor(a.units)*minor(powersOfTen[digits]) + minor(a.micros/powersOfTen[MaxDecimals-digits])
}

func (m minor) amount(digits int) Amount {
	perUnit := minor(powersOfTen[digits])
	return Amount{int64(m / perUnit), int64(m%perUnit) * powersOfTen[MaxDecimals-digits], digits}
}

// scaled returns m × part / whole, rounded half up, or 0 if whole is. The result must fit a minor.
func (m minor) scaled(part, whole minor) minor {
	if whole == 0 {
		return 0
	}
	high, low := bits.Mul64(uint64(m), uint64(part))
	quotient, remainder := bits.Div64(high, low, uint64(whole))
	if remainder >= uint64(whole)-remainder {
		quotient++
	}
	return minor(quotient)
}

// scaledDown is like scaled, but rounds down. whole must be above zero.
func (m minor) scaledDown(part, whole minor) minor {
	high, low := bits.Mul64(uint64(m), uint64(part))
	quotient, _ := bits.Div64(high, low, uint64(whole))
	return minor(quotient)
}

// AppendText writes the currency's digits, and more where a unit price needs them.
func (a Amount) AppendText(b []byte) ([]byte, error) {
	if a.negative() {
		b, a = append(b, '-'), a.Negated()
	}
	b = strconv.AppendInt(b, a.units, 10)
	for shown, rest := 0, a.micros; shown < a.digits || rest != 0; shown++ {
		if shown == 0 {
			b = append(b, '.')
		}
		power := powersOfTen[MaxDecimals-1-shown]
		b, rest = append(b, byte('0'+rest/power)), rest%power
	}
	return b, nil
}

// UnmarshalText reads a stored amount, keeping the decimals as written. It asks
// no currency table, so an order outlives its currency's retirement.
func (a *Amount) UnmarshalText(text []byte) error {
	unsigned, negative := strings.CutPrefix(string(text), "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	units, wholeErr := strconv.ParseUint(whole, 10, 63)
	decimals, fractionErr := strconv.ParseUint("0"+fraction, 10, 63)
	if wholeErr != nil || fractionErr != nil || len(fraction) > MaxDecimals {
		return fmt.Errorf("%q is not an amount", text)
	}
	*a = Amount{int64(units), int64(decimals) * powersOfTen[MaxDecimals-len(fraction)], len(fraction)}
	if negative {
		*a = a.Negated()
	}
	return nil
}

func (a Amount) String() string {
	text, _ := a.AppendText(make([]byte, 0, 24))
	return string(text)
}
