package orders

import "fmt"

// An order's tax and its discount follow the same rules. Each line may have a
// share of the amount, and the rest belongs to no line, as the tax on shipping does.

// A share picks a line's part of the order's tax or discount.
type share func(*Item) *Amount

func lineTax(item *Item) *Amount      { return item.Tax }
func lineDiscount(item *Item) *Amount { return item.Discount }

// sumOfShares returns nil if no line has a share.
func sumOfShares(items []Item, shareOf share, digits int) *Amount {
	sum, found := Amount{digits: digits}, false
	for i := range items {
		if a := shareOf(&items[i]); a != nil {
			sum, found = sum.plus(*a), true
		}
	}
	if !found {
		return nil
	}
	return new(sum)
}

// leastCovering is the smallest amount that covers the lines' shares. Shops
// round each line, so the sum may be too high by one minor unit a line.
func leastCovering(sum Amount, lines int) Amount {
	least := sum.minus(minorUnit(sum.digits).times(int64(lines)))
	if least.negative() {
		return Amount{digits: sum.digits}
	}
	return least
}

// coverLines checks the order's amount against its lines' shares, and returns
// it. If it was left out, it is their sum.
func (r *reader) coverLines(name string, amount *Amount, items []Item, shareOf share, digits int) *Amount {
	sum := sumOfShares(items, shareOf, digits)
	if sum == nil || r.sumUnknown {
		return amount
	}
	if amount == nil {
		amount = sum
	}
	if amount.units >= inputLimit {
		r.faultAt("/"+name, fmt.Sprintf("With the lines' shares it is %s; it must be below 10^%d.", amount, inputDigits))
		r.sumUnknown = true
	} else if least := leastCovering(*sum, len(items)); least.exceeds(*amount) {
		r.faultAt("/"+name, fmt.Sprintf("The lines' %[1]s adds up to %[2]s, so the order's must be at least %[3]s. Raise it, or leave %[1]s out to use the sum.", name, sum, least))
		r.sumUnknown = true
	}
	return amount
}

// followLines returns the order's amount after an edit that replaces only its
// lines. It keeps the part that belonged to no line.
func followLines(amount *Amount, oldItems, newItems []Item, shareOf share, digits int) *Amount {
	oldSum, newSum := sumOfShares(oldItems, shareOf, digits), sumOfShares(newItems, shareOf, digits)
	if oldSum == nil && newSum == nil {
		return amount
	}
	if oldSum == nil {
		return newSum // The new shares say how the old amount is divided, so they replace it.
	}
	rest := orZero(amount).minus(*oldSum)
	if newSum == nil {
		if rest.exceeds(Amount{}) {
			return &rest
		}
		return nil
	}
	// A negative rest came from rounding, and is dropped if the new lines cannot explain it.
	if kept := newSum.plus(rest); !leastCovering(*newSum, len(newItems)).exceeds(kept) {
		return &kept
	}
	return newSum
}
