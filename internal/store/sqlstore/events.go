package sqlstore

import (
	"context"
	"slices"

	"onceward/internal/store"
)

// Events implements [store.Store]. It reads the documents' sizes first, so that
// it loads only those that fit the page.
func (s *Store) Events(ctx context.Context, q store.EventQuery) ([]store.Event, error) {
	var args Args
	sql := "SELECT " + s.dialect.Proof + ", " + eventColumns + ", coalesce(length(document), 0) FROM onceward_revisions WHERE owner = " + args.Add(q.Owner)
	switch {
	case q.Newest:
		sql += " ORDER BY position DESC LIMIT 1"
	case q.OrderID != "":
		// `+ 0` stops the planner from using the primary key, which would scan the owner's whole feed.
		sql += " AND order_id = " + args.Add(q.OrderID) + " AND position + 0 > " + args.Add(q.After) + " ORDER BY revision LIMIT " + args.Add(int64(q.Limit))
	default:
		sql += " AND position > " + args.Add(q.After) + " ORDER BY position LIMIT " + args.Add(int64(q.Limit))
	}

	var page []store.Event
	var sizes []int
	var event store.Event
	var size int
	dest := slices.Concat([]any{new(any)}, eventDest(&event), []any{&size})
	for next, err := range scan(readerOn(ctx, s.engine, feedReads), &event, Query{SQL: sql, Args: args.Values, Dest: dest}) {
		if err != nil {
			return nil, during("reading the feed", err)
		}
		page, sizes = append(page, next), append(sizes, size)
	}
	if q.DocumentBytes == 0 {
		return page, nil
	}

	page = page[:store.Fitting(sizes, q.DocumentBytes)]
	positions := make([]int64, len(page))
	for i := range page {
		positions[i] = page[i].Position
	}
	pool, end, err := s.beginRead(ctx, q.Owner, false)
	if err != nil {
		return nil, during("waiting for the owner's other lists", err)
	}
	defer end()
	documents, err := s.documentsAt(ctx, pool, q.Owner, positions)
	if err != nil {
		return nil, err
	}
	for i := range page {
		page[i].Document = documents[i]
	}
	return page, nil
}

// LastPositions implements [store.Store].
func (s *Store) LastPositions(ctx context.Context, owners []string) (map[string]int64, error) {
	positions := make(map[string]int64, len(owners))
	err := s.engine.LookUp(ctx, singleReads, LastPositionsOf(owners, func(owner string, last int64) { positions[owner] = last }))
	return positions, during("reading the owners' last positions", err)
}

// LastPositionsOf returns the look-up that calls found for each of the owners.
func LastPositionsOf(owners []string, found func(owner string, lastPosition int64)) Lookup {
	wanted := make([]Row, len(owners))
	for i, owner := range owners {
		wanted[i] = Row{owner}
	}
	var last int64
	return Lookup{
		SQL: "SELECT coalesce((SELECT last_position FROM onceward_feeds WHERE owner = $1), 0)", Keys: wanted,
		Dest: []any{&last}, Found: func(i int) { found(owners[i], last) },
	}
}

// Owners implements [store.Store].
func (s *Store) Owners(ctx context.Context) (owners []string, err error) {
	err = s.engine.Query(ctx, choreReads, Collect(&owners, "SELECT owner FROM onceward_feeds WHERE last_position > 0 ORDER BY owner"))
	return owners, during("listing the owners", err)
}
