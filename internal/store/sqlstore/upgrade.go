package sqlstore

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
)

// Format 1 has the tables events, orders and requests, which each engine's
// migrations/001_initial.sql describes. It keeps an order's current document in
// orders, and a copy of each answer in requests until the key is swept.

// Upgrade moves the contents of format 1's tables into the new, empty ones, and
// drops the old. It runs in the caller's transaction, so it is all or nothing.
func Upgrade(ctx context.Context, tx Tx, options Options) error {
	u := &upgrade{tx: tx, now: options.Now().UnixMicro(), renamed: map[idempotency.Key]bool{}}
	var total int64
	tx.Query(Query{SQL: "SELECT count(*) FROM events", Dest: []any{&total}})
	if err := tx.Flush(); err != nil {
		return during("counting the events", err)
	}
	u.progress = newProgress(options.Logger, "upgrading the store to format 2", total)

	if err := u.moveEvents(ctx); err != nil {
		return during("moving the events", err)
	}
	if err := u.moveVoids(); err != nil {
		return during("moving the voids", err)
	}
	tx.Exec("INSERT INTO onceward_owners (owner, last_position) SELECT owner, max(position) FROM onceward_revisions GROUP BY owner")
	for _, table := range []string{"events", "orders", "requests"} {
		tx.Exec("DROP TABLE " + table)
	}
	u.progress.report()
	return during("dropping the old tables", tx.Flush())
}

const upgradePage = 500

type upgrade struct {
	tx       Tx
	now      int64
	progress *progress
	renamed  map[idempotency.Key]bool

	rows  newRows
	bytes int
}

// An oldEvent is an event, with the rows of orders and requests that it names.
type oldEvent struct {
	owner string
	store.Event

	orderPosition int64
	isLatest      bool
	document      []byte // Only if it is the latest.

	request              idempotency.Record // It may be of a later use of the key.
	fingerprint          []byte
	createdAt, expiresAt int64
	size                 int64 // Of the larger of the document and the answer.
}

func (u *upgrade) moveEvents(ctx context.Context) error {
	var last oldEvent
	for ctx.Err() == nil {
		var page []*oldEvent
		var read oldEvent
		u.tx.Query(Query{
			SQL: `SELECT owner, position, CAST(id AS text), type, order_id, revision, status, at, idempotency_key, correlation_id, ''
				FROM events WHERE (owner, position) > ($1, $2) ORDER BY owner, position LIMIT $3`,
			Args: Row{last.owner, last.Position, int64(upgradePage)}, Dest: append([]any{&read.owner}, eventDest(&read.Event)...),
			Each: func() error {
				page = append(page, new(read))
				return nil
			},
		})
		if err := u.tx.Flush(); err != nil || len(page) == 0 {
			return err
		}
		if err := u.movePage(page); err != nil {
			return err
		}
		last = read
		u.progress.add(len(page))
	}
	return ctx.Err()
}

func (u *upgrade) movePage(page []*oldEvent) error {
	if err := u.readRelated(page, groupedSize); err != nil {
		return err
	}
	for i, e := range page {
		if e.size > groupedSize {
			if err := u.readRelated([]*oldEvent{e}, anySize); err != nil {
				return err
			}
		}
		if err := u.moveEvent(e); err != nil {
			return fmt.Errorf("order %q of %s: %w", e.OrderID, e.owner, err)
		}
		page[i] = nil // Large documents must not add up.
		if u.bytes += len(e.Document); u.bytes >= maxBatchBytes {
			if err := u.flush(); err != nil {
				return err
			}
		}
	}
	return u.flush()
}

func (u *upgrade) flush() error {
	u.rows.insert(u.tx)
	u.rows, u.bytes = newRows{}, 0
	return u.tx.Flush()
}

const findRelated = `SELECT o.position, o.revision = $3, CASE WHEN o.revision = $3 AND length(o.document) <= $5 THEN o.document END,
		q.fingerprint, coalesce(q.method, ''), coalesce(q.path, ''), coalesce(q.status, 0), coalesce(q.location, ''),
		coalesce(q.created_at, 0), coalesce(q.expires_at, 0), CASE WHEN length(q.body) <= $5 THEN q.body END,
		CASE WHEN o.revision = $3 AND length(o.document) > coalesce(length(q.body), 0) THEN length(o.document) ELSE coalesce(length(q.body), 0) END
	FROM orders o LEFT JOIN requests q ON q.owner = $1 AND q.key = $4 WHERE o.owner = $1 AND o.id = $2`

