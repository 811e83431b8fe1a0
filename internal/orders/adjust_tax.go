package orders

// Without calculateTax, an adjustment scales the taxes that it was not sent, and asks for those that it cannot scale.

// changeTaxes takes contents that have their new lines, shipping and discount, and the taxes that were sent.
func (a *Adjust) changeTaxes(old, c *Contents, p *pricer) {
	var was, is *book // They are set if a discount makes the taxes follow the bases.
	if old.hasDiscount() || c.hasDiscount() {
		untaxed, trial := *c, pricer{pointers: p.pointers}
		untaxed.clearTaxes()
		trial.price(&untaxed, old.Digits(), StatedTotals{})
		if trial.sumUnknown {
			p.Faults = append(p.Faults, trial.Faults...)
			return
		}
		was, is = agreedBook(old), agreedBook(&untaxed)
	}

	sent := make([]AdjustedLine, len(old.Items))
	for _, line := range a.Lines {
		sent[line.Number-1] = line
	}
	linesChanged := len(a.Add) > 0
	for i := range old.Items {
		by := scaling{"quantity", minor(old.Items[i].Quantity), minor(c.Items[i].Quantity), 0}
		if is != nil {
			by = scaling{"discounted price", was.items[i].base, is.items[i].base, old.Digits()}
		}
		sent[i].changeTaxes(&old.Items[i], c, i, by, p)
		linesChanged = linesChanged || by.from != by.to || c.Items[i].differsFrom(&old.Items[i])
	}

	shippingChanged := !orZero(c.Shipping).equals(orZero(old.Shipping)) || is != nil && is.shipping.base != was.shipping.base
	for i, sent := range [...]*Amount{a.Tax, a.IncludedTax} {
		switch kind := taxKinds[i]; {
		case sent != nil:
		case shippingChanged && kind.rest(old).positive():
			p.Ask(AmountNeeded, "/"+kind.name, "What the shipping costs changes, and %[2]s of the order's %[1]s belongs to no line. Send the new %[1]s.", kind.name, kind.rest(old).In(old.Digits()))
		case linesChanged:
			p.followOrAsk(old, c, kind)
		}
	}
}

func (l *AdjustedLine) changeTaxes(was *Item, c *Contents, index int, by scaling, p *pricer) {
	newRate := c.Items[index].TaxRate != was.TaxRate
	for i, sent := range [...]*Amount{l.Tax, l.IncludedTax} {
		switch kind := taxKinds[i]; {
		case sent != nil:
		case newRate && orZero(*kind.ofItem(was)).positive():
			l.askForTax(p, kind)
			return
		default:
			p.scale(c, index, kind, by)
		}
	}
	if newRate && l.Tax == nil && l.IncludedTax == nil {
		l.askForTax(p, addedTaxKind)
	}
}

func (l *AdjustedLine) askForTax(p *pricer, kind amountKind) {
	p.Ask(AmountNeeded, p.itemPointer(int(l.Number-1))+"/"+kind.name,
		`Line %d gets the rate %s%%, so it needs its tax at that rate. Send its %s, or send "calculateTax" to have the order's tax worked out.`, l.Number, l.TaxRate, kind.name)
}

// checkLineTaxes checks the lines that the request changed or added.
func (a *Adjust) checkLineTaxes(old, c *Contents, p *pricer) {
	for _, line := range a.Lines {
		switch index := int(line.Number - 1); {
		case !c.Items[index].differsFrom(&old.Items[index]):
		case c.Items[index].IncludedTax != nil:
			p.checkLineTax(c, index, "/includedTax")
		default:
			p.checkLineTax(c, index, "/tax")
		}
	}
	for index := len(old.Items); index < len(c.Items); index++ {
		p.checkLineTax(c, index, "/taxRate")
	}
}
