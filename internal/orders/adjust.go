package orders

import (
	"cmp"
	"slices"
	"strconv"

	"onceward/internal/fault"
)

// maxScaling is how far a quantity or a base may rise before the line's amounts
// must be sent again. Scaling multiplies their rounding error too.
const maxScaling = 10

// Adjust changes what was agreed. A nil amount was not sent.
type Adjust struct {
	Lines                                []AdjustedLine
	Add                                  []Item
	Shipping, Tax, IncludedTax, Discount *Amount
	ShippingTaxRate                      Rate
	CalculateTax                         Replacement[Calculation]
	BillingAddress, ShippingAddress      Replacement[Address]
	KeepRefunds                          bool
	Stated                               StatedTotals // Its items are those of Add.
}

// An AdjustedLine is the new values for one of the order's lines. A nil or zero one was not sent.
type AdjustedLine struct {
	Number                     int64
	Quantity                   *int64
	TaxRate                    Rate
	Tax, IncludedTax, Discount *Amount
}

func (a Adjust) apply(o Order, s Occasion) (Change, error) {
	if err := o.allow("be adjusted", Confirmed, Fulfilled); err != nil {
		return nil, err
	}
	if room := MaxItems - len(o.Items); len(a.Add) > room {
		return nil, fault.New("/add", "An order has at most %d lines, and this one has room for %d more.", MaxItems, room)
	}
	before := o
	if err := a.changeContents(&before, &o); err != nil {
		return nil, err
	}

	if o.Status == Fulfilled {
		if slices.Equal(o.ordered(), before.ordered()) {
			return s.advance(o, Fulfilled, OrderAdjusted), nil
		}
		if err := s.recordFulfilment(&before); err != nil {
			return nil, err
		}
		o.Shipments = before.Shipments
	}
	return s.advanceAndFollow(o, OrderAdjusted), nil
}

func (a *Adjust) changeContents(before, o *Order) error {
	old, c := &before.Contents, &o.Contents
	p := pricer{pointers: map[int]string{}}
	a.checkLines(before, &p)
	if err := p.Err(); err != nil {
		return err
	}

	c.Shipping, c.ShippingTaxRate = cmp.Or(a.Shipping, old.Shipping), cmp.Or(a.ShippingTaxRate, old.ShippingTaxRate)
	a.CalculateTax.applyTo(&c.CalculateTax)
	a.BillingAddress.applyTo(&c.BillingAddress)
	a.ShippingAddress.applyTo(&c.ShippingAddress)
	if c.CalculateTax != "" {
		c.clearTaxes() // Then only what this request sends is a check.
	}
	a.changeLines(c, &p)
	a.changeDiscount(old, c, &p)
	c.Tax, c.IncludedTax = cmp.Or(a.Tax, c.Tax), cmp.Or(a.IncludedTax, c.IncludedTax)
	if c.CalculateTax == "" {
		a.changeTaxes(old, c, &p)
	}
	if err := p.Err(); err != nil {
		return err
	}

	stated := StatedTotals{Total: a.Stated.Total, Items: map[int]*StatedTotal{}}
	for i, total := range a.Stated.Items {
		stated.Items[len(old.Items)+i] = total
	}
	p.price(c, old.Digits(), stated)
	if !p.sumUnknown {
		a.checkResult(old, o, &p)
		a.checkRefunds(&p.Faults, old, c, o.Returns)
	}
	return p.Err()
}

// checkLines also tells the pricer where each line stands in the request.
func (a *Adjust) checkLines(o *Order, p *pricer) {
	shipped := o.Shipped()
	for i, line := range a.Lines {
		if !o.hasLine(&p.Faults, i, line.Number) {
			continue
		}
		index, pointer := int(line.Number-1), "/lines/"+strconv.Itoa(i)
		p.pointers[index] = pointer
		if line.Quantity != nil && *line.Quantity < shipped[index] {
			p.Add(pointer+"/quantity", "Line %d has %d shipped, so its quantity cannot be %d. Record a return, or reverse a shipment first.", line.Number, shipped[index], *line.Quantity)
		}
	}
	for i := range a.Add {
		p.pointers[len(o.Items)+i] = "/add/" + strconv.Itoa(i)
	}
}

