package orders

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
)

// A Revision is an order as one event left it.
type Revision struct {
	Order Order
	Event Event
	// OfCreate says that a create itself made the revision, so the order's placedAt dates it.
	OfCreate bool
}

// A Change is the revisions that one request makes, oldest first. A step makes two
// when the status follows from it, and so does the create of a confirmed order.
type Change []Revision

// Order returns the order as the change leaves it.
func (c Change) Order() *Order { return &c[len(c)-1].Order }

// ReversesRefund reports whether the change undoes a return that had a refund.
func (c Change) ReversesRefund() bool {
	return slices.ContainsFunc(c, func(r Revision) bool {
		return r.Event.Type == ReturnReversed && r.Order.Reversals[len(r.Order.Reversals)-1].Return.Refund != nil
	})
}

// A Command is what a caller asks of an existing order, such as [Confirm] or [Ship].
type Command interface {
	// apply gets a shallow copy of the order, so it must clone a list before it changes one.
	apply(o Order, s Occasion) (Change, error)
}

// A Step is a command, and when it really happened.
type Step struct {
	Command Command
	At      *Time // Nil if it happens as it is recorded.
}

// An Occasion is what a step needs to know beyond the order.
type Occasion struct {
	Now Time
	// Review is what the caller reviewed. The order has been checked against it.
	Review Review
	// Restored says that the order comes from a backup, and has taken no step since.
	Restored bool
	// LastTime looks in the order's history for its latest event of a type, and
	// returns when that happened. It returns nil if there was none.
	LastTime func(EventType) (*Time, error)

	occurredAt *Time // The step's At.
}

// Apply returns what the step makes of an order, and leaves that as it is.
func (s Step) Apply(o *Order, occasion Occasion) (Change, error) {
	if err := s.checkDate(o); err != nil {
		return nil, err
	}
	// Replicas' clocks differ, and an order's history must not run backwards.
	occasion.Now, occasion.occurredAt = max(occasion.Now, o.UpdatedAt), s.At
	next := *o
	if next.Status != Cancelled {
		next.divideFormerRefunds()
	}
	return s.Command.apply(next, occasion)
}

// at is the time of the movement that the step appends.
func (s Occasion) at() Time {
	if s.occurredAt != nil {
		return *s.occurredAt
	}
	return s.Now
}

// advance makes o its next revision.
func (s Occasion) advance(o Order, status Status, what EventType) Change {
	o.Status, o.Revision, o.UpdatedAt = status, o.Revision+1, s.Now
	if s.Restored {
		// A restore loses revisions, whose numbers must not be used again and are unknown. No order takes a step every ten
		// microseconds, so the time in that unit is above them all.
		o.Revision = max(o.Revision, int64(s.Now/10))
	}
	o.updateBalance()
	return Change{{Order: o, Event: Event{ID: newID(), Type: what, OrderID: o.ID, Revision: o.Revision, Status: status, At: s.Now, OccurredAt: s.occurredAt}}}
}

// advanceAndFollow is like advance. If the status then no longer fits what is
// left to ship, it adds a second revision that fulfils or reopens the order.
func (s Occasion) advanceAndFollow(o Order, what EventType) Change {
	change := s.advance(o, o.Status, what)
	switch complete := slices.Max(o.unshipped()) == 0; {
	case complete && o.Status == Confirmed:
		return append(change, s.advance(*change.Order(), Fulfilled, OrderFulfilled)...)
	case !complete && o.Status == Fulfilled:
		return append(change, s.advance(*change.Order(), Confirmed, OrderReopened)...)
	default:
		return change
	}
}

// A Review names the revision on which a caller decided. A zero field is not checked.
type Review struct {
	Revision  int64
	UpdatedAt *Time // After a loss of data two revisions can have one number, and this tells them apart.
}

// Expect refuses to go on unless o is the revision that the caller reviewed.
func (o *Order) Expect(review Review) error {
	const advice = "Review it as it is now, then send a new request with a new key."
	switch {
	case review.Revision != 0 && review.Revision != o.Revision:
		return &ChangedError{StaleRevision, fmt.Sprintf("The order is at revision %d, not the expected %d. %s", o.Revision, review.Revision, advice)}
	case review.UpdatedAt != nil && *review.UpdatedAt != o.UpdatedAt:
		return &ChangedError{StaleRevision, fmt.Sprintf("The order was updated at %s, not at the expected %s. %s", o.UpdatedAt, review.UpdatedAt, advice)}
	default:
		return nil
	}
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

// newID cannot fail, because reading from crypto/rand cannot.
func newID() uuid.UUID { return uuid.Must(uuid.NewV7()) }
