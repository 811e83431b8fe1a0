package orders

// A Replacement is a new value for one member of an order, if one was sent.
type Replacement[T any] struct {
	Sent  bool
	Value T // The zero value clears the member.
}

// Replace returns a Replacement that was sent.
func Replace[T any](value T) Replacement[T] { return Replacement[T]{true, value} }

func (r Replacement[T]) applyTo(member *T) {
	if r.Sent {
		*member = r.Value
	}
}

// Details are the members that are not part of what is agreed, but for metadata.
type Details struct {
	Customer                        Replacement[Customer]
	BillingAddress, ShippingAddress Replacement[Address]
	Note                            Replacement[string]
}

func (d *Details) applyTo(c *Contents) {
	d.Customer.applyTo(&c.Customer)
	d.BillingAddress.applyTo(&c.BillingAddress)
	d.ShippingAddress.applyTo(&c.ShippingAddress)
	d.Note.applyTo(&c.Note)
}

// Edit replaces some members of a draft, and prices it again.
type Edit struct {
	Details
	Currency                             Replacement[string]
	Items                                Replacement[[]Item]
	Shipping, Tax, IncludedTax, Discount Replacement[*Amount]
	ShippingTaxRate                      Replacement[Rate]
	CalculateTax                         Replacement[Calculation]
	Metadata                             Replacement[map[string]string]
	PlacedAt                             Replacement[*Time]
	Stated                               StatedTotals
	Echo                                 Echo
}

// Over returns contents with the members that were sent replaced. It prices nothing.
func (e *Edit) Over(c Contents) Contents {
	e.applyTo(&c)
	e.Currency.applyTo(&c.Currency)
	e.Items.applyTo(&c.Items)
	e.Shipping.applyTo(&c.Shipping)
	e.ShippingTaxRate.applyTo(&c.ShippingTaxRate)
	e.CalculateTax.applyTo(&c.CalculateTax)
	e.Tax.applyTo(&c.Tax)
	e.IncludedTax.applyTo(&c.IncludedTax)
	e.Discount.applyTo(&c.Discount)
	e.Metadata.applyTo(&c.Metadata)
	e.PlacedAt.applyTo(&c.PlacedAt)
	return c
}

func (e Edit) apply(o Order, s Occasion) (Change, error) {
	if err := o.allow("be edited", Draft); err != nil {
		return nil, err
	}
	var p pricer
	e.Echo.check(&o, &p.Faults)
	old := o.Contents
	e.CalculateTax.applyTo(&old.CalculateTax)
	if old.CalculateTax != "" {
		old.clearTaxes() // Then only what this request sends is a check.
	}
	o.Contents = e.Over(old)
	if o.PlacedAt != nil && (old.PlacedAt == nil || *old.PlacedAt != *o.PlacedAt) {
		checkNotZeroValue(&p.Faults, "/placedAt", *o.PlacedAt)
	}

	digits := old.Digits()
	if o.Currency != old.Currency {
		var retired bool
		digits, retired, _ = lookUpCurrency(o.Currency)
		if retired {
			p.Add("/currency", "%s has been retired. Use a current ISO 4217 code.", o.Currency)
		} else if len(o.EveryPayment()) > 0 {
			p.Add("/currency", "The order has had a payment in %s, so its currency is fixed. Make a new order for another currency.", old.Currency)
		}
	}
	for i, sent := range [...]bool{e.Tax.Sent, e.IncludedTax.Sent, e.Discount.Sent} {
		if isCalculated := o.CalculateTax != "" && amountKinds[i].name != discountKind.name; e.Items.Sent && !sent && !isCalculated {
			amountKinds[i].followLines(&old, &o.Contents, digits)
		}
	}
	p.price(&o.Contents, digits, e.Stated)
	p.checkTax(&o.Contents, sentAmounts{
		items: e.Items.Sent, shipping: e.Shipping.Sent || e.ShippingTaxRate.Sent, includedTax: e.IncludedTax.Sent,
		anyTax: e.Tax.Value != nil || e.IncludedTax.Value != nil, taxOrTotal: e.Tax.Value != nil || e.Stated.Total != nil,
	})
	if err := p.Err(); err != nil {
		return nil, err
	}
	return s.advance(o, Draft, OrderUpdated), nil
}
