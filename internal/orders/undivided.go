package orders

import "slices"

// Storage formats 2 and 3 kept a refund without its byRate, and divided it anew for each revision.
// These are the rules by which they did. Months have been closed on them, so they never change.

func (r Return) isUndivided() bool { return r.Refund != nil && r.ByRate == nil }

// divideFormerRefunds gives each undivided refund the byRate that it has under these rules.
func (o *Order) divideFormerRefunds() {
	if !slices.ContainsFunc(o.Returns, Return.isUndivided) {
		return
	}
	b := newFormerBook(keptBook(o))
	o.Returns = slices.Clone(o.Returns)
	for i := range o.Returns {
		if r := &o.Returns[i]; r.isUndivided() {
			before := b.tally()
			b.refund(r)
			r.ByRate = before.partsAbove(b.tally(), b.digits)
		}
	}
}

// takeFormerRefunds takes the undivided refunds off a book's lines.
func takeFormerRefunds(kept *book, returns []Return) {
	b := newFormerBook(kept)
	for i := range returns {
		if returns[i].isUndivided() {
			b.refund(&returns[i])
		}
	}
}

type formerBook struct {
	*book
	cancelled minor // The gross that a cancellation removed, and that no refund has claimed.
}

func newFormerBook(kept *book) *formerBook {
	return &formerBook{kept, sum(kept.lines, func(l *saleLine) minor { return l.agreed - l.gross })}
}

// refund takes from the return's own lines, then from its rate, then from what was cancelled, and last from all that is left.
func (b *formerBook) refund(r *Return) {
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
func (b *formerBook) take(refund minor, available func(*saleLine) minor) (left minor) {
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
