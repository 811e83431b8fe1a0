package orders

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"onceward/internal/jsondoc"
)

const (
	maxDecimals   = 6
	microsPerUnit = 1_000_000

	inputDigits = 12 // An input amount is below 10^12,
	totalDigits = 15 // and a total below 10^15.
	inputLimit  = 1_000_000_000_000
	totalLimit  = 1_000_000_000_000_000
)

var powersOfTen = [maxDecimals + 1]int64{1, 10, 100, 1_000, 10_000, 100_000, 1_000_000}

// An Amount is an exact decimal in a currency's main unit. It has two parts
// because a total in a currency of four digits does not fit one int64; within
// the limits on prices, quantities and lines, neither part can overflow.
type Amount struct {
	units  int64 // Rounded down, so -0.25 is -1 and 750,000.
	micros int64 // From 0 to 999,999.
	digits int   // The currency's: the fewest decimals that are shown.
}

var (
	errNotDecimal = errors.New("not a decimal number")
	errTooLarge   = errors.New("too large")
	errTooFine    = errors.New("too many decimals")
)

// isPlainDecimal reports whether text is digits with at most one point.
func isPlainDecimal(text string) bool {
	digits := strings.Replace(text, ".", "", 1)
	return digits != "" && !strings.ContainsFunc(digits, func(c rune) bool { return c < '0' || c > '9' })
}

// parseAmount reads a plain decimal, after an optional minus. It must be exact.
func parseAmount(text string, wholeDigits int) (Amount, error) {
	if !isPlainDecimal(strings.TrimPrefix(text, "-")) {
		return Amount{}, errNotDecimal
	}
	d, _ := jsondoc.ParseDecimal(text)
	if d.Exponent < -maxDecimals {
		return Amount{}, errTooFine
	}
	return amountOfDecimal(d, wholeDigits)
}

// amountOfNumber reads a JSON number. Floating-point arithmetic leaves noise such
// as 19.989999999999998, so a number within a billionth of an amount is that amount.
func amountOfNumber(number string, wholeDigits int) (Amount, error) {
	d, ok := jsondoc.ParseDecimal(number)
	if d.Exponent < -maxDecimals {
		if double, _ := strconv.ParseFloat(number, 64); double == 0 {
			return Amount{}, errTooFine // No double is so small, so this is not noise.
		}
	}
	if !ok {
		return Amount{}, errTooLarge
	}
	return amountOfDecimal(d, wholeDigits)
}

func amountOfDecimal(d jsondoc.Decimal, wholeDigits int) (Amount, error) {
	if int64(len(d.Digits))+d.Exponent > int64(wholeDigits) {
		return Amount{}, errTooLarge
	}
	a := Amount{units: d.DigitsAt(wholeDigits-1, 0), micros: d.DigitsAt(-1, -maxDecimals)}
	billionths, hasMore := d.DigitsAt(-7, -9), d.Exponent < -9
	if billionths == 999 {
		a = a.plus(Amount{micros: 1})
	} else if billionths > 1 || billionths == 1 && hasMore {
		return Amount{}, errTooFine
	}
	if a.units >= int64(math.Pow10(wholeDigits)) {
		return Amount{}, errTooLarge
	}
	if d.Negative {
		return a.negated(), nil
	}
	return a, nil
}

// orZero returns an optional amount's value.
func orZero(a *Amount) Amount {
	if a == nil {
		return Amount{}
	}
	return *a
}

// minorUnit is a currency's smallest amount, such as a penny.
func minorUnit(digits int) Amount {
	return Amount{0, powersOfTen[maxDecimals-digits], digits}.carried()
}

func (a Amount) plus(b Amount) Amount {
	a.units += b.units
	a.micros += b.micros
	return a.carried()
}

func (a Amount) times(quantity int64) Amount {
	a.units *= quantity
	a.micros *= quantity
	return a.carried()
}

func (a Amount) negated() Amount {
	return Amount{-a.units - 1, microsPerUnit - a.micros, a.digits}.carried()
}

// rounded rounds half up to the currency's digits.
func (a Amount) rounded() Amount {
	step := powersOfTen[maxDecimals-a.digits]
	a.micros = (a.micros + step/2) / step * step
	return a.carried()
}

func (a Amount) carried() Amount {
	return Amount{a.units + a.micros/microsPerUnit, a.micros % microsPerUnit, a.digits}
}

func (a Amount) minus(b Amount) Amount { return a.plus(b.negated()) }
func (a Amount) exceeds(b Amount) bool { return b.minus(a).negative() }
func (a Amount) in(digits int) Amount  { return Amount{a.units, a.micros, digits} }
func (a Amount) equals(b Amount) bool  { return a.units == b.units && a.micros == b.micros }
func (a Amount) negative() bool        { return a.units < 0 }
func (a Amount) pastTotalLimit() bool  { return a.units >= totalLimit }

// AppendText writes the currency's digits, and more where a unit price needs them.
func (a Amount) AppendText(b []byte) ([]byte, error) {
	if a.negative() {
		b, a = append(b, '-'), a.negated()
	}
	b = strconv.AppendInt(b, a.units, 10)
	for shown, rest := 0, a.micros; shown < a.digits || rest != 0; shown++ {
		if shown == 0 {
			b = append(b, '.')
		}
		place := powersOfTen[maxDecimals-1-shown]
		b, rest = append(b, byte('0'+rest/place)), rest%place
	}
	return b, nil
}

// UnmarshalText reads a stored amount, keeping the decimals as written. It asks
// no currency table, so an order outlives its currency's retirement.
func (a *Amount) UnmarshalText(text []byte) error {
	written := string(text)
	parsed, err := parseAmount(written, totalDigits)
	if err != nil {
		return fmt.Errorf("amount %q: %w", written, err)
	}
	_, fraction, _ := strings.Cut(written, ".")
	*a = parsed.in(min(len(fraction), maxDecimals))
	return nil
}

func (a Amount) String() string {
	text, _ := a.AppendText(nil)
	return string(text)
}
