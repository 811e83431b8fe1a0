package orders

import (
	"cmp"

	"github.com/google/uuid"
)

// EventType says what happened to an order.
type EventType string

// The types of event.
const (
	OrderCreated     EventType = "order.created"
	OrderUpdated     EventType = "order.updated"
	OrderConfirmed   EventType = "order.confirmed"
	OrderFulfilled   EventType = "order.fulfilled"
	OrderCancelled   EventType = "order.cancelled"
	OrderAmended     EventType = "order.amended"
	OrderShipped     EventType = "order.shipped"
	OrderReturned    EventType = "order.returned"
	OrderErased      EventType = "order.erased"
	OrderPaid        EventType = "order.paid"
	OrderRepaid      EventType = "order.repaid"
	OrderAdjusted    EventType = "order.adjusted"
	OrderReopened    EventType = "order.reopened"
	ShipmentReversed EventType = "order.shipment_reversed"
	ReturnReversed   EventType = "order.return_reversed"
	PaymentReversed  EventType = "order.payment_reversed"
)

// EventTypes lists the types of event.
func EventTypes() []EventType {
	return []EventType{
		OrderCreated, OrderUpdated, OrderConfirmed, OrderFulfilled, OrderCancelled, OrderAmended, OrderShipped, OrderReturned, OrderErased,
		OrderPaid, OrderRepaid, OrderAdjusted, OrderReopened, ShipmentReversed, ReturnReversed, PaymentReversed,
	}
}

// An Event is the step that gave an order one of its revisions.
type Event struct {
	ID         uuid.UUID `json:"id"`
	Type       EventType `json:"type"`
	OrderID    string    `json:"orderId"`
	Revision   int64     `json:"revision"`
	Status     Status    `json:"status"`
	At         Time      `json:"at"`                  // When it was recorded.
	OccurredAt *Time     `json:"occurredAt,omitzero"` // When it happened, if the caller said.
}

// HappenedAt is when the event happened or, if the caller did not say, when it was recorded.
func (e *Event) HappenedAt() Time { return *cmp.Or(e.OccurredAt, &e.At) }
