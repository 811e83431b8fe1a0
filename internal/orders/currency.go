package orders

import (
	"sync"

	"github.com/bojanz/currency"
	cldr "golang.org/x/text/currency"
)

// retiredDigits has the decimals of each currency that once was legal tender, and is no longer.
var retiredDigits = sync.OnceValue(func() map[string]int {
	digits := map[string]int{}
	for tender := cldr.Query(cldr.Historical); tender.Next(); {
		if code := tender.Unit().String(); !currency.IsValid(code) {
			digits[code], _ = cldr.Standard.Rounding(tender.Unit())
		}
	}
	return digits
})

// IsCurrency reports whether code is, or once was, a currency's ISO 4217 code.
func IsCurrency(code string) bool {
	_, _, known := lookUpCurrency(code)
	return known
}

func lookUpCurrency(code string) (digits int, retired, known bool) {
	if digits, current := currency.GetDigits(code); current {
		return int(digits), false, true
	}
	digits, retired = retiredDigits()[code]
	return digits, retired, retired
}
