package orders

import (
	"fmt"
	"maps"
	"slices"

	"onceward/internal/fault"
)

// A discount lowers what is taxed. If the tax stays as it was, the ledger books too much of it, or a net below zero.

func (c *Contents) hasDiscount() bool {
	return orZero(c.Discount).positive() || orZero(discountKind.sum(c.Items, c.Digits())).positive()
}

// An excess is how far the tax at one rate is from fitting.
type excess struct {
	sold      taxed
	belowZero minor // Of the net.
	aboveRate minor // Beyond what rounding each unit's tax explains.
}

// excesses takes priced contents. An order without a discount has none.
func (c *Contents) excesses() map[Rate]excess {
	if !c.hasDiscount() {
		return nil
	}
	found := map[Rate]excess{}
	for _, lines := range byRate(agreedBook(c).lines) {
		rate, e := lines[0].rate, excess{sold: taxed{sum(lines, grossOf), sum(lines, taxOf)}}
		e.belowZero = e.sold.tax - min(e.sold.tax, e.sold.gross)
		if !rate.IsZero() {
			net := e.sold.gross - min(e.sold.gross, e.sold.tax)
			most := net.scaledDown(rate.millionths, microsPerUnit) + sum(lines, unitsOf)
			e.aboveRate = e.sold.tax - min(e.sold.tax, most)
		}
		found[rate] = e
	}
	return found
}

// unitsOf counts what a shop may have rounded the tax of. Goods by weight are rounded once, and not for each gram.
func unitsOf(l *saleLine) minor {
	switch {
	case l.item == nil:
		return min(1, l.gross+l.tax)
	case l.item.Unit != "":
		return min(1, minor(l.item.Quantity))
	default:
		return minor(l.item.Quantity)
	}
}

// checkTaxFitsDiscount refuses an excess that is greater than the one which the order had before.
func (c *Contents) checkTaxFitsDiscount(faults *fault.Faults, before map[Rate]excess) {
	if c.Total.negative() || c.CalculateTax != "" {
		return
	}
	found := c.excesses()
	for _, rate := range slices.SortedFunc(maps.Keys(found), Rate.Compare) {
		if e := found[rate]; e.belowZero > before[rate].belowZero || e.aboveRate > before[rate].aboveRate {
			faults.Ask(TaxAboveRate, "/discount", `%s Send the tax as it is after the discount, or send "calculateTax" to have it worked out. `+
				`A coupon for some lines belongs on those lines. A gift card, or a coupon that someone else repays, is a payment: record it with pay. `+
				`Free shipping is a charge of 0.`, c.describeExcess(rate, e.sold))
		}
	}
}

func (c *Contents) describeExcess(rate Rate, sold taxed) string {
	gross, tax := sold.gross.amount(c.Digits()), sold.tax.amount(c.Digits())
	if rate.IsZero() {
		return fmt.Sprintf("After the discount, %s is left of what has no rate, so at most that fits as its tax, and not %s.", gross, tax)
	}
	fits := TaxIncluded.taxOn(sold.gross, rate)
	if !orZero(c.IncludedTax).positive() {
		fits = TaxAdded.taxOn(sold.gross-min(sold.gross, sold.tax), rate)
	}
	return fmt.Sprintf("After the discount, the tax that fits the sales at %s%% is %s, and not %s.", rate, fits.amount(c.Digits()), tax)
}
