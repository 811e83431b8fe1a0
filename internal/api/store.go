package api

import (
	"context"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/web"
)

// A servedStore is the store as requests use it. It reserves memory for what
// they read and write, marks a failure as unavailable, and wakes the feed's
// readers after a commit. So no handler has to do any of that.
type servedStore struct {
	store   store.Store
	watcher *store.Watcher
}

// copies is how many times a request holds a document: as it is stored, as it
// is decoded or buffered, and in the answer.
const copies = 3

func afterRead(ctx context.Context, bytes int, err error) error {
	if err != nil {
		return idempotency.Unavailable(err)
	}
	return web.Reserve(ctx, copies*bytes)
}

func (s servedStore) Lookup(ctx context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	record, live, err := s.store.Lookup(ctx, key)
	if err == nil {
		err = web.Reserve(ctx, 2*len(record.Response.Body))
	}
	return record, live, err
}

func (s servedStore) Commit(ctx context.Context, record idempotency.Record, change store.Change) (bool, error) {
	if err := web.Reserve(ctx, change.Size()+len(change.Body())); err != nil {
		return false, err
	}
	won, err := s.store.Commit(ctx, record, change)
	if won {
		s.watcher.Committed(record.Key.Owner)
	}
	return won, err
}

func (s servedStore) Order(ctx context.Context, owner, id string) (store.Current, error) {
	current, err := s.store.Order(ctx, owner, id)
	return current, afterRead(ctx, len(current.Document), err)
}

func (s servedStore) DurableOrder(ctx context.Context, owner, id string) (store.Current, error) {
	current, err := s.store.DurableOrder(ctx, owner, id)
	return current, afterRead(ctx, 0, err) // The document replaces the one that Order returned, whose memory is reserved already.
}

func (s servedStore) Revision(ctx context.Context, owner, id string, n int64) ([]byte, int64, error) {
	document, latest, err := s.store.Revision(ctx, owner, id, n)
	return document, latest, afterRead(ctx, len(document), err)
}

func (s servedStore) LastTime(ctx context.Context, owner, id string, what orders.EventType) (*orders.Time, error) {
	at, err := s.store.LastTime(ctx, owner, id, what)
	return at, afterRead(ctx, 0, err)
}

func (s servedStore) Orders(ctx context.Context, q store.OrderQuery) ([]store.Listed, bool, error) {
	page, more, err := s.store.Orders(ctx, q)
	bytes := 0
	for _, listed := range page {
		bytes += len(listed.Summary) + len(listed.Document)
	}
	return page, more, afterRead(ctx, bytes, err)
}

func (s servedStore) Events(ctx context.Context, q store.EventQuery) ([]store.Event, error) {
	const eventBytes = 200
	page, err := s.store.Events(ctx, q)
	bytes := 0
	for _, event := range page {
		bytes += eventBytes + len(event.Document)
	}
	return page, afterRead(ctx, bytes, err)
}

func (s servedStore) LastPosition(ctx context.Context, owner string) (int64, error) {
	positions, err := s.store.LastPositions(ctx, []string{owner})
	return positions[owner], afterRead(ctx, 0, err)
}

func (s servedStore) Entries(ctx context.Context, q store.EntryQuery) ([]store.Entry, error) {
	const entryBytes = 200
	page, err := s.store.Entries(ctx, q)
	bytes := 0
	for i := range page {
		bytes += entryBytes + len(page[i].OrderID) + len(page[i].Country) + len(page[i].Reference) + len(page[i].Method)
	}
	return page, afterRead(ctx, bytes, err)
}
