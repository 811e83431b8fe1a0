package store

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"

	"onceward/internal/orders"
)

// A Change is an order's change as stores keep it. It is encoded before the
// commit, by its own request, so that the one writer has only bytes to move.
type Change struct {
	OrderID string
	OrderFilter
	From     int64 // The revision that was read; 0 creates.
	Revision int64
	Document []byte // The order's JSON.
	Summary  []byte
	Events   []orders.Event
}

// Stage encodes a change for Commit.
func Stage(change orders.Change) Change {
	order := &change.Order
	var summary [512]byte
	return Change{
		OrderID:     order.ID,
		OrderFilter: OrderFilter{order.Status, strings.Clone(order.Customer.ID)},
		From:        change.From,
		Revision:    order.Revision,
		Document:    order.AppendJSON(make([]byte, 0, 256+128*len(order.Items))),
		Summary:     bytes.Clone(order.AppendSummaryJSON(summary[:0])),
		Events:      change.Events,
	}
}

// Decode reads an order that a store returned. Nothing is recomputed.
func Decode(document []byte) (orders.Order, error) {
	var order orders.Order
	err := json.Unmarshal(document, &order)
	return order, err
}
