package api

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
)

const (
	answerPrefix = `{"order":`
	answerSuffix = `}`
)

func orderAnswer(document []byte) []byte {
	return slices.Concat([]byte(answerPrefix), document, []byte(answerSuffix))
}

func (s *server) getOrder(r *http.Request) ([]byte, error) {
	if err := withNoQuery(r, nil); err != nil {
		return nil, err
	}
	document, err := s.loadOrder(r, pathParam(r, "id"))
	if err != nil {
		return nil, err
	}
	return orderAnswer(document), nil
}

func (s *server) loadOrder(r *http.Request, id string) ([]byte, error) {
	if !orders.ValidID(id) {
		return nil, errOrderNotFound
	}
	document, err := s.Store.Order(storeContext(r), callOf(r).owner, id)
	switch {
	case err != nil:
		return nil, idempotency.Unavailable(err)
	case document == nil:
		return nil, errOrderNotFound
	default:
		return document, s.draw(r, len(document))
	}
}

// storeContext outlives a caller that hangs up, which is no failure of the
// store, and must not cost it a connection. The store has its own deadline.
func storeContext(r *http.Request) context.Context { return context.WithoutCancel(r.Context()) }

type orderPage struct {
	Orders     []jsontext.Value `json:"orders"`
	NextCursor string           `json:"nextCursor,omitzero"`
}

func (s *server) listOrders(r *http.Request) ([]byte, error) {
	owner := callOf(r).owner
	q := readQuery(r, "status", "customerId", "limit", "cursor")
	filter := store.OrderFilter{
		Status:     orders.Status(q.checked("status", isStatus, "Must be draft, confirmed, fulfilled or cancelled.")),
		CustomerID: q.checked("customerId", orders.ValidCustomerID, "Must be UTF-8 text of up to 255 characters, with no control characters."),
	}
	limit, before := q.limit(), cmp.Or(q.cursor(listScope(owner)).position, math.MaxInt64)
	if err := q.faults.orNil(); err != nil {
		return nil, err
	}

	// One more than the page tells whether it is the last.
	listed, err := s.Store.Orders(storeContext(r), store.OrderQuery{Owner: owner, OrderFilter: filter, Before: before, Limit: limit + 1})
	if err != nil {
		return nil, idempotency.Unavailable(err)
	}
	var page orderPage
	if len(listed) > limit {
		listed = listed[:limit]
		page.NextCursor = cursor{position: listed[limit-1].Position}.encode(listScope(owner))
	}
	for _, order := range listed {
		page.Orders = append(page.Orders, order.Summary)
	}
	return json.Marshal(&page)
}

func isStatus(text string) bool { return slices.Contains(orders.Statuses(), orders.Status(text)) }
