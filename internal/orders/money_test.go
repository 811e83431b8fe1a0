package orders_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"onceward/internal/testkit"
)

func TestAmountsAsTheyAreWritten(t *testing.T) {
	for _, c := range []struct{ currency, quantity, price, want string }{
		{"GBP", "3", "0.1", "0.10 0.30"},
		{"GBP", "1", `"1.005"`, "1.005 1.01"},
		{"GBP", "1", `"1.004999"`, "1.004999 1.00"},
		{"GBP", "1", `"0.001000000"`, "0.001 0.00"},
		{"GBP", "2", "25e-1", "2.50 5.00"},
		{"GBP", "1", "-0.0", "0.00 0.00"},
		{"JPY", "3", `"0500.00"`, "500 1500"},
		{"JPY", "1", "0.5", "0.5 1"},
		{"KWD", "5", "0.25", "0.250 1.250"},
	} {
		order, err := create(`{"currency":"` + c.currency + `",` + items(1, line(c.quantity, c.price)) + `}`)
		testkit.Must(t, err)
		testkit.Equal(t, "unit price and total", fmt.Sprint(order.Items[0].UnitPrice, order.Total), c.want)
	}
}

func drawAmount(t *rapid.T, decimals int) (string, *big.Rat) {
	text := rapid.StringMatching(fmt.Sprintf(`[0-9]{1,12}\.[0-9]{%d}0`, decimals)).Draw(t, "amount")
	value, _ := new(big.Rat).SetString(text)
	return `"` + text + `"`, value
}

// FloatString rounds halves away from zero, which is half up for what is not negative.
func TestTotalsAgreeWithExactFractions(t *testing.T) {
	digitsOf := map[string]int{"JPY": 0, "GBP": 2, "KWD": 3, "CLF": 4}
	limit := big.NewRat(1e15, 1)
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.SampledFrom([]string{"JPY", "GBP", "KWD", "CLF"}).Draw(t, "currency")
		digits, subtotal := digitsOf[code], new(big.Rat)
		var lines, lineTotals []string
		for range rapid.IntRange(0, 6).Draw(t, "lines") {
			quantity := rapid.Int64Range(1, 1e6).Draw(t, "quantity")
			price, value := drawAmount(t, 6)
			rounded := value.Mul(value, big.NewRat(quantity, 1)).FloatString(digits)
			value.SetString(rounded)
			subtotal.Add(subtotal, value)
			lines, lineTotals = append(lines, line(fmt.Sprint(quantity), price)), append(lineTotals, rounded)
		}
		shipping, plus := drawAmount(t, digits)
		tax, plusMore := drawAmount(t, digits)
		discount, minus := drawAmount(t, digits)
		total := new(big.Rat).Add(subtotal, plus)
		total.Add(total, plusMore).Sub(total, minus)

		order, err := create(fmt.Sprintf(`{"currency":%q,"items":[%s],"shipping":%s,"tax":%s,"discount":%s}`, code, strings.Join(lines, ","), shipping, tax, discount))
		if tooLarge := subtotal.Cmp(limit) >= 0 || total.Cmp(limit) >= 0; tooLarge != (err != nil) {
			t.Fatalf("too large is %v, but the error is %v", tooLarge, err)
		} else if tooLarge {
			return
		}
		for i, want := range lineTotals {
			if got := order.Items[i].Total.String(); got != want {
				t.Fatalf("line %d is %s, want %s", i, got, want)
			}
		}
		if got, want := fmt.Sprint(order.Subtotal, order.Total), subtotal.FloatString(digits)+" "+total.FloatString(digits); got != want {
			t.Fatalf("subtotal and total are %s, want %s", got, want)
		}
	})
}
