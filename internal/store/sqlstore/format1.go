package sqlstore

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
)

// This is the part of migration 2 that SQL cannot do. It names format 2's tables
// and columns itself, so that no later change to the store changes it.
//
// Format 1 has the tables events, orders and requests. It keeps an order's current
// document in orders, and a copy of each answer in requests until the key is swept.

var (
	format2Revisions = &Table{Name: "onceward_revisions", Columns: []string{
		"owner", "position", "order_id", "revision", "event_id", "type", "status", "at", "actor", "idempotency_key", "correlation_id",
		"fingerprint", "method", "path", "answer_status", "location", "requested_at", "summary", "document",
	}}
	format2Keys = &Table{Name: "onceward_keys", Columns: []string{"digest", "expires_at", "position", "voided_at", "void_correlation_id"}}
)

// moveFormat1 moves the contents of format 1's tables into the new, empty ones, and drops the old.
func moveFormat1(ctx context.Context, m *migrator) error {
	if m.from != 1 {
		return nil
	}
	tx, options := m.tx, m.options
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
	u.progress.report()
	return script("002_drop_format_1.sql")(ctx, m)
}

const upgradePage = 500

type upgrade struct {
	tx       Tx
	now      int64
	progress *progress
	renamed  map[idempotency.Key]bool

	revisions, keys []Row
	bytes           int
}

// An oldEvent is an event, with the rows of orders and requests that it names.
type oldEvent struct {
	owner string
	store.Event

	isLatest bool
	document []byte // Only if it is the latest.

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
			SQL: `SELECT owner, position, CAST(id AS text), type, order_id, revision, status, at, idempotency_key, correlation_id
				FROM events WHERE (owner, position) > ($1, $2) ORDER BY owner, position LIMIT $3`,
			Args: Row{last.owner, last.Position, int64(upgradePage)},
			Dest: []any{
				&read.owner, &read.Position, (*uuidColumn)(&read.ID), (*string)(&read.Type), &read.OrderID, &read.Revision,
				(*string)(&read.Status), (*int64)(&read.At), &read.IdempotencyKey, &read.CorrelationID,
			},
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
	u.tx.Insert(format2Keys, u.keys)
	u.tx.Insert(format2Revisions, u.revisions)
	u.keys, u.revisions, u.bytes = nil, nil, 0
	return u.tx.Flush()
}

const findRelated = `SELECT o.revision = $3, CASE WHEN o.revision = $3 AND length(o.document) <= $5 THEN o.document END,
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
			&read.isLatest, &read.document, &read.fingerprint, &q.Method, &q.Path, &q.Response.Status, &q.Response.Location,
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
	answered := Row{[]byte(nil), "", "", int64(0), "", int64(0)}
	if answer := e.request.Response.Body; bytes.HasPrefix(answer, answerStart) {
		e.Document = answer[len(`{"order":`) : len(answer)-len(`}`)]
		request := e.request
		request.Key, request.State = idempotency.Key{Owner: e.owner, Name: e.IdempotencyKey}, idempotency.Completed
		request.CreatedAt, request.ExpiresAt = time.UnixMicro(e.createdAt), time.UnixMicro(e.expiresAt)
		answered = Row{e.fingerprint, request.Method, request.Path, int64(request.Response.Status), request.Response.Location, e.createdAt}
		if err := u.moveKey(request, e.Position); err != nil {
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
	}
	event := Row{e.owner, e.Position, e.OrderID, e.Revision, e.ID[:], string(e.Type), string(e.Status), int64(e.At), "", e.IdempotencyKey, e.CorrelationID}
	u.revisions = append(u.revisions, slices.Concat(event, answered, Row{summary, e.Document}))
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
	row := Row{keyDigest(record.Key), record.ExpiresAt.UnixMicro(), position, int64(0), ""}
	if record.State == idempotency.Voided {
		row[3], row[4] = record.CreatedAt.UnixMicro(), record.CorrelationID
	}
	u.keys = append(u.keys, row)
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
