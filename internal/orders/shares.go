package orders

// A share is an amount of the order that each line may have a part of. The rest
// belongs to no line, as the tax on shipping does.
type share struct {
	name    string
	ofOrder func(*Contents) **Amount
	ofItem  func(*Item) **Amount
}

var (
	taxShare      = share{"tax", func(c *Contents) **Amount { return &c.Tax }, func(i *Item) **Amount { return &i.Tax }}
	includedShare = share{"includedTax", func(c *Contents) **Amount { return &c.IncludedTax }, func(i *Item) **Amount { return &i.IncludedTax }}
	discountShare = share{"discount", func(c *Contents) **Amount { return &c.Discount }, func(i *Item) **Amount { return &i.Discount }}

	shares    = [...]share{taxShare, includedShare, discountShare}
	taxShares = [...]share{taxShare, includedShare}
)

// sum adds up the lines' parts. It returns nil if no line has one.
func (s share) sum(items []Item, digits int) *Amount {
	sum, found := Amount{digits: digits}, false
	for i := range items {
		if a := *s.ofItem(&items[i]); a != nil {
			sum, found = sum.Plus(*a), true
		}
	}
	if !found {
		return nil
	}
	return new(sum)
}

// rest is the part that belongs to no line. Rounding can make it negative.
func (s share) rest(c *Contents) Amount {
	return orZero(*s.ofOrder(c)).Minus(orZero(s.sum(c.Items, c.Digits())))
}

// isUnshared reports whether the amount is above zero, and no line has a part of it.
func (s share) isUnshared(c *Contents) bool {
	return orZero(*s.ofOrder(c)).positive() && s.sum(c.Items, c.Digits()) == nil
}

// leastCovering is the smallest amount that covers the lines' shares. Shops
// round each line, so the sum may be too high by one minor unit a line.
func leastCovering(sum Amount, lines int) Amount {
	least := sum.Minus(minor(lines).amount(sum.digits))
	if least.negative() {
		return Amount{digits: sum.digits}
	}
	return least
}

// coverLines checks the order's amount against its lines' shares, and returns
// it. If it was left out, it is their sum.
func (p *pricer) coverLines(c *Contents, s share, amount *Amount) *Amount {
	sum := s.sum(c.Items, c.Digits())
	if sum == nil || p.sumUnknown {
		return amount
	}
	if amount == nil {
		amount = sum
	}
	if amount.units >= inputLimit {
		p.failSum("/"+s.name, "With the lines' shares it is %s; it must be below 10^%d.", amount, InputDigits)
	} else if least := leastCovering(*sum, len(c.Items)); least.exceeds(*amount) {
		p.failSum("/"+s.name, "The lines' %[1]s adds up to %[2]s, so the order's must be at least %[3]s. Raise it, or leave %[1]s out to use the sum.", s.name, sum, least)
	}
	return amount
}

// followLines sets the order's amount after its lines have changed. It keeps
// the part that belonged to no line.
func (s share) followLines(old, changed *Contents, digits int) {
	amount := s.ofOrder(changed)
	oldSum, newSum := s.sum(old.Items, digits), s.sum(changed.Items, digits)
	switch rest := s.rest(old); {
	case oldSum == nil && newSum == nil:
	case oldSum == nil: // The new shares say how the old amount is divided, so they replace it.
		*amount = newSum
	case newSum == nil && rest.positive():
		*amount = &rest
	case newSum == nil:
		*amount = nil
	case leastCovering(*newSum, len(changed.Items)).exceeds(newSum.Plus(rest)):
		*amount = newSum // A negative rest came from rounding, and the new lines cannot explain it.
	default:
		*amount = new(newSum.Plus(rest))
	}
}
