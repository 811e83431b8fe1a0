package orders

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
)

// A Change is an order's next revision and the events that lead to it.
type Change struct {
	Order  Order
	From   int64 // The revision that was read; 0 creates.
	Events []Event
}

// Create makes a draft, and confirms it in the same change if in asks for that.
func Create(in Input, now Time) (Change, error) {
	order := Order{ID: in.ID, Contents: in.Contents, CreatedAt: now}
	if order.ID == "" {
		order.ID = newID().String()
	}
	created := order.advance(Draft, OrderCreated, now)
	if !in.Confirmed {
		return created, nil
	}
	confirmed, err := created.Order.Confirm(now)
	if err != nil {
		return Change{}, err
	}
	return Change{Order: confirmed.Order, Events: append(created.Events, confirmed.Events...)}, nil
}

// Expect refuses to go on unless o is the revision that the caller reviewed.
func (o Order) Expect(revision int64) error {
	if o.Revision == revision {
		return nil
	}
	return &ChangedError{fmt.Sprintf(
		"The order is at revision %d, not the expected %d. Review it as it is now, then send a new request with a new key.",
		o.Revision, revision)}
}

// Edit changes a draft's contents.
func (o Order) Edit(edit Edit, now Time) (Change, error) {
	err := o.allow("edited", Draft)
	if err != nil {
		return Change{}, err
	}
	if o.Contents, err = edit.mergedWith(o.Contents); err != nil {
		return Change{}, err
	}
	return o.advance(Draft, OrderUpdated, now), nil
}

// Confirm commits to a draft that is complete.
func (o Order) Confirm(now Time) (Change, error) {
	if err := o.allow("confirmed", Draft); err != nil {
		return Change{}, err
	}
	var faults []Fault
	if len(o.Items) == 0 {
		faults = append(faults, Fault{"/items", "Add at least one item before confirming."})
	}
	if o.Total.negative() {
		faults = append(faults, Fault{"/total", fmt.Sprintf("The total is %s; lower the discount before confirming.", o.Total)})
	}
	if faults != nil {
		return Change{}, &FaultError{ErrUnfit, faults}
	}
	return o.advance(Confirmed, OrderConfirmed, now), nil
}

// Fulfill completes a confirmed order.
func (o Order) Fulfill(now Time) (Change, error) {
	if err := o.allow("fulfilled", Confirmed); err != nil {
		return Change{}, err
	}
	return o.advance(Fulfilled, OrderFulfilled, now), nil
}

// Cancel ends an order that has not been fulfilled.
func (o Order) Cancel(reason string, now Time) (Change, error) {
	if err := o.allow("cancelled", Draft, Confirmed); err != nil {
		return Change{}, err
	}
	o.CancelReason = reason
	return o.advance(Cancelled, OrderCancelled, now), nil
}

func (o Order) allow(step string, from ...Status) error {
	if slices.Contains(from, o.Status) {
		return nil
	}
	allowed := from[0]
	for _, status := range from[1:] {
		allowed += " or " + status
	}
	return &ChangedError{fmt.Sprintf("The order's status is %s, and only a %s order can be %s.", o.Status, allowed, step)}
}

func (o Order) advance(status Status, what EventType, now Time) Change {
	from := o.Revision
	// Replicas' clocks differ, and an order's history must not run backwards.
	o.Status, o.Revision, o.UpdatedAt = status, from+1, max(now, o.UpdatedAt)
	event := Event{ID: newID(), Type: what, OrderID: o.ID, Revision: o.Revision, Status: status, At: o.UpdatedAt}
	return Change{Order: o, From: from, Events: []Event{event}}
}

// newID cannot fail, because reading from crypto/rand cannot.
func newID() uuid.UUID { return uuid.Must(uuid.NewV7()) }
