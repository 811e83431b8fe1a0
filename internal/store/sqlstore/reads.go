package sqlstore

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"onceward/internal/orders"
	"onceward/internal/store"
)

func (s *Store) query(ctx context.Context, query string, args []any, each func(Row) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Deadline)
	defer cancel()
	return s.db.Query(ctx, query, args, each)
}

// Order implements [store.Store].
func (s *Store) Order(ctx context.Context, owner, id string) ([]byte, error) {
	var document []byte
	err := s.query(ctx, "SELECT document FROM orders WHERE owner = $1 AND id = $2", []any{owner, id},
		func(row Row) error { return row.Scan(&document) })
	return document, err
}

// Orders implements [store.Store]. Both of the list's indexes hold the status,
// and a list of any status merges one scan for each, which spares every write two
// more indexes. A page costs the same however deep it lies and however few match.
func (s *Store) Orders(ctx context.Context, q store.OrderQuery) ([]store.Listed, error) {
	where := conditions{"owner = $1 AND position < $2", []any{q.Owner, q.Before, q.Limit}}
	where.and("customer_id", q.CustomerID)
	var scans []string
	for _, status := range orders.Statuses() { // Constants, so they may stand in the SQL.
		if q.Status == "" || q.Status == status {
			scans = append(scans, fmt.Sprintf(
				"SELECT * FROM (SELECT position, summary FROM orders WHERE %s AND status = '%s' ORDER BY position DESC LIMIT $3) AS %[2]s", where.sql, status))
		}
	}

	var page []store.Listed
	err := s.query(ctx, strings.Join(scans, " UNION ALL ")+" ORDER BY position DESC LIMIT $3", where.args,
		func(row Row) error {
			page = append(page, store.Listed{})
			listed := &page[len(page)-1]
			return row.Scan(&listed.Position, &listed.Summary)
		})
	return page, err
}

// Events implements [store.Store].
func (s *Store) Events(ctx context.Context, q store.EventQuery) ([]store.Event, error) {
	where := conditions{"owner = $1 AND position > $2", []any{q.Owner, q.After, q.Limit}}
	where.and("order_id", q.OrderID)

	var page []store.Event
	err := s.query(ctx, "SELECT position, id, type, order_id, revision, status, at, idempotency_key, correlation_id FROM events WHERE "+
		where.sql+" ORDER BY position LIMIT $3", where.args,
		func(row Row) error {
			page = append(page, store.Event{})
			e := &page[len(page)-1]
			return row.Scan(&e.Position, &e.ID, &e.Type, &e.OrderID, &e.Revision, &e.Status, &e.At, &e.IdempotencyKey, &e.CorrelationID)
		})
	return page, err
}

type conditions struct {
	sql  string
	args []any
}

// and adds an equality, unless the value is empty.
func (c *conditions) and(column, value string) {
	if value != "" {
		c.args = append(c.args, value)
		c.sql += " AND " + column + " = $" + strconv.Itoa(len(c.args))
	}
}
