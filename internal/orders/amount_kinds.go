package orders

// An amountKind is one of the order's amounts that each line may have a share of. The rest
// belongs to no line, as the tax on shipping does.
type amountKind struct {
	name    string
	ofOrder func(*Contents) **Amount
	ofItem  func(*Item) **Amount
}

var (
	addedTaxKind    = amountKind{"tax", func(c *Contents) **Amount { return &c.Tax }, func(i *Item) **Amount { return &i.Tax }}
	includedTaxKind = amountKind{"includedTax", func(c *Contents) **Amount { return &c.IncludedTax }, func(i *Item) **Amount { return &i.IncludedTax }}
	discountKind    = amountKind{"discount", func(c *Contents) **Amount { return &c.Discount }, func(i *Item) **Amount { return &i.Discount }}

	amountKinds = [...]amountKind{addedTaxKind, includedTaxKind, discountKind}
	taxKinds    = [...]amountKind{addedTaxKind, includedTaxKind}
)

// sum adds up the lines' shares. It returns nil if no line has one.
func (kind amountKind) sum(items []Item, digits int) *Amount {
	sum, found := Amount{digits: digits}, false
	for i := range items {
		if a := *kind.ofItem(&items[i]); a != nil {
			sum, found = sum.Plus(*a), true
		}
	}
	if !found {
		return nil
	}
	return new(sum)
}

// rest is the part that belongs to no line. Rounding can make it negative.
func (kind amountKind) rest(c *Contents) Amount {
	return orZero(*kind.ofOrder(c)).Minus(orZero(kind.sum(c.Items, c.Digits())))
}

// isUnshared reports whether the amount is above zero, and no line has a share of it.
func (kind amountKind) isUnshared(c *Contents) bool {
	return orZero(*kind.ofOrder(c)).positive() && kind.sum(c.Items, c.Digits()) == nil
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
func (p *pricer) coverLines(c *Contents, kind amountKind, amount *Amount) *Amount {
	sum := kind.sum(c.Items, c.Digits())
	if sum == nil || p.sumUnknown {
		return amount
	}
	if amount == nil {
		amount = sum
	}
	if amount.units >= inputLimit {
		p.failSum("/"+kind.name, "With the lines' shares it is %s; it must be below 10^%d.", amount, InputDigits)
	} else if least := leastCovering(*sum, len(c.Items)); least.exceeds(*amount) {
		p.failSum("/"+kind.name, "The lines' %[1]s adds up to %[2]s, so the order's must be at least %[3]s. Raise it, or leave %[1]s out to use the sum.", kind.name, sum, least)
	}
	return amount
}

// followLines sets the order's amount after its lines have changed. It keeps
// the part that belonged to no line.
func (kind amountKind) followLines(old, changed *Contents, digits int) {
	amount := kind.ofOrder(changed)
	oldSum, newSum := kind.sum(old.Items, digits), kind.sum(changed.Items, digits)
	switch rest := kind.rest(old); {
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
