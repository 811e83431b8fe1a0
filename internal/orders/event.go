package orders

import "github.com/google/uuid"

// EventType says what happened to an order.
type EventType string

// The types of event.
const (
	OrderCreated   EventType = "order.created"
	OrderUpdated   EventType = "order.updated"
	OrderConfirmed EventType = "order.confirmed"
	OrderFulfilled EventType = "order.fulfilled"
	OrderCancelled EventType = "order.cancelled"
)

// An Event is the step that gave an order one of its revisions.
type Event struct {
	ID       uuid.UUID `json:"id"`
	Type     EventType `json:"type"`
	OrderID  string    `json:"orderId"`
	Revision int64     `json:"revision"`
	Status   Status    `json:"status"`
	At       Time      `json:"at"`
}