// changeLines sets what was sent, and scales a line's discount with its quantity.
func (a *Adjust) changeLines(c *Contents, p *pricer) {
	c.Items = slices.Concat(c.Items, a.Add)
	for _, line := range a.Lines {
		index := int(line.Number - 1)
		item := &c.Items[index]
		quantity := scaling{"quantity", minor(item.Quantity), minor(*cmp.Or(line.Quantity, &item.Quantity)), 0}
		item.Quantity, item.TaxRate = int64(quantity.to), cmp.Or(line.TaxRate, item.TaxRate)
		item.Tax, item.IncludedTax = cmp.Or(line.Tax, item.Tax), cmp.Or(line.IncludedTax, item.IncludedTax)
		if line.Discount != nil {
			item.Discount = line.Discount
		} else {
			p.scale(c, index, discountKind, quantity)
		}
	}
}

// A scaling is how a line's quantity or its base changes.
type scaling struct {
	of       string
	from, to minor
	digits   int // Of from and to, in a message.
}

// scale makes one of a line's amounts follow, or asks for it.
func (p *pricer) scale(c *Contents, index int, kind amountKind, by scaling) {
	switch amount := kind.ofItem(&c.Items[index]); {
	case *amount == nil || by.from == by.to:
	case by.to > by.from && (by.to-1)/maxScaling >= by.from:
		p.Ask(AmountNeeded, p.itemPointer(index)+"/"+kind.name, `The %[1]s of line %[2]d rises from %[3]s to %[4]s, which is too far to scale its %[5]s of %[6]s. Send the line's new %[5]s in "lines".`,
			by.of, index+1, by.from.amount(by.digits), by.to.amount(by.digits), kind.name, *amount)
	default:
		*amount = new((*amount).minor(c.Digits()).scaled(by.to, by.from).amount(c.Digits()))
	}
}

func (a *Adjust) changeDiscount(old, c *Contents, p *pricer) {
	repriced := !slices.EqualFunc(old.Items, c.Items, func(x, y Item) bool { return x.Quantity == y.Quantity && sameAmount(x.Discount, y.Discount) })
	if a.Discount != nil {
		c.Discount = a.Discount
	} else if repriced {
		p.followOrAsk(old, c, discountKind)
	}
}

// followOrAsk makes an amount of the order follow the lines, if they have shares of it.
func (p *pricer) followOrAsk(old, c *Contents, kind amountKind) {
	if kind.isUnshared(old) {
		p.Ask(AmountNeeded, "/"+kind.name, "No line has a share of the order's %[1]s of %[2]s, so it cannot follow the lines. Send the new %[1]s.", kind.name, *kind.ofOrder(old))
		return
	}
	kind.followLines(old, c, old.Digits())
}

// differsFrom compares what an adjustment can change.
func (item *Item) differsFrom(was *Item) bool {
	return item.Quantity != was.Quantity || item.TaxRate != was.TaxRate ||
		!sameAmount(item.Tax, was.Tax) || !sameAmount(item.IncludedTax, was.IncludedTax) || !sameAmount(item.Discount, was.Discount)
}

func (a *Adjust) checkResult(old *Contents, o *Order, p *pricer) {
	if o.CalculateTax == "" {
		a.checkLineTaxes(old, &o.Contents, p)
	}
	p.checkTax(&o.Contents, sentAmounts{shipping: a.Shipping != nil || !a.ShippingTaxRate.IsZero(), anyTax: a.Tax != nil || a.IncludedTax != nil})
	if slices.Max(o.ordered()) == 0 {
		p.Add("/lines", "At least one unit must stay. To end the order, cancel it.")
	}
	refunded := o.countedRefunds()
	if o.Total.negative() {
		p.Add("/total", "The total would be %s. Lower the discount.", o.Total)
	} else if refunded.exceeds(o.Total) {
		p.Add("/total", "The total would be %s, which is less than the %s that was refunded. Reverse a return first.", o.Total, refunded)
	}
	o.checkIncludedTaxFits(&p.Faults)
	o.checkTaxFitsDiscount(&p.Faults, old.excesses())
}
