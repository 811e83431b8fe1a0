package orders

import (
	"maps"

	"onceward/internal/fault"
)

// Amend changes the details which do not affect what was agreed.
type Amend struct {
	Details
	// Metadata is merged by name, so that two programs keep each other's names.
	// An empty value removes its name.
	Metadata map[string]string
}

func (a Amend) apply(o Order, s setting) (Change, error) {
	if a.ShippingAddress.Sent {
		if err := o.allow("have its shipping address amended", Draft, Confirmed); err != nil {
			return nil, err
		}
	}
	a.applyTo(&o.Contents)

	merged := map[string]string{}
	maps.Copy(merged, o.Metadata)
	maps.Copy(merged, a.Metadata)
	maps.DeleteFunc(merged, func(_, value string) bool { return value == "" })
	if len(merged) > MaxMetadata {
		return nil, fault.New("/metadata", "The order would have %d names; keep %d or fewer. An empty value removes a name.", len(merged), MaxMetadata)
	}
	o.Metadata = merged
	return s.advance(o, o.Status, OrderAmended), nil
}
