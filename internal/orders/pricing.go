package orders

import (
	"slices"
	"strconv"

	"onceward/internal/fault"
)

// A StatedTotal is one that a caller sent, to be checked against the computed one.
type StatedTotal struct {
	Amount *Amount // Nil if it has too many decimals to equal any total.
	Shown  string  // As it was sent, in quotes.
}

// StatedTotals are nil where none was sent.
type StatedTotals struct {
	Subtotal, Total *StatedTotal
	Items           map[int]*StatedTotal // By the item's index.
}

// A pricer works out an order's totals, and collects what is wrong with its amounts.
type pricer struct {
	fault.Faults
	// sumUnknown keeps one wrong amount from also being reported as a wrong total.
	sumUnknown bool
	// pointers says where items stand in the request, by index, if that is not under /items.
	pointers map[int]string
}

// failSum notes a fault that makes the order's sums meaningless.
func (p *pricer) failSum(pointer, format string, values ...any) {
	p.Add(pointer, format, values...)
	p.sumUnknown = true
}

func (p *pricer) itemPointer(index int) string {
	if pointer, ok := p.pointers[index]; ok {
		return pointer
	}
	return "/items/" + strconv.Itoa(index)
}

// price works out c's totals in a currency of so many digits. It writes to
// nothing that c shares with an earlier revision. With calculateTax, any tax in c is only a check.
func (p *pricer) price(c *Contents, digits int, stated StatedTotals) {
	sent := *c
	if c.CalculateTax != "" {
		c.clearTaxes()
	} else {
		c.Items = slices.Clone(c.Items)
	}
	c.Subtotal, c.Total = Amount{digits: digits}, Amount{digits: digits}
	partial := p.sumUnknown
	for i := range c.Items {
		// In a request that was read only in part, a line with no quantity could not be read.
		if item := &c.Items[i]; (item.Quantity > 0 || !partial) && p.priceItem(c, i, stated.Items[i]) {
			c.Subtotal = c.Subtotal.Plus(item.Total)
		}
	}
	c.Shipping = p.inCurrency(c, "/shipping", c.Shipping)
	for _, kind := range amountKinds {
		amount := kind.ofOrder(c)
		*amount = p.coverLines(c, kind, p.inCurrency(c, "/"+kind.name, *amount))
	}
	if c.CalculateTax != "" && !p.sumUnknown && !c.Subtotal.pastTotalLimit() {
		p.calculateTax(c, &sent)
	}
	c.Total = c.Subtotal.Plus(orZero(c.Shipping)).Plus(orZero(c.Tax)).Minus(orZero(c.Discount))

	switch {
	case c.Subtotal.pastTotalLimit():
		p.failLimit("/items", "The sum of the items", c.Subtotal)
	case p.sumUnknown:
	case c.Total.pastTotalLimit():
		p.failLimit("/total", "The total", c.Total)
	default:
		p.compare("", "subtotal", stated.Subtotal, c.Subtotal)
		p.compare("", "total", stated.Total, c.Total)
	}
}

// priceItem reports whether the item could be priced.
func (p *pricer) priceItem(c *Contents, index int, stated *StatedTotal) bool {
	item := &c.Items[index]
	item.UnitPrice = item.UnitPrice.In(c.Digits())
	item.Total = item.UnitPrice.times(item.Quantity).rounded()
	if item.Total.pastTotalLimit() {
		p.failLimit(p.itemPointer(index), "The quantity times the unitPrice", item.Total)
		return false
	}
	if stated != nil {
		p.compare(p.itemPointer(index), "total", stated, item.Total)
	}
	for _, kind := range amountKinds {
		if amount := kind.ofItem(item); *amount != nil {
			*amount = p.inCurrency(c, p.itemPointer(index)+"/"+kind.name, *amount)
		}
	}
	if orZero(item.Discount).exceeds(item.Total) {
		p.failSum(p.itemPointer(index)+"/discount", "Must be at most the line's total, %s.", item.Total)
	} else if orZero(item.IncludedTax).exceeds(item.discounted()) {
		p.failSum(p.itemPointer(index)+"/includedTax", `Must be at most the line's total less its discount, %s. Tax that is added to the price goes in "tax".`, item.discounted())
	}
	return true
}

func (item *Item) discounted() Amount { return item.Total.Minus(orZero(item.Discount)) }

// inCurrency returns a copy of an optional amount, with the digits of c's currency.
func (p *pricer) inCurrency(c *Contents, pointer string, optional *Amount) *Amount {
	if optional == nil {
		return nil
	}
	a := optional.In(c.Digits())
	if !a.equals(a.rounded()) {
		p.failSum(pointer, "%s is finer than %s, which has %d decimals; round it.", a, c.Currency, c.Digits())
	}
	return &a
}

func (p *pricer) compare(parent, name string, stated *StatedTotal, computed Amount) {
	if stated != nil && !sameAmount(stated.Amount, &computed) {
		p.Add(parent+"/"+name, "The %[1]s sent is %[2]s, but the computed one is %[3]q. Mend the amounts, or leave %[1]s out.", name, stated.Shown, computed)
	}
}

func (p *pricer) failLimit(pointer, what string, a Amount) {
	p.failSum(pointer, "%s is %s; it must be below 10^%d. Lower it, or split the order.", what, a, TotalDigits)
}
