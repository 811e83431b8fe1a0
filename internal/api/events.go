package api

import (
	"net/http"

	"github.com/go-json-experiment/json"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
)

type eventPage struct {
	Events     []store.Event `json:"events"`
	NextCursor string        `json:"nextCursor"`
}

func (s *server) listEvents(r *http.Request) ([]byte, error) {
	q := readQuery(r, "orderId", "limit", "cursor")
	orderID := q.checked("orderId", orders.ValidID, "An order's ID is "+orders.IDRule+".")
	limit, last := q.limit(), q.cursor(feedScope)
	if err := q.faults.orNil(); err != nil {
		return nil, err
	}

	events, err := s.Store.Events(storeContext(r), store.EventQuery{Owner: callOf(r).owner, OrderID: orderID, After: last.position, Limit: limit})
	if err != nil {
		return nil, idempotency.Unavailable(err)
	}
	// Checked after the page is read, so that a restore between the two reads is noticed.
	if err := s.checkHeld(r, last); err != nil {
		return nil, err
	}
	if n := len(events); n > 0 {
		last = cursor{events[n-1].Position, events[n-1].ID}
	}
	return json.Marshal(&eventPage{events, last.encode(feedScope)})
}

// checkHeld makes sure that the store holds the very event that a cursor names.
func (s *server) checkHeld(r *http.Request, c cursor) error {
	if c == (cursor{}) {
		return nil
	}
	held, err := s.Store.Events(storeContext(r), store.EventQuery{Owner: callOf(r).owner, After: c.position - 1, Limit: 1})
	switch {
	case err != nil:
		return idempotency.Unavailable(err)
	case len(held) == 0 || (cursor{held[0].Position, held[0].ID}) != c:
		return errCursorExpired
	default:
		return nil
	}
}
