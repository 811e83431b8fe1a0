package orders

import (
	"strconv"
	"strings"

	"onceward/internal/fault"
)

// A refund may have been given for the very thing that a later step takes off the
// order, or at a tax that a later step mends. Only the caller knows, so these checks ask.

const keepRefundsAdvice = `If it still holds, send "keepRefunds": true. If not, reverse it first, and record with "again" what still holds.`

// askAboutLowering asks about the refunds that took more than their own lines. before is the order's book ahead of the step.
func askAboutLowering(faults *fault.Faults, before *book, returns []Return) {
	names, amount := nameRefunds(returns, before.beyondLines)
	if amount > 0 {
		faults.Ask(RefundMayOverlap, "/keepRefunds", "%s was refunded in %s, and not for goods that came back in the same return. "+
			"If that was for what this step takes off, the order would be lowered twice. %s", before.shown(amount), names, keepRefundsAdvice)
	}
}

// askAboutRetaxing asks about the refunds that took anything at one of the rates.
func askAboutRetaxing(faults *fault.Faults, before *book, returns []Return, rates map[Rate]bool) {
	names, amount := nameRefunds(returns, func(r *Return) (there minor) {
		for _, part := range r.ByRate {
			if rates[part.Rate] {
				there += before.minor(&part.Gross)
			}
		}
		return there
	})
	if amount > 0 {
		faults.Ask(RefundMayOverlap, "/keepRefunds", "%s was refunded in %s, at a tax that this step changes. "+
			"A refund keeps the rate and the tax that it was recorded with. %s", before.shown(amount), names, keepRefundsAdvice)
	}
}

// nameRefunds names the returns that have something in question, and adds that up.
func nameRefunds(returns []Return, inQuestion func(*Return) minor) (names string, amount minor) {
	var numbers []string
	for i := range returns {
		if part := inQuestion(&returns[i]); part > 0 {
			numbers, amount = append(numbers, strconv.Itoa(returns[i].Number)), amount+part
		}
	}
	if len(numbers) == 1 {
		return "return " + numbers[0], amount
	}
	return "returns " + strings.Join(numbers, ", "), amount
}

// checkRefunds takes the contents before and after the adjustment, both priced.
func (a *Adjust) checkRefunds(faults *fault.Faults, old, changed *Contents, returns []Return) {
	if a.KeepRefunds || len(returns) == 0 {
		return
	}
	before, after := agreedBook(old), agreedBook(changed)
	otherCalculation := old.CalculateTax != changed.CalculateTax
	otherOrderTax := (a.Tax != nil || a.IncludedTax != nil) && sum(before.lines, baseOf) == sum(after.lines, baseOf) &&
		(!orZero(old.Tax).equals(orZero(changed.Tax)) || !orZero(old.IncludedTax).equals(orZero(changed.IncludedTax)))
	sentTax := map[int]bool{}
	for _, line := range a.Lines {
		sentTax[int(line.Number-1)] = line.Tax != nil || line.IncludedTax != nil
	}

	lowers, retaxed := orZero(old.Shipping).exceeds(orZero(changed.Shipping)), map[Rate]bool{}
	compare := func(was, is *saleLine, sentTax bool) {
		sameBase, calculated := was.base == is.base, changed.CalculateTax != ""
		otherTax := was.tax != is.tax || was.gross != is.gross
		switch {
		case otherCalculation || was.rate != is.rate, !calculated && otherTax && (sentTax && sameBase || otherOrderTax):
			retaxed[was.rate] = true
		case calculated && sameBase:
			return // Its gross can differ only by how the tax at its rate was rounded.
		}
		lowers = lowers || is.gross < was.gross
	}
	for i := range before.items {
		compare(&before.items[i], &after.items[i], sentTax[i])
	}
	if before.shipping.gross > 0 {
		compare(&before.shipping, &after.shipping, false)
	}

	asked := len(*faults)
	askAboutRetaxing(faults, before, returns, retaxed)
	if lowers && len(*faults) == asked {
		askAboutLowering(faults, before, returns)
	}
}
