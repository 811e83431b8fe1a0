package orders

import (
	"cmp"
	"slices"
)

// A Sale is what an order has earned at one tax rate.
type Sale struct {
	Rate       Rate
	Gross, Tax Amount // The tax is part of the gross.
}

// Sales returns what the order has earned so far, by rate. It depends on this
// revision alone. docs/ledger.md has the rules in words.
func (o *Order) Sales() []Sale {
	if o.Status == Draft || o.Status == Cancelled && len(o.Shipments) == 0 {
		return nil
	}
	b := newBook(o)
	b.placeTax(taxShare)
	b.placeTax(includedShare)
	b.placeDiscount()
	for _, l := range b.lines {
		l.agreed, l.agreedTax = l.gross, l.tax
	}
	if o.Status == Cancelled {
		b.keepShipped()
	}
	for i := range o.Returns {
		b.refund(&o.Returns[i])
	}

	var sales []Sale
	for _, lines := range byRate(b.lines) {
		sales = append(sales, Sale{lines[0].rate, sum(lines, grossOf).amount(b.digits), sum(lines, taxOf).amount(b.digits)})
	}
	slices.SortFunc(sales, func(a, b Sale) int { return a.Rate.Compare(b.Rate) })
	return sales
}

// A saleLine is an item or the shipping, with what it still earns.
type saleLine struct {
	item       *Item // Nil for the shipping.
	rate       Rate
	gross, tax minor

	discounted, ownTax minor // An item's total less its discount, and its shares of tax.
	agreed, agreedTax  minor // The gross and the tax before any cancellation or refund.
}

func grossOf(l *saleLine) minor      { return l.gross }
func taxOf(l *saleLine) minor        { return l.tax }
func discountedOf(l *saleLine) minor { return l.discounted }
func ownTaxOf(l *saleLine) minor     { return l.ownTax }

// A book is the state in which an order's sales are worked out.
type book struct {
	order    *Order
	digits   int
	items    []saleLine
	shipping saleLine
	// lines are all of them, with those of one rate together and the first item first.
	// Rounding then moves at most one minor unit between rates.
	lines     []*saleLine
	cancelled minor // The gross that a cancellation removed, and that no refund has claimed.
}

func newBook(o *Order) *book {
	b := &book{order: o, digits: o.Digits(), items: make([]saleLine, len(o.Items)), lines: make([]*saleLine, 0, len(o.Items)+1)}
	for i := range o.Items {
		item := &o.Items[i]
		discounted, added := b.minor(new(item.discounted())), b.minor(item.Tax)
		tax := added + b.minor(item.IncludedTax)
		b.items[i] = saleLine{item: item, rate: item.TaxRate, gross: discounted + added, tax: tax, discounted: discounted, ownTax: tax}
		b.lines = append(b.lines, &b.items[i])
	}
	b.shipping = saleLine{rate: o.ShippingTaxRate, gross: b.minor(o.Shipping)}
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
func (b *book) placeTax(s share) {
	rest, isAdded := s.rest(&b.order.Contents), s.name == taxShare.name
	if rest.negative() { // The lines were rounded one by one, so they give the excess back.
		shareOf := func(l *saleLine) minor {
			if l.item == nil {
				return 0
			}
			return b.minor(*s.ofItem(l.item))
		}
		spread(b.minor(new(rest.Negated())), b.lines, shareOf, func(l *saleLine, part minor) {
			if l.tax -= part; isAdded {
				l.gross -= part
			}
		})
		return
	}

	add := func(l *saleLine, part minor) {
		if l.tax += part; isAdded {
			l.gross += part
		}
	}
	switch {
	case orZero(b.order.Shipping).positive() && (b.itemsStateTax() || sum(b.lines, discountedOf) == 0):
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
	rest := discountShare.rest(&b.order.Contents)
	if rest.negative() {
		spread(b.minor(new(rest.Negated())), b.lines, discountedOf, func(l *saleLine, part minor) { l.gross += part })
		return
	}
	lower := func(l *saleLine, part minor) { l.gross -= part }
	onItems := min(b.minor(&rest), sum(b.lines, discountedOf))
	spread(onItems, b.lines, discountedOf, lower)
	spread(b.minor(&rest)-onItems, b.lines, grossOf, lower)
}

// keepShipped leaves a cancelled order the shipped units' part of each item, and its shipping.
func (b *book) keepShipped() {
	for i, shipped := range b.order.inShipments() {
		l := &b.items[i]
		l.gross, l.tax = l.partOf(l.agreed, shipped), l.partOf(l.agreedTax, shipped)
		b.cancelled += l.agreed - l.gross
	}
}

func (l *saleLine) partOf(amount minor, units int64) minor {
	return amount.scaled(minor(units), minor(l.item.Quantity))
}

func (b *book) refund(r *Return) {
	left := b.minor(r.Refund)
	if left == 0 {
		return
	}
	returned := make(map[*saleLine]minor, len(r.Lines))
	for _, line := range r.Lines {
		l := &b.items[line.Number-1]
		returned[l] = min(l.gross, l.partOf(l.agreed, line.Quantity))
	}
	if len(returned) > 0 {
		left = b.take(left, func(l *saleLine) minor { return returned[l] })
	}
	if !r.TaxRate.IsZero() {
		left = b.take(left, func(l *saleLine) minor {
			if l.rate != r.TaxRate {
				return 0
			}
			return l.gross
		})
	}
	claimed := min(left, b.cancelled)
	b.cancelled -= claimed
	b.take(left-claimed, grossOf)

	// A discount can leave a line with tax and no gross, which no refund would reach.
	if sum(b.lines, grossOf) == 0 {
		for _, l := range b.lines {
			l.tax = 0
		}
	}
}

// take spreads a refund over the lines, up to the gross that each has available,
// and returns what is left of it. The tax goes with it, rounded once for each rate.
func (b *book) take(refund minor, available func(*saleLine) minor) (left minor) {
	taken := min(refund, sum(b.lines, available))
	if taken == 0 {
		return refund
	}
	availableTax := func(l *saleLine) minor { return l.tax.scaled(available(l), l.gross) }
	grossAt := func(lines []*saleLine) minor { return sum(lines, available) }
	spread(taken, byRate(b.lines), grossAt, func(lines []*saleLine, gross minor) {
		tax := sum(lines, availableTax).scaled(gross, grossAt(lines))
		spread(tax, lines, availableTax, func(l *saleLine, part minor) { l.tax -= part })
		spread(gross, lines, available, func(l *saleLine, part minor) { l.gross -= part })
	})
	return refund - taken
}

// byRate cuts a book's lines into those of each rate.
func byRate(lines []*saleLine) (groups [][]*saleLine) {
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || lines[i].rate != lines[start].rate {
			groups, start = append(groups, lines[start:i]), i
		}
	}
	return groups
}
