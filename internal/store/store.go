// Package store joins keys and orders: it says what a store must do, and holds
// the conditions of a commit, which are the same for every backend.
package store

import (
	"context"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
)

// A Store keeps orders, their events and the records of keys, each under its
// owner. Every call is bounded in time. Callers must not write to the bytes
// that they pass in or get back.
//
// Commit takes two special cases: the zero Change stores the record alone, as
// for a void, and a record whose key has no Name stores the change alone.
type Store interface {
	idempotency.Store[Change]

	// Order returns an order's JSON, or nil if the owner has no such order.
	Order(ctx context.Context, owner, id string) ([]byte, error)
	// Orders returns a page of summaries, newest first.
	Orders(context.Context, OrderQuery) ([]Listed, error)
	// Events returns a page of the feed, oldest first.
	Events(context.Context, EventQuery) ([]Event, error)

	// Sweep deletes up to limit expired records, and returns how many.
	Sweep(ctx context.Context, limit int) (int, error)
	// Ping checks that the store answers, without queueing behind other calls.
	Ping(context.Context) error
	Close() error
}

// An OrderFilter narrows a list. An empty field matches every order.
type OrderFilter struct {
	Status     orders.Status
	CustomerID string
}

// An OrderQuery asks for the orders created before a position.
type OrderQuery struct {
	Owner string
	OrderFilter
	Before int64
	Limit  int
}

// Listed is an order in a list. Its position is that of its first event.
type Listed struct {
	Position int64
	Summary  []byte // JSON.
}

// An EventQuery asks for the events after a position.
type EventQuery struct {
	Owner   string
	OrderID string // Empty for all orders.
	After   int64
	Limit   int
}

// An Event is an order's event with its place in the feed and its cause. An
// owner's positions rise in the order of commit.
type Event struct {
	Position int64 `json:"-"`
	orders.Event
	IdempotencyKey string `json:"idempotencyKey,omitzero"`
	CorrelationID  string `json:"correlationId,omitzero"`
}
