package orders

import (
	"math/bits"

	"onceward/internal/fault"
)

// Without calculateTax, a tax is stored as it is sent. These checks refuse the requests
// that would store a wrong amount in silence. Each looks only at what a request sent,
// so an order that an earlier release stored can still take other steps.

// sentAmounts says which members a request sent.
type sentAmounts struct {
	items, includedTax bool
	shipping           bool // Or its rate.
	anyTax             bool // The order's tax or includedTax, with a value.
	taxOrTotal         bool // With a value.
}

// checkTax takes contents that have been priced.
func (p *pricer) checkTax(c *Contents, sent sentAmounts) {
	if p.sumUnknown || c.CalculateTax != "" {
		return
	}
	for i := 0; sent.items && i < len(c.Items); i++ {
		p.checkLineTax(c, i, "/taxRate")
	}
	if sent.shipping && !sent.anyTax && c.ShippingTaxRate.millionths > 0 && orZero(c.Shipping).positive() &&
		!addedTaxKind.rest(c).positive() && !includedTaxKind.rest(c).positive() {
		p.Ask(TaxNeeded, "/shippingTaxRate", `The shipping has a rate of %s%%, but no tax. `+
			`Send the order's "tax" or "includedTax" as the lines' shares plus the tax on shipping, or send "calculateTax" to have it worked out.`, c.ShippingTaxRate)
	}
	if (sent.items || sent.includedTax) && !sent.taxOrTotal && includedTaxKind.isUnshared(c) {
		if added := orZero(addedTaxKind.sum(c.Items, c.Digits())); added.positive() {
			p.Ask(TaxMismatch, "/includedTax", `The lines' tax of %[1]s would be added to prices that include tax already. For tax that is in the price, `+
				`write the line's "includedTax" in place of its "tax", as in {"includedTax": "%[2]s"}. If both are meant, send "total": "%[3]s".`,
				added, firstTax(c.Items), c.Total)
		}
	}
}

func firstTax(items []Item) Amount {
	for i := range items {
		if tax := orZero(items[i].Tax); tax.positive() {
			return tax
		}
	}
	return Amount{}
}

// checkLineTax reports a tax that does not fit the rate at the given member of the line.
func (p *pricer) checkLineTax(c *Contents, index int, member string) {
	item := &c.Items[index]
	tax := orZero(item.Tax).Plus(orZero(item.IncludedTax)).In(c.Digits())
	switch {
	case orZero(item.Tax).positive() && orZero(item.IncludedTax).positive():
		p.Ask(TaxMismatch, p.itemPointer(index)+"/includedTax", `A line has either "tax", which is added to its price, or "includedTax", which is in it. Send one of the two.`)
	case item.TaxRate.IsZero():
	case item.Tax == nil && item.IncludedTax == nil && item.TaxRate.millionths > 0 && item.Total.positive():
		total := item.Total.minor(c.Digits())
		p.Ask(TaxNeeded, p.itemPointer(index)+member, `The line has a rate but no tax. `+
			`Send its amount, such as "tax": "%s" if it is added to the price, or "includedTax": "%s" if it is in the price. `+
			`Or send "calculateTax" to have it worked out.`,
			TaxAdded.taxOn(total, item.TaxRate).amount(c.Digits()), TaxIncluded.taxOn(total, item.TaxRate).amount(c.Digits()))
	case farAboveRate(tax.minor(c.Digits()), item.Total.minor(c.Digits()), item.TaxRate):
		p.Ask(TaxMismatch, p.itemPointer(index)+member, `The line's tax of %s is far above %s%% of its total of %s. A rate is a percentage: for 19%%, send "taxRate": 19, not 0.19.`,
			tax, item.TaxRate, item.Total)
	}
}

// farAboveRate reports whether tax > 2 × rate × total + 1. The products need 128 bits.
func farAboveRate(tax, total minor, rate Rate) bool {
	if tax == 0 {
		return false
	}
	taxHigh, taxLow := bits.Mul64(uint64(tax-1), microsPerUnit)
	limitHigh, limitLow := bits.Mul64(uint64(total), uint64(2*rate.millionths))
	return taxHigh > limitHigh || taxHigh == limitHigh && taxLow > limitLow
}

func (c *Contents) checkIncludedTaxFits(faults *fault.Faults) {
	if included := orZero(c.IncludedTax); included.positive() && included.exceeds(c.Total) {
		faults.Add("/includedTax", "The included tax of %s is above the total of %s. Lower it to the tax that is in the total. A voucher is a payment, not a discount.", included, c.Total)
	}
}
