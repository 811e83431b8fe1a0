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
	OrderAmended   EventType = "order.amended"
	OrderShipped   EventType = "order.shipped"
	OrderReturned  EventType = "order.returned"
	OrderErased    EventType = "order.erased"
)

// EventTypes lists the types of event.
func EventTypes() []EventType {
	return []EventType{OrderCreated, OrderUpdated, OrderConfirmed, OrderFulfilled, OrderCancelled, OrderAmended, OrderShipped, OrderReturned, OrderErased}
}

// An Event is the step that gave an order one of its revisions.
type Event struct {
	ID       uuid.UUID `json:"id"`
	Type     EventType `json:"type"`
	OrderID  string    `json:"orderId"`
	Revision int64     `json:"revision"`
	Status   Status    `json:"status"`
	At       Time      `json:"at"`
}