func (u *upgrade) readRelated(events []*oldEvent, maxDocument int64) error {
	wanted := make([]Row, len(events))
	for i, e := range events {
		wanted[i] = Row{e.owner, e.OrderID, e.Revision, e.IdempotencyKey, maxDocument}
	}
	var read oldEvent
	q := &read.request
	u.tx.LookUp(Lookup{
		SQL: findRelated, Keys: wanted,
		Dest: []any{
			&read.orderPosition, &read.isLatest, &read.document, &read.fingerprint, &q.Method, &q.Path, &q.Response.Status, &q.Response.Location,
			&read.createdAt, &read.expiresAt, &q.Response.Body, &read.size,
		},
		Found: func(i int) {
			read.owner, read.Event = events[i].owner, events[i].Event
			*events[i] = read
		},
	})
	return u.tx.Flush()
}

func (u *upgrade) moveEvent(e *oldEvent) error {
	// Format 1's IDs need no escaping, and its documents all begin in this way.
	answerStart := fmt.Appendf(nil, `{"order":{"id":"%s","status":"%s","revision":%d,`, e.OrderID, e.Status, e.Revision)
	var request *idempotency.Record
	if answer := e.request.Response.Body; bytes.HasPrefix(answer, answerStart) {
		e.Document = answer[len(`{"order":`) : len(answer)-len(`}`)]
		request = &e.request
		request.Key, request.State = idempotency.Key{Owner: e.owner, Name: e.IdempotencyKey}, idempotency.Completed
		request.CreatedAt, request.ExpiresAt = time.UnixMicro(e.createdAt), time.UnixMicro(e.expiresAt)
		copy(request.Fingerprint[:], e.fingerprint)
		if err := u.moveKey(*request, e.Position); err != nil {
			return err
		}
	}

	var summary []byte
	if e.isLatest {
		e.Document = e.document
		order, err := orders.Decode(e.Document)
		if err != nil {
			return err
		}
		if summary, err = order.EncodeSummary(); err != nil {
			return err
		}
		u.rows.listings = append(u.rows.listings, listingRow(e.owner, e.orderPosition, e.Position, &order))
		u.rows.words = append(u.rows.words, WordChange{Owner: e.owner, Position: e.orderPosition, New: orders.Words(order.SearchTexts()...)})
	}
	u.rows.revisions = append(u.rows.revisions, revisionRow(e.owner, &e.Event, request, summary))
	return nil
}

// moveKey keeps a live key. Format 1 took a repeated key, "k, k", as a key of its
// own. It becomes "k", unless that has a live record too.
func (u *upgrade) moveKey(record idempotency.Record, position int64) error {
	if record.ExpiresAt.UnixMicro() <= u.now {
		return nil
	}
	if plain := idempotency.Collapse(record.Key.Name); plain != record.Key.Name {
		record.Key.Name = plain
		var live int64
		u.tx.Query(Query{
			SQL: "SELECT count(*) FROM requests WHERE owner = $1 AND key = $2 AND expires_at > $3", Args: Row{record.Key.Owner, plain, u.now}, Dest: []any{&live},
		})
		if err := u.tx.Flush(); err != nil || live > 0 || u.renamed[record.Key] {
			return err
		}
		u.renamed[record.Key] = true
	}
	u.rows.keys = append(u.rows.keys, keyRow(keyDigest(record.Key), &record, position))
	return nil
}

func (u *upgrade) moveVoids() error {
	var last idempotency.Key
	for {
		var page []idempotency.Record
		read := idempotency.Record{State: idempotency.Voided}
		var createdAt, expiresAt int64
		u.tx.Query(Query{
			SQL: `SELECT owner, key, correlation_id, created_at, expires_at FROM requests
				WHERE status = 0 AND (owner, key) > ($1, $2) ORDER BY owner, key LIMIT $3`,
			Args: Row{last.Owner, last.Name, int64(upgradePage)}, Dest: []any{&read.Key.Owner, &read.Key.Name, &read.CorrelationID, &createdAt, &expiresAt},
			Each: func() error {
				read.CreatedAt, read.ExpiresAt = time.UnixMicro(createdAt), time.UnixMicro(expiresAt)
				page = append(page, read)
				return nil
			},
		})
		if err := u.tx.Flush(); err != nil || len(page) == 0 {
			return err
		}
		for _, void := range page {
			if err := u.moveKey(void, 0); err != nil {
				return err
			}
		}
		if err := u.flush(); err != nil {
			return err
		}
		last = read.Key
	}
}
