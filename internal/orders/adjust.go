package orders

import (
	"cmp"
	"slices"
	"strconv"

	"onceward/internal/fault"
)

// maxScaling is how far a quantity may rise before the line's amounts must be
// sent again. Scaling multiplies their rounding error too.
const maxScaling = 10

// Adjust changes what was agreed. A nil amount was not sent.
type Adjust struct {
	Lines                                []AdjustedLine
	Add                                  []Item
	Shipping, Tax, IncludedTax, Discount *Amount
	ShippingTaxRate                      Rate
	Stated                               StatedTotals // Its items are those of Add.
}

// An AdjustedLine is the new values for one of the order's lines. A nil one was not sent.
type AdjustedLine struct {
	Number                     int64
	Quantity                   *int64
	Tax, IncludedTax, Discount *Amount
}

func (a Adjust) apply(o Order, s setting) (Change, error) {
	if err := o.allow("be adjusted", Confirmed, Fulfilled); err != nil {
		return nil, err
	}
	if room := MaxItems - len(o.Items); len(a.Add) > room {
		return nil, fault.New("/add", "An order has at most %d lines, and this one has room for %d more.", MaxItems, room)
	}
	o.recordFulfilment(s.at())
	old, p := o.Contents, pricer{pointers: map[int]string{}}
	changed := a.changeItems(&o, &p)
	if err := p.Err(); err != nil {
		return nil, err
	}
	a.changeAmounts(&old, &o.Contents, len(changed) > 0, &p.Faults)
	if err := p.Err(); err != nil {
		return nil, err
	}

	stated := StatedTotals{Total: a.Stated.Total, Items: map[int]*StatedTotal{}}
	for i, total := range a.Stated.Items {
		stated.Items[len(old.Items)+i] = total
	}
	p.price(&o.Contents, old.Digits(), stated)
	if !p.sumUnknown {
		a.checkResult(&o, changed, &p)
	}
	if err := p.Err(); err != nil {
		return nil, err
	}
	return s.advanceAndFollow(o, OrderAdjusted), nil
}

// changeItems returns the indexes of the items that it changed or added.
func (a *Adjust) changeItems(o *Order, p *pricer) (changed []int) {
	shipped := o.Shipped()
	items := slices.Concat(o.Items, a.Add)
	for i, line := range a.Lines {
		if !o.hasLine(&p.Faults, i, line.Number) {
			continue
		}
		index, pointer := int(line.Number-1), "/lines/"+strconv.Itoa(i)
		if line.Quantity != nil && *line.Quantity < shipped[index] {
			p.Add(pointer+"/quantity", "Line %d has %d shipped, so its quantity cannot be %d. Record a return, or reverse a shipment first.", line.Number, shipped[index], *line.Quantity)
			continue
		}
		if p.pointers[index] = pointer; line.applyTo(&items[index], pointer, o.Digits(), &p.Faults) {
			changed = append(changed, index)
		}
	}
	for i := range a.Add {
		index := len(o.Items) + i
		p.pointers[index], changed = "/add/"+strconv.Itoa(i), append(changed, index)
	}
	o.Items = items
	return changed
}

// applyTo reports whether the item changed.
func (l AdjustedLine) applyTo(item *Item, pointer string, digits int, faults *fault.Faults) (changed bool) {
	was := *item
	item.Quantity = *cmp.Or(l.Quantity, &was.Quantity)
	for i, sent := range [...]*Amount{l.Tax, l.IncludedTax, l.Discount} {
		switch amount := shares[i].ofItem(item); {
		case sent != nil:
			changed = changed || !sameAmount(sent, *amount)
			*amount = sent
		case *amount == nil || item.Quantity == was.Quantity:
		case item.Quantity > maxScaling*was.Quantity:
			faults.Add(pointer+"/"+shares[i].name, "The quantity rises from %d to %d, which is too far to scale the line's %s. Send its new value.", was.Quantity, item.Quantity, shares[i].name)
		default:
			*amount = new((*amount).minor(digits).scaled(minor(item.Quantity), minor(was.Quantity)).amount(digits))
		}
	}
	return changed || item.Quantity != was.Quantity
}

// changeAmounts refuses to keep an amount that was worked out for the order as it was.
func (a *Adjust) changeAmounts(old, c *Contents, linesChanged bool, faults *fault.Faults) {
	c.Shipping, c.ShippingTaxRate = cmp.Or(a.Shipping, old.Shipping), cmp.Or(a.ShippingTaxRate, old.ShippingTaxRate)
	shippingChanged := !orZero(c.Shipping).equals(orZero(old.Shipping))
	for i, sent := range [...]*Amount{a.Tax, a.IncludedTax, a.Discount} {
		switch s := shares[i]; {
		case sent != nil:
			*s.ofOrder(c) = sent
		case linesChanged && s.isUnshared(old):
			faults.Add("/"+s.name, "No line has a share of the order's %[1]s of %[2]s, so it cannot follow the lines. Send the new %[1]s.", s.name, *s.ofOrder(old))
		case shippingChanged && s.name != discountShare.name && s.rest(old).positive():
			faults.Add("/"+s.name, "The shipping changes, and %[2]s of the order's %[1]s belongs to no line. Send the new %[1]s.", s.name, s.rest(old).In(old.Digits()))
		case linesChanged:
			s.followLines(old, c, old.Digits())
		}
	}
}

func (a *Adjust) checkResult(o *Order, changed []int, p *pricer) {
	for _, index := range changed {
		if isAdded := index >= len(o.Items)-len(a.Add); isAdded {
			p.checkLineTax(&o.Contents, index, "/taxRate")
		} else if o.Items[index].IncludedTax != nil {
			p.checkLineTax(&o.Contents, index, "/includedTax")
		} else {
			p.checkLineTax(&o.Contents, index, "/tax")
		}
	}
	p.checkTax(&o.Contents, sentAmounts{shipping: a.Shipping != nil || !a.ShippingTaxRate.IsZero(), anyTax: a.Tax != nil || a.IncludedTax != nil})
	if slices.Max(o.ordered()) == 0 {
		p.Add("/lines", "At least one unit must stay. To end the order, cancel it.")
	}
	if refunded := o.Refunded(); o.Total.negative() {
		p.Add("/total", "The total would be %s. Lower the discount.", o.Total)
	} else if refunded.exceeds(o.Total) {
		p.Add("/total", "The total would be %s, which is less than the %s that was refunded. Reverse a return first.", o.Total, refunded)
	}
	o.checkIncludedTaxFits(&p.Faults)
}
