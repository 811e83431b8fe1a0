package orders

import (
	"fmt"
	"slices"
	"strings"

	"onceward/internal/fault"
)

// Erase removes an order's personal data, but for what tax law makes a shop keep. A store
// that commits its event must also [Redact] every earlier revision. Those lose what Keep names too.
type Erase struct {
	Keep []string // Each is KeepBillingAddress, or KeepMetadata and a name.
}

// What an erasure can keep.
const (
	KeepBillingAddress = "billingAddress"
	KeepMetadata       = "metadata."
)

func (c Erase) apply(o Order, s Occasion) (Change, error) {
	before := o.Contents
	o.redact()
	o.Metadata = map[string]string{}
	var faults fault.Faults
	for i, kept := range c.Keep {
		switch name := strings.TrimPrefix(kept, KeepMetadata); {
		case kept == KeepBillingAddress:
			o.BillingAddress = before.BillingAddress
		case before.Metadata[name] != "":
			o.Metadata[name] = before.Metadata[name]
		default:
			faults.Add(fmt.Sprint("/keep/", i), "The order's metadata has no %.60q, so nothing was erased. Check its spelling and its letter case, or leave it out.", name)
		}
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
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
	s.TrackingNumber, s.Reference = "", ""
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
