package orders

import (
	"cmp"
	"fmt"
	"slices"

	"onceward/internal/fault"
)

// A Shipment is a part of an order that has left the shop.
type Shipment struct {
	Number         int    `json:"number"`
	Lines          []Line `json:"lines"`
	Carrier        string `json:"carrier,omitzero" erasure:"kept"`
	TrackingNumber string `json:"trackingNumber,omitzero" erasure:"personal"`
	Reference      string `json:"reference,omitzero" erasure:"personal"` // It is often a tracking number.
	At             Time   `json:"at"`
}

// Ship records a shipment.
type Ship struct {
	Report
	Lines                   []Line
	Carrier, TrackingNumber string
}

func (c Ship) compareWith(o *Order, found func(same, reversed bool)) {
	for i, shipment := range o.EveryShipment() {
		if shipment.Reference == c.Reference {
			found(sameLines(shipment.Lines, c.Lines), i >= len(o.Shipments))
		}
	}
}

func (c Ship) apply(o Order, s Occasion) (Change, error) {
	if err := c.checkStatus(&o, s); err != nil {
		return nil, err
	}
	var faults fault.Faults
	if count := len(o.Shipments); count >= maxMovements {
		faults.Add("/lines", "The order has %d shipments, and the limit is %d. To ship the rest, fulfill the order.", count, maxMovements)
	}
	o.checkLines(&faults, c.Lines, o.unshipped(), "ship")
	if err := faults.Err(); err != nil {
		return nil, err
	}
	o.addShipment(Shipment{Lines: c.Lines, Carrier: c.Carrier, TrackingNumber: c.TrackingNumber, Reference: c.Reference, At: s.at()})
	if o.Status != Confirmed {
		return s.advance(o, o.Status, OrderShipped), nil
	}
	return s.advanceAndFollow(o, OrderShipped), nil
}

// checkStatus lets a parcel be reported late. Its reference shows that it has left, whatever was decided meanwhile.
func (c Ship) checkStatus(o *Order, s Occasion) error {
	if o.Status == Confirmed {
		return nil
	}
	switch confirmed, err := s.everConfirmed(o); {
	case err != nil:
		return err
	case !confirmed:
		return o.allow("be shipped", Confirmed)
	case c.Reference == "":
		return &ChangedError{WrongStatus, fmt.Sprintf("The order's status is %s, and only a confirmed order can be shipped. To record a parcel that has left all the same, send its reference.", o.Status)}
	default:
		return nil
	}
}

func (o *Order) addShipment(shipment Shipment) {
	shipment.Number = len(o.EveryShipment()) + 1
	o.Shipments = append(slices.Clip(o.Shipments), shipment)
}

// recordFulfilment makes a shipment of the units that only [Fulfill] covered.
// They must stay shipped when a correction reopens the order.
func (s Occasion) recordFulfilment(o *Order) error {
	if o.Status != Fulfilled {
		return nil
	}
	var lines []Line
	for i, units := range o.unshipped() {
		if units > 0 {
			lines = append(lines, Line{int64(i + 1), units})
		}
	}
	if lines == nil {
		return nil
	}
	fulfilledAt, err := s.LastTime(OrderFulfilled)
	o.addShipment(Shipment{Lines: lines, At: *cmp.Or(fulfilledAt, &o.UpdatedAt)})
	return err
}

// AmendShipment corrects how a shipment travels.
type AmendShipment struct {
	Number                  int
	Carrier, TrackingNumber Replacement[string]
}

func (c AmendShipment) apply(o Order, s Occasion) (Change, error) {
	i := slices.IndexFunc(o.Shipments, func(shipment Shipment) bool { return shipment.Number == c.Number })
	if i < 0 {
		return nil, ErrNoMovement
	}
	o.Shipments = slices.Clone(o.Shipments)
	c.Carrier.applyTo(&o.Shipments[i].Carrier)
	c.TrackingNumber.applyTo(&o.Shipments[i].TrackingNumber)
	return s.advance(o, o.Status, OrderAmended), nil
}

// EveryShipment returns the shipments, followed by those that were reversed.
func (o *Order) EveryShipment() []Shipment {
	return withReversed(o.Shipments, o.Reversals, func(r Reversal) *Shipment { return r.Shipment })
}

// Shipped counts the units of each item that have been shipped. In a fulfilled order, all have.
func (o *Order) Shipped() []int64 {
	if o.Status == Fulfilled {
		return o.ordered()
	}
	return o.inShipments()
}

func (o *Order) inShipments() []int64 {
	units := make([]int64, len(o.Items))
	for _, shipment := range o.Shipments {
		addLines(units, shipment.Lines)
	}
	return units
}

// unshipped counts the units of each item that are in no shipment.
func (o *Order) unshipped() []int64 { return subtract(o.ordered(), o.inShipments()) }
