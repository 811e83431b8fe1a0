package orders

import (
	"fmt"
	"slices"

	"github.com/google/uuid"

	"onceward/internal/jsondoc"
)

// A Revision is an order as one event left it.
type Revision struct {
	Order Order
	Event Event
}

// A Change is the revisions that one request makes, oldest first. There are
// two when an order is created confirmed, or when a shipment completes it.
type Change []Revision

// Order returns the order as the change leaves it.
func (c Change) Order() *Order { return &c[len(c)-1].Order }

// A Step takes an order to its next revision. Each has a function, such as
// [ReadConfirm], that reads a request's members and returns the step they ask
// for. That function's error is a *FaultError.
type Step func(o Order, now Time, happened History) (Change, error)

// A History reports whether the order has ever had an event of some type.
type History func(EventType) (bool, error)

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
	confirmed, err := confirm(*created.Order(), now, nil)
	if err != nil {
		return nil, err
	}
	return append(created, confirmed...), nil
}

// Expect refuses to go on unless o is the revision that the caller reviewed.
func (o *Order) Expect(revision int64) error {
	if o.Revision == revision {
		return nil
	}
	return &ChangedError{StaleRevision, fmt.Sprintf(
		"The order is at revision %d, not the expected %d. Review it as it is now, then send a new request with a new key.",
		o.Revision, revision)}
}

// ReadConfirm reads the step that agrees to a complete draft.
func ReadConfirm(members jsondoc.Members) (Step, error) { return confirm, readNothing(members) }

func confirm(o Order, now Time, _ History) (Change, error) {
	if err := o.allow("be confirmed", Draft); err != nil {
		return nil, err
	}
	var faults []Fault
	if len(o.Items) == 0 {
		faults = append(faults, Fault{"/items", "Add at least one item before confirming."})
	}
	if o.Total.negative() {
		faults = append(faults, Fault{"/total", fmt.Sprintf("The total is %s; lower the discount before confirming.", o.Total)})
	}
	if faults != nil {
		return nil, &FaultError{ErrUnfit, faults}
	}
	return o.advance(Confirmed, OrderConfirmed, now), nil
}

// ReadFulfill reads the step that completes a confirmed order.
func ReadFulfill(members jsondoc.Members) (Step, error) {
	return func(o Order, now Time, _ History) (Change, error) {
		if err := o.allow("be fulfilled", Confirmed); err != nil {
			return nil, err
		}
		return o.advance(Fulfilled, OrderFulfilled, now), nil
	}, readNothing(members)
}

// ReadCancel reads the step that ends an order before it is fulfilled.
func ReadCancel(members jsondoc.Members) (Step, error) {
	var r reader
	var reason string
	for name, v := range members {
		if name == "reason" {
			reason = r.text(v, maxLongText)
		} else {
			r.unknown(name, v, []string{"reason"})
		}
	}
	return func(o Order, now Time, _ History) (Change, error) {
		if err := o.allow("be cancelled", Draft, Confirmed); err != nil {
			return nil, err
		}
		o.CancelReason = reason
		return o.advance(Cancelled, OrderCancelled, now), nil
	}, r.err()
}

// readNothing refuses every member, for the steps that take no input.
func readNothing(members jsondoc.Members) error {
	var r reader
	for name, v := range members {
		r.unknown(name, v, nil)
	}
	return r.err()
}

// allow refuses an action, such as "be edited", unless the order has one of the statuses.
func (o *Order) allow(action string, statuses ...Status) error {
	if slices.Contains(statuses, o.Status) {
		return nil
	}
	allowed := statuses[0]
	for _, status := range statuses[1:] {
		allowed += " or " + status
	}
	return &ChangedError{WrongStatus, fmt.Sprintf("The order's status is %s, and only a %s order can %s.", o.Status, allowed, action)}
}

// nextTime is the time of the order's next revision. Replicas' clocks differ,
// and an order's history must not run backwards.
func (o *Order) nextTime(now Time) Time { return max(now, o.UpdatedAt) }

// advance returns the next revision, and leaves o as it is.
func (o *Order) advance(status Status, what EventType, now Time) Change {
	next := *o
	next.Status, next.Revision, next.UpdatedAt = status, o.Revision+1, o.nextTime(now)
	return Change{{next, Event{ID: newID(), Type: what, OrderID: o.ID, Revision: next.Revision, Status: status, At: next.UpdatedAt}}}
}

// newID cannot fail, because reading from crypto/rand cannot.
func newID() uuid.UUID { return uuid.Must(uuid.NewV7()) }
