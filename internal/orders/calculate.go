package orders

import "slices"

// A Calculation says how the server works an order's tax out from its rates. The zero Calculation works out none.
type Calculation string

// The calculations.
const (
	TaxIncluded Calculation = "included" // The prices contain the tax.
	TaxAdded    Calculation = "added"
)

// taxOn returns the tax on a base, rounded half up.
func (c Calculation) taxOn(base minor, rate Rate) minor {
	if c == TaxIncluded {
		return base.scaled(rate.millionths, microsPerUnit+rate.millionths)
	}
	return base.scaled(rate.millionths, microsPerUnit)
}

// clearTaxes removes the order's and the lines' tax of both kinds. It writes to nothing that c shares with an earlier revision.
func (c *Contents) clearTaxes() {
	c.Tax, c.IncludedTax, c.Items = nil, nil, slices.Clone(c.Items)
	for i := range c.Items {
		c.Items[i].Tax, c.Items[i].IncludedTax = nil, nil
	}
}

// calculateTax gives priced contents that have no tax the tax of their rates. Any tax in sent is a check.
func (p *pricer) calculateTax(c, sent *Contents) {
	if !p.requireRates(c) {
		return
	}
	calculated := addedTaxKind
	if c.CalculateTax == TaxIncluded {
		calculated = includedTaxKind
	}

	b := agreedBook(c)
	for _, lines := range byRate(b.lines) {
		spread(c.CalculateTax.taxOn(sum(lines, baseOf), lines[0].rate), lines, baseOf, func(l *saleLine, part minor) { l.tax = part })
	}
	amounts := make([]Amount, len(c.Items))
	for i := range c.Items {
		amounts[i] = b.shown(b.items[i].tax)
		*calculated.ofItem(&c.Items[i]) = &amounts[i]
	}
	*calculated.ofOrder(c) = p.coverLines(c, calculated, new(b.shown(sum(b.lines, taxOf))))

	for _, kind := range taxKinds {
		for i := range c.Items {
			if check := *kind.ofItem(&sent.Items[i]); check != nil {
				p.compareTax(c, p.itemPointer(i), kind.name, check, *kind.ofItem(&c.Items[i]))
			}
		}
		if check := *kind.ofOrder(sent); check != nil {
			p.compareTax(c, "", kind.name, check, *kind.ofOrder(c))
		}
	}
}

// requireRates reports whether everything that has a price has a rate.
func (p *pricer) requireRates(c *Contents) bool {
	const advice = `needs a rate, since calculateTax works the tax out from that. Send it, as 0 if there is no tax, or send "calculateTax": "none" and the tax yourself.`
	for i := range c.Items {
		if item := &c.Items[i]; item.TaxRate.IsZero() && item.Total.positive() {
			p.Ask(RateNeeded, p.itemPointer(i)+"/taxRate", "Line %d, of %s, %s", i+1, item.Total, advice)
			p.sumUnknown = true
		}
	}
	if c.ShippingTaxRate.IsZero() && orZero(c.Shipping).positive() {
		p.Ask(RateNeeded, "/shippingTaxRate", "The shipping of %s %s", c.Shipping, advice)
		p.sumUnknown = true
	}
	return !p.sumUnknown
}

func (p *pricer) compareTax(c *Contents, parent, name string, check, computed *Amount) {
	if !check.equals(orZero(computed)) {
		p.Add(parent+"/"+name, `The %[1]s sent is "%[2]s", but with "calculateTax": %[3]q it is "%[4]s". Mend the rates or the amounts, or leave %[1]s out.`,
			name, check.In(c.Digits()), c.CalculateTax, orZero(computed).In(c.Digits()))
	}
}
