package orders

import (
	"slices"
	"strings"
)

// Erase removes an order's personal data. A store that commits its event must
// also [Redact] every earlier revision.
type Erase struct{}

func (Erase) apply(o Order, s Occasion) (Change, error) {
	o.redact()
	o.ErasedAt = &s.Now
	return s.advance(o, o.Status, OrderErased), nil
}

// Redact returns a document without its personal data. The result is never longer.
func Redact(document []byte) ([]byte, error) {
	order, err := Decode(document)
	if err != nil {
		return nil, err
	}
	order.redact()
	return order.Encode()
}

func (o *Order) redact() {
	o.Customer, o.Note, o.Metadata, o.CancelReason = Customer{}, "", nil, ""
	o.BillingAddress = Address{Country: o.BillingAddress.Country}
	o.ShippingAddress = Address{Country: o.ShippingAddress.Country}
	o.Shipments = redactEach(o.Shipments, Shipment.redacted)
	o.Returns = redactEach(o.Returns, Return.redacted)
	o.Reversals = redactEach(o.Reversals, Reversal.redacted)
}

func redactEach[T Shipment | Return | Reversal](list []T, redacted func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = redacted(list[i])
	}
	return list
}

func (s Shipment) redacted() Shipment {
	if s.Reference == strings.TrimSpace(s.TrackingNumber) {
		s.Reference = ""
	}
	s.TrackingNumber = ""
	return s
}

func (r Return) redacted() Return {
	r.Reason = ""
	return r
}

func (r Reversal) redacted() Reversal {
	r.Reason = ""
	if r.Shipment != nil {
		r.Shipment = new(r.Shipment.redacted())
	}
	if r.Return != nil {
		r.Return = new(r.Return.redacted())
	}
	return r
}
