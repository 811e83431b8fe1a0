package input

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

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

func amountOf(v jsondoc.Value, wholeDigits int) (orders.Amount, error) {
	switch v.Kind() {
	case jsondoc.Number:
		return amountOfNumber(v.Text(), wholeDigits)
	case jsondoc.String:
		return amountOfText(v.Text(), wholeDigits)
	default:
		return orders.Amount{}, errNotDecimal
	}
}

// amountOfText reads a plain decimal, after an optional minus. It must be exact.
func amountOfText(text string, wholeDigits int) (orders.Amount, error) {
	if !isPlainDecimal(strings.TrimPrefix(text, "-")) {
		return orders.Amount{}, errNotDecimal
	}
	d, _ := jsondoc.ParseDecimal(text)
	if d.Exponent < -orders.MaxDecimals {
		return orders.Amount{}, errTooFine
	}
	return amountOfDecimal(d, wholeDigits)
}

// amountOfNumber reads a JSON number. Floating-point arithmetic leaves noise such
// as 19.989999999999998, so a number within a billionth of an amount is that amount.
func amountOfNumber(number string, wholeDigits int) (orders.Amount, error) {
	d, ok := jsondoc.ParseDecimal(number)
	if d.Exponent < -orders.MaxDecimals {
		if double, _ := strconv.ParseFloat(number, 64); double == 0 {
			return orders.Amount{}, errTooFine // No float64 is this small, so the number is not a rounding error.
		}
	}
	if !ok {
		return orders.Amount{}, errTooLarge
	}
	return amountOfDecimal(d, wholeDigits)
}

func amountOfDecimal(d jsondoc.Decimal, wholeDigits int) (orders.Amount, error) {
	if int64(len(d.Digits))+d.Exponent > int64(wholeDigits) {
		return orders.Amount{}, errTooLarge
	}
	micros := d.DigitsAt(-1, -orders.MaxDecimals)
	billionths, hasMore := d.DigitsAt(-7, -9), d.Exponent < -9
	if billionths == 999 {
		micros++
	} else if billionths > 1 || billionths == 1 && hasMore {
		return orders.Amount{}, errTooFine
	}
	a := orders.NewAmount(d.DigitsAt(wholeDigits-1, 0), micros)
	if limit := orders.NewAmount(int64(math.Pow10(wholeDigits)), 0); a.Minus(limit).Sign() >= 0 {
		return orders.Amount{}, errTooLarge
	}
	if d.Negative {
		return a.Negated(), nil
	}
	return a, nil
}

const amountRule = `Write an amount as digits with at most one point, such as "2.55": no comma, space or currency sign.`

// amount reads an amount that is not negative. It returns nil if v is blank or wrong.
func (r *reader) amount(v jsondoc.Value) *orders.Amount {
	return r.unsigned(v, "To take money off an order, use discount.")
}

// unsigned is like amount, with the advice for a negative one.
func (r *reader) unsigned(v jsondoc.Value, ifNegative string) *orders.Amount {
	if blank(v) {
		return nil
	}
	switch a, err := amountOf(v, orders.InputDigits); {
	case errors.Is(err, errNotDecimal):
		r.fault(v, amountRule)
	case errors.Is(err, errTooFine):
		r.fault(v, "Has more than %d decimals; round it.", orders.MaxDecimals)
	case a.Sign() < 0 || v.Kind() == jsondoc.String && v.Text()[0] == '-':
		r.fault(v, "Must not be negative. %s", ifNegative)
	case errors.Is(err, errTooLarge):
		r.fault(v, "Must be from 0 to below 10^%d.", orders.InputDigits)
	default:
		return new(a)
	}
	return nil
}

// stated reads a total that was sent as a check.
func (r *reader) stated(v jsondoc.Value) *orders.StatedTotal {
	if blank(v) {
		return nil
	}
	switch a, err := amountOf(v, orders.TotalDigits); {
	case errors.Is(err, errNotDecimal):
		r.fault(v, amountRule)
	case errors.Is(err, errTooLarge):
		r.fault(v, "Must be below 10^%d.", orders.TotalDigits)
	case errors.Is(err, errTooFine):
		return &orders.StatedTotal{Shown: jsondoc.Quote(v.Text())}
	default:
		return &orders.StatedTotal{Amount: &a, Shown: jsondoc.Quote(v.Text())}
	}
	return nil
}

// rate reads 19, "7.70" or "19%".
func (r *reader) rate(v jsondoc.Value) orders.Rate {
	if blank(v) {
		return orders.Rate{}
	}
	const percentDigits = 3
	percent, err := amountOf(v, percentDigits)
	if v.Kind() == jsondoc.String {
		percent, err = amountOfText(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(v.Text()), "%")), percentDigits)
	}
	rate, ok := orders.NewRate(percent)
	if err != nil || !ok {
		r.fault(v, `Must be a percentage from 0 to 100 with up to %d decimals after a point, such as 19, "7.7" or "19%%".`, orders.RateDecimals)
		return orders.Rate{}
	}
	return rate
}
