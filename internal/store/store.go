// Package store joins keys and orders: it says what every store must do.
package store

import (
	"context"
	"errors"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
)

// A Store keeps every revision of every order, and the records of keys, each
// under its owner. Every call is bounded in time. Callers must not write to the
// bytes that they pass in or get back.
//
// Commit takes two special cases: the zero Change stores the record alone, as
// for a void, and a record whose key has no Name stores the change alone.
//
// Lookup, DurableOrder and Events return only what a failover cannot lose. The
// other reads may show a commit that a synchronous standby does not have yet.
type Store interface {
	idempotency.Store[Change]

	// Order returns an order's document, or nil if the owner has no such order.
	Order(ctx context.Context, owner, id string) ([]byte, error)
	// DurableOrder is like Order, for an answer that a caller will rely on.
	DurableOrder(ctx context.Context, owner, id string) ([]byte, error)
	// Revision returns an order's document as it stood at revision n. It also
	// returns the order's latest revision, or 0 if there is no such order. The
	// document is nil if there is no such revision, or if format 1 had not kept it.
	Revision(ctx context.Context, owner, id string, n int64) (document []byte, latest int64, err error)
	// Happened reports whether an order has had an event of this type.
	Happened(ctx context.Context, owner, id string, what orders.EventType) (bool, error)
	// Orders returns a page of a list, and whether more follow.
	Orders(context.Context, OrderQuery) (page []Listed, more bool, err error)
	// Events returns a page of the feed, oldest first.
	Events(context.Context, EventQuery) ([]Event, error)
	// LastPositions returns the position of each owner's newest event.
	LastPositions(ctx context.Context, owners []string) (map[string]int64, error)

	// Sweep deletes up to limit expired records, and returns how many.
	Sweep(ctx context.Context, limit int) (int, error)
	// Scrub does a bounded part of the work that erasures have left, and reports whether there is more.
	Scrub(context.Context) (more bool, err error)
	// Ping checks that the store could commit, without queueing behind other calls.
	Ping(context.Context) error
	Close() error
}

// Why a store cannot commit, where an operator can do something about it.
var (
	ErrNoStandby = errors.New("the synchronous standby has not confirmed: bring it back, or change synchronous_standby_names")
	ErrReadOnly  = errors.New("the database is read-only")
	ErrNoRoom    = errors.New("a write failed for lack of room: free some disk space")
	ErrFileLost  = errors.New("nothing can be stored safely until the server is restarted")
)

// ErrLate is the outcome of a commit that was dropped because its time had passed.
var ErrLate = errors.New("the commit was dropped: it was past its deadline, or older than the key retention")

// An Observer is told of each transaction that committed: how many requests it
// carried, and how long it took.
type Observer func(commits int, took time.Duration)

// An OrderFilter narrows a list. An empty field matches every order.
type OrderFilter struct {
	Status     orders.Status
	CustomerID string
	Email      string   // In any letter case.
	Words      []string // As [orders.Words] makes them. An order must hold them all.
	Dates      *DateRange
}

// A DateRange includes From, and does not include To.
type DateRange struct{ From, To orders.Time }

// A Place is where an order stands in a list. A list is newest first: by Date
// and then Position if it is filtered by dates, and otherwise by Position alone.
type Place struct {
	Date     orders.Time
	Position int64 // Of the order's first event.
}

// An OrderQuery asks for a page of a list.
type OrderQuery struct {
	Owner string
	OrderFilter
	After Place // The last order of the page before. Zero for the first page.
	Limit int
	// DocumentBytes asks for documents too, if it is not zero. See [Fitting].
	DocumentBytes int
}

// Listed is an order in a list.
type Listed struct {
	Place
	Summary  []byte // JSON.
	Document []byte
}

// An EventQuery asks for the events after a position.
type EventQuery struct {
	Owner   string
	OrderID string // Empty for all orders.
	After   int64
	Limit   int
	// Newest asks for the owner's newest event alone. Only Owner is then read.
	Newest bool
	// DocumentBytes asks for documents too, if it is not zero. See [Fitting].
	DocumentBytes int
}

// An Event is an order's event with its place in the feed and its cause. An
// owner's positions count up from 1 in the order of commit.
type Event struct {
	Position int64 `json:"-"`
	orders.Event
	IdempotencyKey string `json:"idempotencyKey,omitzero"`
	CorrelationID  string `json:"correlationId,omitzero"`
	Actor          string `json:"actor,omitzero"`
	Document       []byte `json:"-"`
}

// Fitting returns how many documents of these sizes a page of so many bytes
// holds. It always holds the first.
func Fitting(sizes []int, bytes int) int {
	for i, size := range sizes {
		if bytes -= size; bytes < 0 && i > 0 {
			return i
		}
	}
	return len(sizes)
}
