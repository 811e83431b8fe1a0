package orders

import (
	"fmt"
	"slices"

	"github.com/bojanz/currency"

	"onceward/internal/jsondoc"
)

func currencyDigits(code string) int {
	digits, _ := currency.GetDigits(code)
	return int(digits)
}

// price works out c's totals in a currency of so many digits, and compares them
// with any that the caller stated. It writes to nothing that c shares with an
// earlier revision.
func (r *reader) price(c *Contents, digits int) {
	c.Items = slices.Clone(c.Items)
	c.Subtotal = Amount{digits: digits}
	for i := range c.Items {
		if r.priceItem(i, &c.Items[i], digits) {
			c.Subtotal = c.Subtotal.plus(c.Items[i].Total)
		} else {
			r.sumUnknown = true
		}
	}
	shipping := r.charge("/shipping", &c.Shipping, c.Currency, digits)
	tax := r.charge("/tax", &c.Tax, c.Currency, digits)
	discount := r.charge("/discount", &c.Discount, c.Currency, digits)
	c.Total = c.Subtotal.plus(shipping).plus(tax).plus(discount.negated())

	switch {
	case c.Subtotal.pastTotalLimit():
		r.faultAt("/items", pastLimit("The sum of the items", c.Subtotal))
	case r.sumUnknown:
	case c.Total.pastTotalLimit():
		r.faultAt("/total", pastLimit("The total", c.Total))
	default:
		r.compare(r.statedTotal, c.Total)
	}
}

func (r *reader) priceItem(index int, item *Item, digits int) bool {
	if item.Quantity == 0 {
		return false
	}
	item.UnitPrice = item.UnitPrice.in(digits)
	item.Total = item.UnitPrice.times(item.Quantity).rounded()
	if item.Total.pastTotalLimit() {
		r.faultAt(fmt.Sprintf("/items/%d", index), pastLimit("The quantity times the unitPrice", item.Total))
		return false
	}
	r.compare(r.statedItemTotals[index], item.Total)
	return true
}

// charge puts an optional amount into the currency's digits and returns it, or zero.
func (r *reader) charge(pointer string, field **Amount, code string, digits int) Amount {
	if *field == nil {
		return Amount{}
	}
	a := (*field).in(digits)
	if !a.equals(a.rounded()) {
		r.faultAt(pointer, fmt.Sprintf("%s is finer than %s, which has %d decimals; round it.", a, code, digits))
		r.sumUnknown = true
	}
	*field = &a
	return a
}

func (r *reader) compare(stated jsondoc.Value, computed Amount) {
	if stated.Kind() == jsondoc.Absent {
		return
	}
	if a, err := amountOf(stated, totalDigits); err != nil || !a.equals(computed) {
		r.fault(stated, fmt.Sprintf("The total sent is %s, but the computed one is %q. Mend the amounts, or leave total out.",
			jsondoc.Quote(stated.Text()), computed))
	}
}

func pastLimit(what string, a Amount) string {
	return fmt.Sprintf("%s is %s; it must be below 10^%d. Lower it, or split the order.", what, a, totalDigits)
}
