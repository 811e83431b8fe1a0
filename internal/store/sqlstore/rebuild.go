package sqlstore

import (
	"context"
	"fmt"
	"log/slog"

	"onceward/internal/ledger"
	"onceward/internal/orders"
	"onceward/internal/search"
	"onceward/internal/store"
)

// rebuildPage is how many orders' rows are held at once. Their documents are not.
const rebuildPage = 200

// rebuildForUnicode rebuilds if another version of Unicode told the words. This build could not remove those.
func rebuildForUnicode(ctx context.Context, engine Engine, logger *slog.Logger) error {
	var version string
	read := Query{SQL: "SELECT unicode_version FROM onceward_store", Dest: []any{&version}}
	if err := engine.Query(ctx, choreReads, read); err != nil || version == search.UnicodeVersion {
		return err
	}
	logger.Info("the search index was made with another version of Unicode", "from", version, "to", search.UnicodeVersion)
	return engine.Load(ctx, func(tx Tx) error {
		tx.Query(read) // Another server may have done it while this one waited for the lock.
		if err := tx.Flush(); err != nil || version == search.UnicodeVersion {
			return err
		}
		return rebuild(ctx, tx, logger)
	})
}

// rebuild makes the derived tables anew from the revisions. It changes no entry
// of the ledger, since months have been closed on those: it only makes the
// entries of orders that have none.
func rebuild(ctx context.Context, tx Tx, logger *slog.Logger) error {
	var h hasher
	var events int64
	tx.Query(h.query())
	tx.Query(Query{SQL: "SELECT CAST(coalesce(sum(last_position), 0) AS bigint) FROM onceward_feeds", Dest: []any{&events}})
	tx.Exec("DELETE FROM onceward_orders")
	tx.Exec("DELETE FROM onceward_former_customers")
	tx.ClearWords()
	tx.Exec("UPDATE onceward_store SET unicode_version = $1", search.UnicodeVersion)
	if err := tx.Flush(); err != nil || events == 0 {
		return during("clearing the lists and the search index", err)
	}

	progress := newProgress(logger, "rebuilding the lists, the search index and the ledger", events)
	for last := (walk{}); ctx.Err() == nil; {
		page, err := nextOrders(tx, &last)
		if err != nil || len(page) == 0 {
			progress.report()
			return during("rebuilding", err)
		}
		read, err := rebuildOrders(tx, h, page)
		if err != nil {
			return during("rebuilding", err)
		}
		progress.add(read)
		last = page[len(page)-1]
	}
	return ctx.Err()
}

// A walk follows one order through its revisions.
type walk struct {
	owner, id  string
	position   int64
	hasEntries bool

	created  store.Event
	order    *orders.Order // As of the latest revision so far that has a document.
	latest   int64
	unkept   []store.Event // The events since then, whose documents format 1 had not kept.
	standing ledger.Standing
	former   [][]byte
}

func nextOrders(tx Tx, after *walk) ([]walk, error) {
	var read walk
	return scanAll(readerIn(tx), &read, Query{
		SQL: `SELECT owner, position, order_id, (SELECT 1 FROM onceward_ledger l WHERE l.order_id = r.order_id AND l.owner = r.owner LIMIT 1) IS NOT NULL
			FROM onceward_revisions r WHERE (owner, position) > ($1, $2) AND type = 'order.created' ORDER BY owner, position LIMIT $3`,
		Args: Row{after.owner, after.position, int64(rebuildPage)}, Dest: []any{&read.owner, &read.position, &read.id, &read.hasEntries},
	})
}

// rebuildOrders returns how many revisions it read.
func rebuildOrders(tx Tx, h hasher, page []walk) (read int, err error) {
	wanted := make([]Row, len(page))
	for i := range page {
		wanted[i] = Row{page[i].id, page[i].owner}
	}
	var rows derivedRows
	var event store.Event
	var isLatest bool
	tx.LookUp(Lookup{
		SQL: `SELECT ` + eventColumns + `, document, revision = (SELECT revision FROM onceward_revisions WHERE order_id = $1 AND owner = $2 ORDER BY revision DESC LIMIT 1)
			FROM onceward_revisions WHERE order_id = $1 AND owner = $2 ORDER BY revision`,
		Keys: wanted, Dest: append(eventDest(&event), &event.Document, &isLatest),
		Found: func(i int) {
			read++
			if err != nil {
				return
			}
			if err = page[i].step(h, event, &rows); err == nil && isLatest {
				page[i].finish(h, &rows)
			}
		},
	})
	if flushErr := tx.Flush(); flushErr != nil {
		return 0, flushErr
	}
	if err != nil {
		return 0, err
	}
	rows.write(tx)
	return read, tx.Flush()
}

func (w *walk) step(h hasher, event store.Event, rows *derivedRows) error {
	document := event.Document
	event.Document = nil
	if event.Type == orders.OrderCreated {
		w.created = event
	}
	if document == nil {
		w.unkept = append(w.unkept, event)
		return nil
	}
	order, err := orders.Decode(document)
	if err != nil {
		return fmt.Errorf("revision %d of the order %q of %s: %w", event.Revision, w.id, w.owner, err)
	}

	if event.Type == orders.OrderErased {
		w.former = nil
	} else if w.order != nil {
		w.former = append(w.former, h.replaced(w.owner, &w.order.Customer, &order.Customer)...)
	}
	// In format 1 only the status changed after confirmation, so this revision
	// stands in for those that are gone. A draft's contents earn nothing.
	for _, unkept := range w.unkept {
		asItWas := order
		asItWas.Status = unkept.Status
		w.enter(&asItWas, &unkept, rows)
	}
	w.enter(&order, &event, rows)
	w.order, w.latest, w.unkept = &order, event.Position, nil
	return nil
}

func (w *walk) enter(order *orders.Order, event *store.Event, rows *derivedRows) {
	if !w.hasEntries {
		byCreate := event.IdempotencyKey == w.created.IdempotencyKey && event.At == w.created.At
		rows.addEntries(w.owner, event.Position, w.standing.Advance(order, event.Event, byCreate))
	}
}

func (w *walk) finish(h hasher, rows *derivedRows) {
	w.order.FillBalance()
	d := h.derive(w.owner, nil, w.order)
	d.former = w.former
	rows.addOrder(w.owner, w.position, w.latest, &d)
	w.order = nil // Large orders must not add up.
}
