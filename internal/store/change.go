package store

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"onceward/internal/ledger"
	"onceward/internal/orders"
)

// A Change is an order's change as stores take it. Its own request encodes it
// before the commit, so that a store's one writer has only bytes to move.
type Change struct {
	Before    *orders.Order // As it was read. Nil if the change creates the order.
	After     *orders.Order
	Revisions []Revision // Oldest first.
	Actor     string     // The name of the token that asked for it.

	body []byte
	size int
}

// A Revision is an event, the order's document as the event left it, and its entries in the ledger.
type Revision struct {
	Event    orders.Event
	Customer orders.Customer // A list of steps can have one that is neither the first nor the last.
	Document []byte
	Entries  []ledger.Entry
}

// ErrTooLarge is why a change was not encoded.
var ErrTooLarge = errors.New("the revisions are too large")

// NewChange encodes a change for Commit.
func NewChange(before *orders.Order, change orders.Change, actor string) (Change, error) {
	return NewChangeWithin(math.MaxInt, before, change, actor)
}

// NewChangeWithin is like NewChange, but stops as soon as the documents exceed so many bytes.
func NewChangeWithin(maxBytes int, before *orders.Order, change orders.Change, actor string) (Change, error) {
	c := Change{Before: before, After: change.Order(), Revisions: make([]Revision, len(change)), Actor: actor}
	standing := ledger.StandingOf(before)
	for i := range change {
		made := &change[i]
		document, err := made.Order.Encode()
		if err != nil {
			return Change{}, fmt.Errorf("encoding an order: %w", err)
		}
		c.size += len(document)
		if c.size > maxBytes {
			return Change{}, ErrTooLarge
		}
		c.Revisions[i] = Revision{made.Event, made.Order.Customer, document, standing.Advance(&made.Order, made.Event, made.OfCreate)}
	}
	c.body = OrderBody(c.Document())
	return c, nil
}

// Body implements [idempotency.Change].
func (c Change) Body() []byte { return c.body }

// Size is the bytes of all its documents.
func (c Change) Size() int { return c.size }

// Document returns the order's document after the change.
func (c Change) Document() []byte { return c.Revisions[len(c.Revisions)-1].Document }

// IsZero reports whether there is no change, as in a void.
func (c Change) IsZero() bool { return c.After == nil }

// From returns the revision that was read, or 0 if the change creates the order.
func (c Change) From() int64 {
	if c.Before == nil {
		return 0
	}
	return c.Before.Revision
}

// Erases reports whether every earlier revision must lose its personal data.
func (c Change) Erases() bool { return c.Revisions[0].Event.Type == orders.OrderErased }

// OrderBody returns the body that carries an order's document. Replays are made
// with it, so its bytes can never change.
func OrderBody(document []byte) []byte {
	return slices.Concat([]byte(`{"order":`), document, []byte(`}`))
}
