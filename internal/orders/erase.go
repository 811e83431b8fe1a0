package orders

import (
	"slices"

	"onceward/internal/jsondoc"
)

// ReadErase reads the step that removes an order's personal data. A store that
// commits its event must also redact every earlier revision.
func ReadErase(members jsondoc.Members) (Step, error) {
	return func(o Order, now Time, _ History) (Change, error) {
		o.redact()
		o.ErasedAt = new(o.nextTime(now))
		return o.advance(o.Status, OrderErased, now), nil
	}, readNothing(members)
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
	// The country stays, because tax records need it.
	o.BillingAddress = Address{Country: o.BillingAddress.Country}
	o.ShippingAddress = Address{Country: o.ShippingAddress.Country}
	o.Shipments, o.Returns = slices.Clone(o.Shipments), slices.Clone(o.Returns)
	for i := range o.Shipments {
		o.Shipments[i].TrackingNumber = ""
	}
	for i := range o.Returns {
		o.Returns[i].Reason = ""
	}
}
