package orders

import (
	"fmt"
	"slices"

	"onceward/internal/fault"
)

// Confirm agrees to a complete draft.
type Confirm struct{}

func (Confirm) apply(o Order, s Occasion) (Change, error) {
	if err := o.allow("be confirmed", Draft); err != nil {
		return nil, err
	}
	var faults fault.Faults
	if len(o.Items) == 0 {
		faults.Add("/items", "Add at least one item before confirming.")
	}
	if o.Total.negative() {
		faults.Add("/total", "The total is %s; lower the discount before confirming.", o.Total)
	}
	o.checkIncludedTaxFits(&faults)
	o.checkTaxFitsDiscount(&faults, nil)
	if faults != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnfit, faults)
	}
	return s.advance(o, Confirmed, OrderConfirmed), nil
}

// Fulfill completes a confirmed order. Every unit then counts as shipped.
type Fulfill struct{}

func (Fulfill) apply(o Order, s Occasion) (Change, error) {
	if err := o.allow("be fulfilled", Confirmed); err != nil {
		return nil, err
	}
	return s.advance(o, Fulfilled, OrderFulfilled), nil
}

// Cancel ends an order before it is fulfilled.
type Cancel struct {
	Reason      string
	KeepRefunds bool
}

func (c Cancel) apply(o Order, s Occasion) (Change, error) {
	if err := o.allow("be cancelled", Draft, Confirmed); err != nil {
		return nil, err
	}
	if len(o.Shipments) > 0 && len(o.Returns) > 0 && !c.KeepRefunds {
		var faults fault.Faults
		askAboutLowering(&faults, agreedBook(&o.Contents), o.Returns)
		if faults != nil {
			return nil, faults
		}
	}
	o.CancelReason = c.Reason
	return s.advance(o, Cancelled, OrderCancelled), nil
}

// Reopen undoes [Cancel] or [Fulfill].
type Reopen struct{}

func (Reopen) apply(o Order, s Occasion) (Change, error) {
	if err := o.allow("be reopened", Cancelled, Fulfilled); err != nil {
		return nil, err
	}
	if o.Status == Fulfilled && slices.Max(o.unshipped()) == 0 {
		return nil, &ChangedError{WrongStatus, "The order's shipments cover everything, so it cannot be reopened. Reverse a shipment, or adjust the order."}
	}
	if err := o.checkReturnsWereShipped(); err != nil {
		return nil, err
	}
	confirmed, err := s.everConfirmed(&o)
	if err != nil {
		return nil, err
	}
	o.CancelReason = ""
	if !confirmed {
		return s.advance(o, Draft, OrderReopened), nil
	}
	o.Status = Confirmed
	o.divideFormerRefunds()
	return s.advanceAndFollow(o, OrderReopened), nil // Parcels that left after a cancellation can have completed it.
}

func (s Occasion) everConfirmed(o *Order) (bool, error) {
	if o.Status == Cancelled {
		confirmedAt, err := s.LastTime(OrderConfirmed)
		return confirmedAt != nil, err
	}
	return o.Status != Draft, nil
}
