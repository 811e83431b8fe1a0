package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

func (s *server) getOrder(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	if err := web.ReadQuery(r).Faults.Err(); err != nil {
		return nil, err
	}
	current, err := findOrder(ctx, s.store.Order, caller.Owner, web.PathParam(r, "id"))
	if err != nil {
		return nil, err
	}
	document, err := orders.WithBalance(current.Document)
	return store.OrderBody(document), err
}

// An orderReader is the store's Order or DurableOrder.
type orderReader func(ctx context.Context, owner, id string) (store.Current, error)

func findOrder(ctx context.Context, read orderReader, owner, id string) (store.Current, error) {
	if err := checkOrderID(id); err != nil {
		return store.Current{}, err
	}
	current, err := read(ctx, owner, id)
	if err == nil && current.Document == nil {
		err = errOrderNotFound
	}
	return current, err
}

func readOrderID(q *web.Query) string {
	return q.Checked("orderId", orders.ValidID, "An order's ID is "+orders.IDRule+".")
}

// checkOrderID keeps from the store an ID that no order can have.
func checkOrderID(id string) error {
	if id == "" {
		return web.Explain(errOrderNotFound, "The path has a doubled slash where the order's ID belongs.")
	}
	if !orders.ValidID(id) {
		return errOrderNotFound
	}
	return nil
}

func (s *server) getRevision(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	q, id := web.ReadQuery(r), web.PathParam(r, "id")
	// A number that is out of range comes back as the largest, which no order has reached.
	n, err := strconv.ParseUint(web.PathParam(r, "n"), 10, 63)
	if n == 0 || err != nil && !errors.Is(err, strconv.ErrRange) {
		q.AddFault("n", "A revision is a whole number above zero, such as 1.")
	}
	if err := q.Faults.Err(); err != nil {
		return nil, err
	}
	if err := checkOrderID(id); err != nil {
		return nil, err
	}

	switch document, latest, err := s.store.Revision(ctx, caller.Owner, id, int64(n)); {
	case err != nil:
		return nil, err
	case latest == 0:
		return nil, errOrderNotFound
	case int64(n) > latest:
		return nil, web.Explain(errRevisionNotFound, fmt.Sprintf("The order has no such revision. Its latest is %d.", latest))
	case document == nil:
		return nil, web.Explain(errRevisionNotFound, "The order skipped this number after a restore, or the revision's contents were gone before the store was upgraded to keep history. "+
			"GET /api/events?orderId=ID lists its revisions.")
	default:
		return store.OrderBody(document), nil
	}
}
