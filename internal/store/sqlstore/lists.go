package sqlstore

import (
	"context"
	"fmt"
	"math"
	"strings"

	"onceward/internal/orders"
	"onceward/internal/store"
)

// searchWindow is how many of the newest orders a search tests one by one,
// before it asks the word index for every match. A common word fills its page
// from the window, and a rare one has few matches, so both are quick.
const searchWindow = 256

// A listedRow is a list's row, with what is needed to fetch its document.
type listedRow struct {
	store.Listed
	latest int64
	size   int
}

// Orders implements [store.Store].
func (s *Store) Orders(ctx context.Context, q store.OrderQuery) (page []store.Listed, more bool, err error) {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	rows, err := s.listRows(ctx, q, q.Limit+1) // One more than the page tells whether it is the last.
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
		documents, err := s.documentsAt(ctx, q.Owner, positions[:len(page)])
		if err != nil {
			return nil, false, err
		}
		for i := range page {
			page[i].Document = documents[i]
		}
	}
	return page, len(rows) > len(page), nil
}

// listRows chooses how to find a page. Each way selects position, date and latest.
func (s *Store) listRows(ctx context.Context, q store.OrderQuery, limit int) ([]listedRow, error) {
	l := s.newList(q)
	switch {
	case len(q.Words) == 0:
		return s.readPage(ctx, l, l.scan("", limit))
	case q.CustomerID != "" || q.Email != "": // One customer has few orders, so each is tested.
		return s.readPage(ctx, l, l.scan(" AND "+l.words.Holds, limit))
	case l.words.Streams && q.Status == "" && q.Dates == nil:
		return s.readPage(ctx, l, l.fromWordIndex(limit))
	}

	window := max(searchWindow, 2*limit)
	rows, err := s.readPage(ctx, l, fmt.Sprintf("SELECT * FROM (%s) o WHERE %s ORDER BY %s LIMIT %s",
		l.scan("", window), l.words.Holds, l.order, l.args.Add(int64(limit))))
	if err != nil || len(rows) == limit {
		return rows, err
	}
	// If the other filters leave no more than the window, those were all the matches.
	if q.Status != "" || q.Dates != nil {
		var candidates int
		unworded := q
		unworded.Words = nil
		l = s.newList(unworded)
		sql := "SELECT count(*) FROM (" + l.scan("", window) + ") o"
		if err := s.engine.Query(ctx, ListReads, Query{SQL: sql, Args: l.args.Values, Dest: []any{&candidates}}); err != nil || candidates < window {
			return rows, err
		}
	}
	l = s.newList(q)
	return s.readPage(ctx, l, l.fromWordIndex(limit))
}

// readPage adds the summaries to a page. These statements use subqueries where
// joins would do, because a planner with stale statistics can make a join read a whole table.
func (s *Store) readPage(ctx context.Context, l *list, page string) (rows []listedRow, err error) {
	ofLatest := " FROM onceward_revisions r WHERE r.owner = " + l.owner + " AND r.position = o.latest)"
	size := "0"
	if l.query.DocumentBytes > 0 {
		size = "(SELECT length(document)" + ofLatest
	}
	var row listedRow
	err = s.engine.Query(ctx, ListReads, Query{
		SQL:  "SELECT position, date, latest, (SELECT summary" + ofLatest + ", " + size + " FROM (" + page + ") o ORDER BY " + l.order,
		Args: l.args.Values,
		Dest: []any{&row.Position, (*int64)(&row.Date), &row.latest, &row.Summary, &row.size},
		Each: func() error {
			rows = append(rows, row)
			return nil
		},
	})
	return rows, err
}

// A list is the parts of one statement for an [store.OrderQuery].
type list struct {
	query   store.OrderQuery
	args    Args
	owner   string // The owner's placeholder.
	filters string // The conditions on the row o of listings, but for its words.
	order   string
	words   WordSearch
}

func (s *Store) newList(q store.OrderQuery) *list {
	l := &list{query: q, order: "position DESC"}
	l.owner = l.args.Add(q.Owner)
	l.filters = "o.owner = " + l.owner
	and := func(condition string, value any) { l.filters += " AND " + condition + " " + l.args.Add(value) }

	if q.Status != "" {
		and("o.status =", string(q.Status))
	}
	if q.CustomerID != "" {
		and("o.customer =", digest(q.CustomerID))
	}
	if q.Email != "" {
		and("o.email =", emailDigest(q.Email))
	}

	before := int64(math.MaxInt64)
	if q.Dates != nil {
		date := "date"
		if q.CustomerID != "" || q.Email != "" {
			date = "date + 0" // This keeps the planner off the index of dates, as the customer's is better.
		}
		l.order = date + " DESC, position DESC"
		end := store.Place{Date: q.Dates.To}
		if q.After != (store.Place{}) && q.After.Date < end.Date {
			end = q.After
		}
		and("o."+date+" >=", int64(q.Dates.From))
		l.filters += fmt.Sprintf(" AND (o.%s, o.position) < (%s, %s)", date, l.args.Add(int64(end.Date)), l.args.Add(end.Position))
	} else if q.After != (store.Place{}) {
		before = q.After.Position
		and("o.position <", before)
	}

	if len(q.Words) > 0 {
		l.words = s.engine.Search(q.Owner, q.Words, before, &l.args)
	}
	return l
}

// scan reads an index of listings in the list's order.
func (l *list) scan(moreConditions string, limit int) string {
	selected := "SELECT o.owner, o.position, o.date, o.latest FROM onceward_orders o WHERE " + l.filters + moreConditions
	newest := " ORDER BY " + l.order + " LIMIT " + l.args.Add(int64(limit))
	if l.query.CustomerID == "" || l.query.Status != "" || l.query.Dates != nil {
		return selected + newest
	}
	// A customer's index is sorted by status first, which spares every write a second one.
	var scans []string
	for _, status := range orders.Statuses() {
		scans = append(scans, "SELECT * FROM ("+selected+" AND o.status = "+l.args.Add(string(status))+newest+") one_status")
	}
	return strings.Join(scans, " UNION ALL ") + newest
}

// fromWordIndex starts from the orders that hold the words, and tests the other filters on each.
func (l *list) fromWordIndex(limit int) string {
	ofMatch := " FROM onceward_orders o WHERE o.owner = " + l.owner + " AND o.position = m.position)"
	order := "m.rank DESC"
	if l.query.Dates != nil {
		order = "date DESC, " + order
	}
	return "SELECT m.position, (SELECT o.date" + ofMatch + " AS date, (SELECT o.latest" + ofMatch + " AS latest" +
		" FROM (" + l.words.Matches + ") m WHERE (SELECT " + l.filters + ofMatch +
		" ORDER BY " + order + " LIMIT " + l.args.Add(int64(limit))
}
