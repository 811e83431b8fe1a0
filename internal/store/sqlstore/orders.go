package sqlstore

import (
	"bytes"
	"context"
	"math"

	"onceward/internal/orders"
	"onceward/internal/store"
)

const (
	// groupedSize is the largest document that a batch of look-ups reads. Larger
	// ones are read one by one, or a batch could load hundreds of them at once.
	groupedSize = 16 << 10
	anySize     = math.MaxInt32
)

// A storedDocument is a revision's document as its row has it.
type storedDocument struct {
	bytes  []byte
	erased bool // A later revision erased the order, and this row may not be rewritten yet.
}

// documentUpTo selects a [storedDocument] from the row r of revisions. Its bytes
// are NULL if there are more than the parameter says.
func documentUpTo(parameter string) string {
	return `CASE WHEN length(r.document) <= ` + parameter + ` THEN r.document END,
		(SELECT 1 FROM onceward_pending_scrubs e WHERE e.owner = r.owner AND e.order_id = r.order_id AND e.revision > r.revision) IS NOT NULL`
}

// read returns the document as callers may see it.
func (d storedDocument) read() ([]byte, error) {
	if d.erased && d.bytes != nil {
		return orders.Redact(d.bytes)
	}
	return bytes.TrimRight(d.bytes, padding), nil
}

type orderLookup struct {
	owner, id string
	found     bool
	current   store.Current
}

// Order implements [store.Store].
func (s *Store) Order(ctx context.Context, owner, id string) (store.Current, error) {
	l := &orderLookup{owner: owner, id: id}
	if err := s.orderLookups.do(ctx, l, 0); err != nil {
		return store.Current{}, during("reading an order", err)
	}
	if l.found && l.current.Document == nil {
		return s.singleOrder(ctx, singleReads, owner, id)
	}
	return l.current, nil
}

// DurableOrder implements [store.Store].
func (s *Store) DurableOrder(ctx context.Context, owner, id string) (store.Current, error) {
	return s.singleOrder(ctx, durableReads, owner, id)
}

func (s *Store) singleOrder(ctx context.Context, pool *Pool, owner, id string) (store.Current, error) {
	l := &orderLookup{owner: owner, id: id}
	if err := s.lookUpOrders(ctx, pool, []*orderLookup{l}, anySize); err != nil {
		return store.Current{}, during("reading an order", err)
	}
	return l.current, nil
}

func (s *Store) lookUpOrderBatch(ctx context.Context, batch []*orderLookup) error {
	return s.lookUpOrders(ctx, orderReads, batch, groupedSize)
}

// findOrder reads an order's latest revision. No erasure comes after that, so it needs no redacting.
func findOrder(proof string) string {
	return `SELECT ` + proof + `, CASE WHEN length(document) <= $3 THEN document END,
		position <= (SELECT restored_position FROM onceward_feeds WHERE owner = $2)
	FROM onceward_revisions WHERE order_id = $1 AND owner = $2 ORDER BY revision DESC LIMIT 1`
}

var findOrderUnproved = findOrder(NoProof)

// NoProof stands in the column of a [Dialect]'s Proof where none is needed.
const NoProof = "NULL"

func (s *Store) lookUpOrders(ctx context.Context, pool *Pool, batch []*orderLookup, maxDocument int64) error {
	wanted := make([]Row, len(batch))
	for i, l := range batch {
		wanted[i] = Row{l.id, l.owner, maxDocument}
	}
	sql := findOrderUnproved
	if pool.Proves {
		sql = s.findDurableOrder
	}
	var current store.Current
	return s.engine.LookUp(ctx, pool, Lookup{
		SQL: sql, Keys: wanted, Dest: []any{new(any), &current.Document, &current.Restored},
		Found: func(i int) { batch[i].found, batch[i].current = true, current },
	})
}

// findRevision finds the revision or, if the order has none of that number, the one before.
var findRevision = `SELECT r.revision, (SELECT revision FROM onceward_revisions WHERE order_id = $1 AND owner = $2 ORDER BY revision DESC LIMIT 1),
	` + documentUpTo("$4") + ` FROM onceward_revisions r WHERE r.order_id = $1 AND r.owner = $2 AND r.revision <= $3 ORDER BY r.revision DESC LIMIT 1`

// Revision implements [store.Store].
func (s *Store) Revision(ctx context.Context, owner, id string, n int64) (document []byte, latest int64, err error) {
	pool, end, err := s.beginRead(ctx, owner, false)
	if err != nil {
		return nil, 0, during("waiting for the owner's other lists", err)
	}
	defer end()

	var found int64
	var stored storedDocument
	err = s.engine.Query(ctx, pool, Query{
		SQL: findRevision, Args: Row{id, owner, n, int64(anySize)}, Dest: []any{&found, &latest, &stored.bytes, &stored.erased},
	})
	if err != nil || found != n {
		return nil, latest, during("reading a revision", err)
	}
	document, err = stored.read()
	return document, latest, err
}

// LastTime implements [store.Store].
func (s *Store) LastTime(ctx context.Context, owner, id string, what orders.EventType) (*orders.Time, error) {
	var event orders.Event
	err := s.engine.Query(ctx, singleReads, Query{
		SQL:  "SELECT revision, at, occurred_at FROM onceward_revisions WHERE order_id = $1 AND owner = $2 AND type = $3 ORDER BY revision DESC LIMIT 1",
		Args: Row{id, owner, string(what)}, Dest: []any{&event.Revision, (*int64)(&event.At), optionalTimeColumn{&event.OccurredAt}},
	})
	if err != nil || event.Revision == 0 {
		return nil, during("reading an order's history", err)
	}
	return new(event.HappenedAt()), nil
}

// documentsAt returns the documents of an owner's revisions at these positions.
func (s *Store) documentsAt(ctx context.Context, pool *Pool, owner string, positions []int64) ([][]byte, error) {
	wanted, stored := make([]Row, len(positions)), make([]storedDocument, len(positions))
	for i, position := range positions {
		wanted[i] = Row{owner, position, int64(anySize)}
	}
	var read storedDocument
	err := s.engine.LookUp(ctx, pool, Lookup{
		SQL: "SELECT " + documentUpTo("$3") + " FROM onceward_revisions r WHERE r.owner = $1 AND r.position = $2", Keys: wanted,
		Dest: []any{&read.bytes, &read.erased}, Found: func(i int) { stored[i] = read },
	})
	documents := make([][]byte, len(positions))
	for i := 0; err == nil && i < len(stored); i++ {
		documents[i], err = stored[i].read()
	}
	return documents, during("reading documents", err)
}
