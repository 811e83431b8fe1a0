package orders

import (
	"fmt"
	"slices"

	"onceward/internal/jsondoc"
)

// A Shipment is a part of an order that has left the shop.
type Shipment struct {
	Number         int    `json:"number"`
	Lines          []Line `json:"lines"`
	Carrier        string `json:"carrier,omitzero"`
	TrackingNumber string `json:"trackingNumber,omitzero"`
	At             Time   `json:"at"`
}

const maxShipments = 100

// ReadShip reads the step that records a shipment.
func ReadShip(members jsondoc.Members) (Step, error) {
	var r reader
	var shipment Shipment
	hasLines := false
	for name, v := range members {
		switch name {
		case "lines":
			shipment.Lines, hasLines = r.lines(v), !blank(v)
		case "carrier":
			shipment.Carrier = r.text(v, maxText)
		case "trackingNumber":
			shipment.TrackingNumber = r.text(v, maxText)
		default:
			r.unknown(name, v, []string{"lines", "carrier", "trackingNumber"})
		}
	}
	if !hasLines {
		r.faultAt("/lines", "A shipment needs at least one line, such as "+linesExample+". To ship all that is left, fulfill the order.")
	}
	return func(o Order, now Time, _ History) (Change, error) { return ship(o, shipment, now) }, r.err()
}

func ship(o Order, shipment Shipment, now Time) (Change, error) {
	if err := o.allow("be shipped", Confirmed); err != nil {
		return nil, err
	}
	var r reader
	if len(o.Shipments) >= maxShipments {
		r.faultAt("/lines", fmt.Sprintf("The order has %d shipments, which is the limit. To ship the rest, fulfill the order.", maxShipments))
	}
	unshipped := subtract(o.ordered(), o.shipped())
	r.take(&o, shipment.Lines, unshipped, "ship")
	if err := r.err(); err != nil {
		return nil, err
	}

	shipment.Number, shipment.At = len(o.Shipments)+1, o.nextTime(now)
	o.Shipments = append(slices.Clip(o.Shipments), shipment)
	change := o.advance(Confirmed, OrderShipped, now)
	if slices.Max(unshipped) == 0 {
		change = append(change, change.Order().advance(Fulfilled, OrderFulfilled, now)...)
	}
	return change, nil
}

// shipped counts the units of each item that have been shipped.
func (o *Order) shipped() []int64 {
	if o.Status == Fulfilled {
		return o.ordered()
	}
	units := make([]int64, len(o.Items))
	for _, shipment := range o.Shipments {
		addLines(units, shipment.Lines)
	}
	return units
}
