package postgres

import (
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store"
)

// queueWrites makes one statement for each table, whatever the number of
// winners. Each enforces its own condition, as a backstop to [store.Decide]: an
// insert by its primary key, and an update by setting NULL where that is not allowed.
func queueWrites(batch []*store.Commit, last map[string]int64, now time.Time) *pgx.Batch {
	var replaced, recorded, created, updated []*store.Commit
	var events []ownedEvent
	for _, c := range batch {
		if !c.Won {
			continue
		}
		if c.ReplacesRecord() {
			replaced = append(replaced, c)
		}
		if c.HasRecord() {
			recorded = append(recorded, c)
		}
		if c.Change.From != 0 {
			updated = append(updated, c)
		} else if c.HasChange() {
			created = append(created, c)
		}
		for i := range c.Change.Events {
			events = append(events, ownedEvent{c.Owner(), c.Event(i)})
		}
	}

	var b pgx.Batch
	if len(replaced) > 0 {
		b.Queue(`DELETE FROM requests USING unnest($1::text[], $2::text[]) AS expired (who, name)
			WHERE owner = who AND key = name AND expires_at <= $3`,
			column(replaced, (*store.Commit).Owner), column(replaced, keyName), now.UnixMicro())
	}
	if len(recorded) > 0 {
		queueRecords(&b, recorded)
	}
	if len(created) > 0 {
		queueOrders(&b, insertOrders, created, func(c *store.Commit) int64 { return c.Position })
	}
	if len(updated) > 0 {
		queueOrders(&b, updateOrders, updated, func(c *store.Commit) int64 { return c.Change.From })
	}
	if len(events) > 0 {
		queueEvents(&b, events)
		owners := slices.Collect(maps.Keys(last))
		b.Queue(advanceOwners, owners, column(owners, func(owner string) int64 { return last[owner] }))
	}
	return &b
}

const insertRequests = `INSERT INTO requests (owner, key, fingerprint, method, path, correlation_id, status, location, created_at, expires_at, body)
	SELECT * FROM unnest($1::text[], $2::text[], $3::bytea[], $4::text[], $5::text[], $6::text[], $7::integer[], $8::text[],
		$9::bigint[], $10::bigint[], $11::bytea[])`

func queueRecords(b *pgx.Batch, commits []*store.Commit) {
	b.Queue(insertRequests,
		column(commits, (*store.Commit).Owner),
		column(commits, keyName),
		column(commits, func(c *store.Commit) []byte { return c.Record.Fingerprint[:] }),
		column(commits, func(c *store.Commit) string { return c.Record.Method }),
		column(commits, func(c *store.Commit) string { return c.Record.Path }),
		column(commits, func(c *store.Commit) string { return c.Record.CorrelationID }),
		column(commits, func(c *store.Commit) int32 { return int32(c.Record.Response.Status) }),
		column(commits, func(c *store.Commit) string { return c.Record.Response.Location }),
		column(commits, func(c *store.Commit) int64 { return c.Record.CreatedAt.UnixMicro() }),
		column(commits, func(c *store.Commit) int64 { return c.Record.ExpiresAt.UnixMicro() }),
		column(commits, func(c *store.Commit) []byte { return c.Record.Response.Body }))
}

// In changedOrders, number is a new order's position, or the revision that an update read.
const changedOrders = `unnest($1::text[], $2::text[], $3::bigint[], $4::text[], $5::text[], $6::bytea[], $7::bytea[], $8::bigint[])
	AS changed (owner, id, revision, status, customer_id, summary, document, number)`

const insertOrders = `INSERT INTO orders (owner, id, revision, status, customer_id, summary, document, position)
	SELECT owner, id, revision, status, nullif(customer_id, ''), summary, document, number FROM ` + changedOrders

const updateOrders = `UPDATE orders SET revision = CASE orders.revision WHEN changed.number THEN changed.revision END,
		status = changed.status, customer_id = nullif(changed.customer_id, ''), summary = changed.summary, document = changed.document
	FROM ` + changedOrders + ` WHERE orders.owner = changed.owner AND orders.id = changed.id`

func queueOrders(b *pgx.Batch, sql string, commits []*store.Commit, number func(*store.Commit) int64) {
	b.Queue(sql,
		column(commits, (*store.Commit).Owner),
		column(commits, orderID),
		column(commits, func(c *store.Commit) int64 { return c.Change.Revision }),
		column(commits, func(c *store.Commit) string { return string(c.Change.Status) }),
		column(commits, func(c *store.Commit) string { return c.Change.CustomerID }),
		column(commits, func(c *store.Commit) []byte { return c.Change.Summary }),
		column(commits, func(c *store.Commit) []byte { return c.Change.Document }),
		column(commits, number))
}

type ownedEvent struct {
	owner string
	store.Event
}

const insertEvents = `INSERT INTO events (owner, position, id, type, order_id, revision, status, at, idempotency_key, correlation_id)
	SELECT * FROM unnest($1::text[], $2::bigint[], $3::uuid[], $4::text[], $5::text[], $6::bigint[], $7::text[], $8::bigint[],
		$9::text[], $10::text[])`

func queueEvents(b *pgx.Batch, events []ownedEvent) {
	b.Queue(insertEvents,
		column(events, func(e ownedEvent) string { return e.owner }),
		column(events, func(e ownedEvent) int64 { return e.Position }),
		column(events, func(e ownedEvent) [16]byte { return e.ID }),
		column(events, func(e ownedEvent) string { return string(e.Type) }),
		column(events, func(e ownedEvent) string { return e.OrderID }),
		column(events, func(e ownedEvent) int64 { return e.Revision }),
		column(events, func(e ownedEvent) string { return string(e.Status) }),
		column(events, func(e ownedEvent) int64 { return int64(e.At) }),
		column(events, func(e ownedEvent) string { return e.IdempotencyKey }),
		column(events, func(e ownedEvent) string { return e.CorrelationID }))
}

func keyName(c *store.Commit) string { return c.Record.Key.Name }
func orderID(c *store.Commit) string { return c.Change.OrderID }

func column[R, V any](rows []R, value func(R) V) []V {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}
