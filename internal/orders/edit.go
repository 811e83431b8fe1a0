package orders

import (
	"slices"
	"strconv"

	"onceward/internal/fault"
)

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
	e.Tax.applyTo(&c.Tax)
	e.IncludedTax.applyTo(&c.IncludedTax)
	e.Discount.applyTo(&c.Discount)
	e.Metadata.applyTo(&c.Metadata)
	e.PlacedAt.applyTo(&c.PlacedAt)
	return c
}

func (e Edit) apply(o Order, s setting) (Change, error) {
	if err := o.allow("be edited", Draft); err != nil {
		return nil, err
	}
	var p pricer
	e.Echo.check(&o, &p.Faults)
	old := o.Contents
	o.Contents = e.Over(old)

	digits := old.Digits()
	if o.Currency != old.Currency {
		var retired bool
		if digits, retired, _ = lookUpCurrency(o.Currency); retired {
			p.Add("/currency", "%s has been retired. Use a current ISO 4217 code.", o.Currency)
		} else if o.Paid != nil {
			p.Add("/currency", "The order has had a payment in %s, so its currency is fixed. Make a new order for another currency.", old.Currency)
		}
	}
	for i, sent := range [...]bool{e.Tax.Sent, e.IncludedTax.Sent, e.Discount.Sent} {
		if e.Items.Sent && !sent {
			shares[i].followLines(&old, &o.Contents, digits)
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

// An Echo is the members that the server sets, as an edit sent them back. They
// are allowed so that an order that was read can be sent whole.
type Echo struct {
	Texts         []EchoedText
	Paid, Balance *Amount
	Payments      []Payment
	Reversals     []Reversal
}

// An EchoedText is a member such as id or updatedAt, written as the server writes it.
type EchoedText struct{ Name, Text string }

func (e *Echo) check(o *Order, faults *fault.Faults) {
	stored := map[string]string{
		"id": o.ID, "status": string(o.Status), "revision": strconv.FormatInt(o.Revision, 10),
		"createdAt": o.CreatedAt.String(), "updatedAt": o.UpdatedAt.String(),
	}
	if o.ErasedAt != nil {
		stored["erasedAt"] = o.ErasedAt.String()
	}
	for _, sent := range e.Texts {
		if sent.Text != stored[sent.Name] {
			faults.Add("/"+sent.Name, "An edit cannot change %s, which is %q. Leave it out, or send it back unchanged.", sent.Name, stored[sent.Name])
		}
	}

	mustMatch := func(name string, sent, same bool) {
		if sent && !same {
			faults.Add("/"+name, "An edit cannot change %s. Leave it out, or send it back unchanged. To record money, use pay or repay.", name)
		}
	}
	mustMatch("payments", e.Payments != nil, slices.EqualFunc(e.Payments, o.Payments, Payment.equals))
	mustMatch("paid", e.Paid != nil, sameAmount(e.Paid, o.Paid))
	mustMatch("balance", e.Balance != nil, sameAmount(e.Balance, o.Balance))
	// A draft has had no movement but payments.
	mustMatch("reversals", e.Reversals != nil, slices.EqualFunc(e.Reversals, o.Reversals, func(a, b Reversal) bool {
		return a.Payment != nil && b.Payment != nil && a.Payment.equals(*b.Payment) && a.Reason == b.Reason && a.At == b.At
	}))
}

func sameAmount(a, b *Amount) bool { return (a == nil) == (b == nil) && orZero(a).equals(orZero(b)) }
