package sqlstore

import (
	"context"

	"onceward/internal/store"
)

// A listedRow is a list's row, with what is needed to fetch its document.
type listedRow struct {
	store.Listed
	latest int64
	size   int
}

// Orders implements [store.Store].
func (s *Store) Orders(ctx context.Context, q store.OrderQuery) (page []store.Listed, more bool, err error) {
	if q.Words != nil {
		release, err := takeSlot(ctx, s.quotas.of(q.Owner).searches)
		if err != nil {
			return nil, false, during("waiting for the owner's other searches", err)
		}
		defer release()
	}
	pool, end, err := s.beginRead(ctx, q.Owner, q.Long)
	if err != nil {
		return nil, false, during("waiting for the owner's other lists", err)
	}
	defer end()

	var rows []listedRow
	limit := q.Limit + 1 // One more than the page tells whether it is the last.
	if q.Words != nil {
		rows, err = s.search(ctx, pool, q, limit)
	} else {
		l := s.newList(q)
		rows, err = s.readPage(ctx, pool, l, l.scan(limit))
	}
	if err != nil {
		return nil, false, during("listing orders", err)
	}

	count := min(len(rows), q.Limit)
	positions, sizes := make([]int64, count), make([]int, count)
	for i, row := range rows[:count] {
		page, positions[i], sizes[i] = append(page, row.Listed), row.latest, row.size
	}
	if q.DocumentBytes > 0 {
		page = page[:store.Fitting(sizes, q.DocumentBytes)]
		documents, err := s.documentsAt(ctx, pool, q.Owner, positions[:len(page)])
		if err != nil {
			return nil, false, err
		}
		for i := range page {
			page[i].Document = documents[i]
		}
	}
	return page, len(rows) > len(page), nil
}

// readPage adds the summaries to a query for [listedColumns]. These statements use subqueries
// where joins would do, because a planner with stale statistics can make a join read a whole table.
func (s *Store) readPage(ctx context.Context, pool *Pool, l *list, page string) ([]listedRow, error) {
	ofLatest := " FROM onceward_revisions r WHERE r.owner = " + l.owner + " AND r.position = o.latest)"
	size := "0"
	if l.query.DocumentBytes > 0 {
		size = "(SELECT length(document)" + ofLatest
	}
	var row listedRow
	return scanAll(readerOn(ctx, s.engine, pool), &row, Query{
		SQL:  "SELECT " + listedColumns + ", (SELECT summary" + ofLatest + ", " + size + " FROM (" + page + ") o ORDER BY " + l.order,
		Args: l.args.Values,
		Dest: []any{&row.Position, (*int64)(&row.Date), &row.latest, &row.Paid, &row.Balance, &row.Summary, &row.size},
	})
}
