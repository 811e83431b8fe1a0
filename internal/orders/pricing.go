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
		if r.priceItem(i, &c.Items[i], c.Currency, digits) {
			c.Subtotal = c.Subtotal.plus(c.Items[i].Total)
		} else {
			r.sumUnknown = true
		}
	}
	c.Shipping = r.inCurrency("/shipping", c.Shipping, c.Currency, digits)
	c.Tax = r.coverLines("tax", r.inCurrency("/tax", c.Tax, c.Currency, digits), c.Items, lineTax, digits)
	c.IncludedTax = r.inCurrency("/includedTax", c.IncludedTax, c.Currency, digits)
	c.Discount = r.coverLines("discount", r.inCurrency("/discount", c.Discount, c.Currency, digits), c.Items, lineDiscount, digits)
	c.Total = c.Subtotal.plus(orZero(c.Shipping)).plus(orZero(c.Tax)).minus(orZero(c.Discount))

	if c.Subtotal.pastTotalLimit() {
		r.faultAt("/items", pastLimit("The sum of the items", c.Subtotal))
		return
	}
	if r.sumUnknown {
		return
	}
	r.compare("subtotal", r.statedSubtotal, c.Subtotal)
	if c.Total.pastTotalLimit() {
		r.faultAt("/total", pastLimit("The total", c.Total))
	} else {
		r.compare("total", r.statedTotal, c.Total)
	}
}

// priceItem reports whether the item could be priced.
func (r *reader) priceItem(index int, item *Item, code string, digits int) bool {
	if item.Quantity == 0 {
		return false
	}
	item.UnitPrice = item.UnitPrice.in(digits)
	item.Total = item.UnitPrice.times(item.Quantity).rounded()
	if item.Total.pastTotalLimit() {
		r.faultAt(fmt.Sprintf("/items/%d", index), pastLimit("The quantity times the unitPrice", item.Total))
		return false
	}
	r.compare("total", r.statedItemTotals[index], item.Total)
	if item.Tax != nil {
		item.Tax = r.inCurrency(fmt.Sprintf("/items/%d/tax", index), item.Tax, code, digits)
	}
	if item.Discount != nil {
		pointer := fmt.Sprintf("/items/%d/discount", index)
		item.Discount = r.inCurrency(pointer, item.Discount, code, digits)
		if item.Discount.exceeds(item.Total) {
			r.faultAt(pointer, fmt.Sprintf("Must be at most the line's total, %s.", item.Total))
			r.sumUnknown = true
		}
	}
	return true
}

// inCurrency returns a copy of an optional amount, with the currency's digits.
func (r *reader) inCurrency(pointer string, optional *Amount, code string, digits int) *Amount {
	if optional == nil {
		return nil
	}
	a := optional.in(digits)
	if !a.equals(a.rounded()) {
		r.faultAt(pointer, fmt.Sprintf("%s is finer than %s, which has %d decimals; round it.", a, code, digits))
		r.sumUnknown = true
	}
	return &a
}

func (r *reader) compare(name string, stated jsondoc.Value, computed Amount) {
	if stated.Kind() == jsondoc.Absent {
		return
	}
	if a, err := amountOf(stated, totalDigits); err != nil || !a.equals(computed) {
		r.fault(stated, fmt.Sprintf("The %[1]s sent is %[2]s, but the computed one is %[3]q. Mend the amounts, or leave %[1]s out.",
			name, jsondoc.Quote(stated.Text()), computed))
	}
}

func pastLimit(what string, a Amount) string {
	return fmt.Sprintf("%s is %s; it must be below 10^%d. Lower it, or split the order.", what, a, totalDigits)
}
