package sqlstore

import (
	"context"
	"fmt"
	"strings"

	"onceward/internal/orders"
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
	var rows []listedRow
	if limit := q.Limit + 1; q.Words != nil { // One more than the page tells whether it is the last.
		rows, err = s.search(ctx, q, limit)
	} else {
		l := s.newList(q)
		rows, err = s.readPage(ctx, l, l.scan(limit))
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
		documents, err := s.documentsAt(ctx, ListReads, q.Owner, positions[:len(page)])
		if err != nil {
			return nil, false, err
		}
		for i := range page {
			page[i].Document = documents[i]
		}
	}
	return page, len(rows) > len(page), nil
}

// readPage adds the summaries to a query for position, date and latest. These
// statements use subqueries where joins would do, because a planner with stale
// statistics can make a join read a whole table.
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

// A list is the parts of one statement for an [store.OrderQuery], but for its words.
type list struct {
	query   store.OrderQuery
	args    Args
	owner   string // The owner's placeholder.
	filters string // The conditions on the row o of listings.
	order   string
	// everHad selects the positions of the orders that have, or had, the customer. It is set only with Former.
	everHad string
}

func (s *Store) newList(q store.OrderQuery) *list {
	l := &list{query: q, order: "position DESC"}
	l.owner = l.args.Add(q.Owner)
	l.filters = "o.owner = " + l.owner
	if q.Status != "" {
		l.and("o.status =", string(q.Status))
	}
	l.andCustomer("customer", s.hasher.customer(q.Owner, q.CustomerID))
	l.andCustomer("email", s.hasher.email(q.Owner, q.Email))

	if q.Dates != nil {
		date := "date"
		if q.CustomerID != "" || q.Email != "" {
			date = "date + 0" // This stops the planner from using the index of dates, as the customer's is better.
		}
		l.order = date + " DESC, position DESC"
		end := store.ListKey{Date: q.Dates.To}
		if q.After != (store.ListKey{}) && q.After.Date < end.Date {
			end = q.After
		}
		l.and("o."+date+" >=", int64(q.Dates.From))
		l.filters += fmt.Sprintf(" AND (o.%s, o.position) < (%s, %s)", date, l.args.Add(int64(end.Date)), l.args.Add(end.Position))
	} else if q.After != (store.ListKey{}) {
		l.and("o.position <", q.After.Position)
	}
	return l
}

func (l *list) and(condition string, value any) {
	l.filters += " AND " + condition + " " + l.args.Add(value)
}

func (l *list) andCustomer(column string, digest []byte) {
	if digest == nil {
		return
	}
	parameter := l.args.Add(digest)
	has := "o." + column + " = " + parameter
	if !l.query.Former {
		l.filters += " AND " + has
		return
	}
	had := "SELECT position FROM onceward_former_customers f WHERE f.owner = " + l.owner + " AND f.digest = " + parameter
	l.filters += " AND (" + has + " OR (" + had + " AND f.position = o.position) IS NOT NULL)"
	l.everHad = had + " UNION SELECT position FROM onceward_orders o WHERE o.owner = " + l.owner + " AND " + has
}

// scan selects the first orders that pass the filters, from an index in the list's order.
func (l *list) scan(limit int) string {
	if l.everHad != "" {
		return l.among(l.everHad, limit)
	}
	selected := "SELECT o.position, o.date, o.latest FROM onceward_orders o WHERE " + l.filters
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

// among is like scan, but starts from a query for positions, and tests the filters on each.
func (l *list) among(positions string, limit int) string {
	ofOrder := " FROM onceward_orders o WHERE o.owner = " + l.owner + " AND o.position = m.position)"
	order := "m.position DESC"
	if l.query.Dates != nil {
		order = "date DESC, " + order
	}
	return "SELECT m.position, (SELECT o.date" + ofOrder + " AS date, (SELECT o.latest" + ofOrder + " AS latest" +
		" FROM (" + positions + ") m WHERE (SELECT " + l.filters + ofOrder +
		" ORDER BY " + order + " LIMIT " + l.args.Add(int64(limit))
}
