package orders

import (
	"fmt"
	"maps"
	"slices"

	"onceward/internal/fault"
)

// A refund is divided among the tax rates once, when it is recorded. docs/ledger.md has the rules in words.

// A Purpose says what a refund is for, beyond the lines that came back.
type Purpose string

// The purposes. A refund may also have none, or name a rate instead.
const (
	ForShipping Purpose = "shipping"
	ForOrder    Purpose = "order" // Goodwill, which lowers every rate alike.
)

// A division takes one refund off an order's sales, part by part.
type division struct {
	*book
	order  *Order
	refund *Return
	sales  tally // What is left so far.
	rest   minor // What the refund has yet to take.
}

// divide returns the byRate of a new refund, or asks what it is for.
func (o *Order) divide(refund *Return) ([]Sale, error) {
	b := keptBook(o)
	before := b.afterRefunds(o.Returns)
	d := division{b, o, refund, maps.Clone(before), b.minor(refund.Refund)}

	reachesTotal := o.countedRefunds().Plus(*refund.Refund).equals(o.Total)
	if reachesTotal || len(refund.Lines) > 0 && d.rest == before.gross() {
		return before.partsAbove(tally{}, b.digits), nil
	}
	d.takeOwnLines()
	if err := d.takeRest(); err != nil {
		return nil, err
	}
	return before.partsAbove(d.sales, b.digits), nil
}

// rounding is by how much a refund may exceed the value of its lines, and still be for them alone.
func (r *Return) rounding() minor { return minor(len(r.Lines)) }

// beyondLines returns what a return's byRate took for anything but its own lines.
func (b *book) beyondLines(r *Return) minor {
	taken, value := sum(r.ByRate, func(part Sale) minor { return b.minor(&part.Gross) }), sum(r.Lines, b.valueOf)
	if taken <= value+r.rounding() {
		return 0
	}
	return taken - value
}

func (d *division) takeOwnLines() {
	own := goods{}
	own.add(d.book, d.refund.Lines)
	if value := own.value(); d.rest > value && d.rest-value <= d.refund.rounding() {
		own.stretch(d.rest - value)
	}
	d.takeGoods(own)
}

// takeGoods spreads as much of the rest as the goods are worth, and as the sales allow.
func (d *division) takeGoods(from goods) {
	rates := from.rates()
	available := func(rate Rate) minor { return min(from[rate].gross, d.sales[rate].gross) }
	taken := min(d.rest, sum(rates, available))
	spread(taken, rates, available, func(rate Rate, gross minor) { d.sales.take(rate, taxed{gross, from[rate].taxOn(gross)}) })
	d.rest -= taken
}

func (d *division) takeRest() error {
	switch {
	case d.rest == 0:
		return nil
	case d.refund.For == ForShipping:
		return d.takeShipping()
	case !d.refund.TaxRate.IsZero():
		return d.takeNamedRate()
	case d.refund.For == ForOrder, d.rest <= d.refund.rounding():
		d.sales.takeEvenly(d.rest)
		return nil
	default:
		return d.takeUnassigned()
	}
}

func (d *division) takeShipping() error {
	shipping := &d.shipping
	left := shipping.agreed
	for i := range d.order.Returns {
		if earlier := &d.order.Returns[i]; earlier.For == ForShipping {
			left -= min(left, d.beyondLines(earlier))
		}
	}
	// A cancelled order with no other sales gives what it has.
	there := d.sales[shipping.rate].gross
	if d.sales.gross() > there {
		left = min(left, there)
	}
	if d.rest > left {
		return fault.Ask(RefundTooLarge, "/refund", `%s of this refund is for the shipping, but only %s of the shipping is left to refund. `+
			`Lower the refund, add the lines that came back, or record the difference as goodwill with "for": "order".`, d.shown(d.rest), d.shown(left))
	}
	gross := min(d.rest, there)
	d.sales.take(shipping.rate, taxed{gross, shipping.agreedTax.scaled(gross, shipping.agreed)})
	return nil
}

func (d *division) takeNamedRate() error {
	rate := d.refund.TaxRate
	if there := d.sales[rate].gross; d.rest > there {
		return fault.Ask(RefundTooLarge, "/refund", `%s of this refund is to be taken at %s%%, but only %s of the sales is left at that rate. `+
			`Lower the refund, record one for each rate, or send "for": "order" in place of taxRate.`, d.shown(d.rest), rate, d.shown(there))
	}
	d.sales.takeAt(rate, d.rest)
	return nil
}

// takeUnassigned places a rest that says nothing of itself, wherever there is only one way to.
func (d *division) takeUnassigned() error {
	unrefunded := d.unrefundedGoods()
	available := func(rate Rate) minor { return min(unrefunded[rate].gross, d.sales[rate].gross) }
	rates := slices.DeleteFunc(unrefunded.rates(), func(rate Rate) bool { return available(rate) == 0 })
	if worth := sum(rates, available); len(rates) > 1 && d.rest < worth {
		return d.ask(fmt.Sprintf("Goods worth %s have come back at several tax rates, and it does not cover them all.", d.shown(worth)))
	}
	d.takeGoods(unrefunded)

	switch {
	case d.rest == 0:
		return nil
	case d.order.Status == Cancelled && len(d.order.Shipments) > 0:
		return d.ask("The order is cancelled, so it could be for the part that was shipped, or for the part that was not.")
	case len(d.sales.ratesAboveZero()) > 1:
		return d.ask("The order has sales at several tax rates.")
	default:
		d.sales.takeEvenly(d.rest)
		return nil
	}
}

// unrefundedGoods returns what came back in earlier returns, less what those refunded.
func (d *division) unrefundedGoods() goods {
	counted := slices.DeleteFunc(slices.Clone(d.order.Returns), func(r Return) bool { return r.For != "" })
	back := goods{}
	for i := range counted {
		back.add(d.book, counted[i].Lines)
	}
	back.subtract(d.refundedBy(counted))
	for i := range counted {
		if counted[i].isUndivided() { // It has no byRate yet, and was taken from its own lines first.
			own := goods{}
			own.add(d.book, counted[i].Lines)
			back.subtract(own.upTo(d.minor(counted[i].Refund)))
		}
	}
	return back
}

func (d *division) ask(why string) error {
	return fault.Ask(RefundUnassigned, "/for", `Say what %s of this refund is for. %s `+
		`Send the "lines" that it is for, "for": "shipping", "for": "order" for goodwill, or the "taxRate" to take it from. `+
		`Units that will not be shipped are no refund: take them off with adjust or cancel, and record their money with repay.`, d.shown(d.rest), why)
}

func (b *book) shown(amount minor) Amount { return amount.amount(b.digits) }
