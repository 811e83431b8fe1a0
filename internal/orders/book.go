package orders

import (
	"cmp"
	"slices"
)

// This file works out what an order keeps at each rate, before any refund. docs/ledger.md has the rules in words.

// A saleLine is an item or the shipping, with what it still earns.
type saleLine struct {
	item       *Item // Nil for the shipping.
	rate       Rate
	gross, tax minor

	discounted, ownTax minor // An item's total less its discount, and its shares of tax.
	base               minor // What tax is worked out on: the price, less every discount.
	agreed, agreedTax  minor // The gross and the tax before any cancellation or refund.
}

func grossOf(l *saleLine) minor      { return l.gross }
func taxOf(l *saleLine) minor        { return l.tax }
func baseOf(l *saleLine) minor       { return l.base }
func discountedOf(l *saleLine) minor { return l.discounted }
func ownTaxOf(l *saleLine) minor     { return l.ownTax }

// A book is an order's items and shipping, each with its gross and its tax. Sales and refunds are worked out on it.
type book struct {
	contents *Contents
	digits   int
	items    []saleLine
	shipping saleLine
	// lines holds the items and the shipping, grouped by rate, and within a rate in the order's order.
	// An amount that is spread in that order moves at most one minor unit between rates by rounding.
	lines []*saleLine
}

// agreedBook divides an order's tax and discount among its lines. The contents must have been priced.
func agreedBook(c *Contents) *book {
	b := newBook(c)
	b.placeTax(addedTaxKind)
	b.placeTax(includedTaxKind)
	b.placeDiscount()
	for _, l := range b.lines {
		l.agreed, l.agreedTax = l.gross, l.tax
	}
	return b
}

// keptBook is like agreedBook, without what a cancellation has removed.
func keptBook(o *Order) *book {
	b := agreedBook(&o.Contents)
	if o.Status == Cancelled {
		b.keepShipped(o)
	}
	return b
}

func newBook(c *Contents) *book {
	b := &book{contents: c, digits: c.Digits(), items: make([]saleLine, len(c.Items)), lines: make([]*saleLine, 0, len(c.Items)+1)}
	for i := range c.Items {
		item := &c.Items[i]
		discounted, added := b.minor(new(item.discounted())), b.minor(item.Tax)
		tax := added + b.minor(item.IncludedTax)
		b.items[i] = saleLine{item: item, rate: item.TaxRate, gross: discounted + added, tax: tax, discounted: discounted, ownTax: tax, base: discounted}
		b.lines = append(b.lines, &b.items[i])
	}
	b.shipping = saleLine{rate: c.ShippingTaxRate, gross: b.minor(c.Shipping), base: b.minor(c.Shipping)}
	b.lines = append(b.lines, &b.shipping)

	firstSeen := map[Rate]int{}
	for i, l := range slices.Backward(b.lines) {
		firstSeen[l.rate] = i
	}
	if len(firstSeen) > 1 {
		slices.SortStableFunc(b.lines, func(x, y *saleLine) int { return cmp.Compare(firstSeen[x.rate], firstSeen[y.rate]) })
	}
	return b
}

func (b *book) minor(a *Amount) minor { return orZero(a).minor(b.digits) }

// placeTax gives lines the part of the order's tax, or included tax, that belongs to none.
func (b *book) placeTax(kind amountKind) {
	rest, isAdded := kind.rest(b.contents), kind.name == addedTaxKind.name
	if rest.negative() { // The lines were rounded one by one, so they give the excess back.
		shareOf := func(l *saleLine) minor {
			if l.item == nil {
				return 0
			}
			return b.minor(*kind.ofItem(l.item))
		}
		spread(b.minor(new(rest.Negated())), b.lines, shareOf, func(l *saleLine, part minor) {
			l.tax -= part
			if isAdded {
				l.gross -= part
			}
		})
		return
	}

	add := func(l *saleLine, part minor) {
		l.tax += part
		if isAdded {
			l.gross += part
		}
	}
	switch {
	case orZero(b.contents.Shipping).positive() && (b.itemsStateTax() || sum(b.lines, discountedOf) == 0):
		add(&b.shipping, b.minor(&rest))
	case sum(b.lines, ownTaxOf) > 0:
		spread(b.minor(&rest), b.lines, ownTaxOf, add)
	default:
		spread(b.minor(&rest), b.lines, discountedOf, add)
	}
}

// itemsStateTax reports whether the items account for their own tax, so that any more is for shipping.
func (b *book) itemsStateTax() bool {
	return slices.ContainsFunc(b.items, func(l saleLine) bool {
		return l.item.Tax != nil || l.item.IncludedTax != nil || !l.rate.IsZero()
	})
}

// placeDiscount takes the discount that belongs to no line off the items, and what exceeds them off all that is left.
func (b *book) placeDiscount() {
	rest := discountKind.rest(b.contents)
	if rest.negative() {
		spread(b.minor(new(rest.Negated())), b.lines, discountedOf, func(l *saleLine, part minor) { l.gross, l.base = l.gross+part, l.base+part })
		return
	}
	onItems := min(b.minor(&rest), sum(b.lines, discountedOf))
	spread(onItems, b.lines, discountedOf, func(l *saleLine, part minor) { l.gross, l.base = l.gross-part, l.base-part })

	excess := min(b.minor(&rest)-onItems, sum(b.lines, grossOf)) // A draft's discount can exceed everything.
	spread(excess, b.lines, grossOf, func(l *saleLine, part minor) { l.gross -= part })
	b.shipping.base -= min(excess, b.shipping.base)
}

// keepShipped leaves a cancelled order the shipped units' part of each item, and its shipping if anything was shipped.
func (b *book) keepShipped(o *Order) {
	for i, shipped := range o.inShipments() {
		l := &b.items[i]
		l.gross, l.tax = l.partOf(l.agreed, shipped), l.partOf(l.agreedTax, shipped)
	}
	if len(o.Shipments) == 0 {
		b.shipping.gross, b.shipping.tax = 0, 0
	}
}

// valueOf returns what some units of a line were sold for.
func (b *book) valueOf(line Line) minor {
	l := &b.items[line.Number-1]
	return l.partOf(l.agreed, line.Quantity)
}

// tally adds the lines up by rate.
func (b *book) tally() tally {
	t := tally{}
	for _, lines := range byRate(b.lines) {
		t[lines[0].rate] = taxed{sum(lines, grossOf), sum(lines, taxOf)}
	}
	return t
}

func (l *saleLine) partOf(amount minor, units int64) minor {
	return amount.scaled(minor(units), minor(l.item.Quantity))
}

// byRate splits a book's lines into one slice for each rate.
func byRate(lines []*saleLine) (groups [][]*saleLine) {
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || lines[i].rate != lines[start].rate {
			groups, start = append(groups, lines[start:i]), i
		}
	}
	return groups
}
