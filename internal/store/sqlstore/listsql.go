package sqlstore

import (
	"cmp"
	"fmt"
	"strings"

	"onceward/internal/orders"
	"onceward/internal/store"
)

// listedColumns are those of listings that a page needs.
const listedColumns = "position, date, latest, paid, balance"

// A list is the parts of one statement for an [store.OrderQuery], but for its words.
type list struct {
	query   store.OrderQuery
	dialect Dialect
	args    Args
	owner   string // The owner's placeholder.
	filters string // The conditions on the row o of listings.
	order   string
	// everHad selects the positions of the orders that have, or had, the customer. It is set only with Former.
	everHad string
}

func (s *Store) newList(q store.OrderQuery) *list {
	l := &list{query: q, dialect: s.dialect, order: "position DESC"}
	l.owner = l.args.Add(q.Owner)
	l.filters = "o.owner = " + l.owner
	if q.Status != "" {
		l.and("o.status =", string(q.Status))
	}
	l.andCustomer("customer", s.hasher.customer(q.Owner, q.CustomerID))
	l.andCustomer("email", s.hasher.email(q.Owner, q.Email))

	switch {
	case q.Sorted() != store.ByCommit:
		l.sortByDate()
	case q.After != store.ListKey{}:
		l.and("o.position <", q.After.Position)
	}
	return l
}

func (l *list) isOfCustomer() bool { return l.query.CustomerID != "" || l.query.Email != "" }

func (l *list) sortByDate() {
	q, date, sign := &l.query, "date", "sign"
	if l.isOfCustomer() {
		date, sign = "date + 0", "sign + 0" // This stops the planner from using the index of dates, as the customer's is better.
	}
	if q.Balance != nil {
		l.and("o."+sign+" =", int64(*q.Balance))
	}

	// Each end has one bound, since an index is searched by only one.
	dates, goesOn := *cmp.Or(q.Dates, &store.AllTime), q.After != store.ListKey{}
	bound := func(comparison string, key store.ListKey) {
		l.filters += fmt.Sprintf(" AND (o.%s, o.position) %s (%s, %s)", date, comparison, l.args.Add(int64(key.Date)), l.args.Add(key.Position))
	}
	if q.Sorted() == store.Oldest {
		l.order = date + ", position"
		start := store.ListKey{Date: dates.From}
		if goesOn && q.After.Date >= start.Date {
			start = q.After
		}
		bound(">", start)
		l.and("o."+date+" <", int64(dates.To))
		return
	}
	l.order = date + " DESC, position DESC"
	end := store.ListKey{Date: dates.To}
	if goesOn && q.After.Date < end.Date {
		end = q.After
	}
	l.and("o."+date+" >=", int64(dates.From))
	bound("<", end)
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
	selected := "SELECT " + listedColumns + " FROM onceward_orders o WHERE " + l.filters
	first := " ORDER BY " + l.order + " LIMIT " + l.args.Add(int64(limit))
	switch byDate := l.query.Sorted() != store.ByCommit; {
	case byDate && !l.isOfCustomer():
		return l.merge(selected, first, "status, sign", l.statusesAndSigns())
	case !byDate && l.query.CustomerID != "" && l.query.Status == "":
		return l.merge(selected, first, "status", l.statuses())
	default:
		return selected + first
	}
}

// statuses returns, as SQL, those that the query allows.
func (l *list) statuses() (allowed []string) {
	for _, status := range orders.Statuses() {
		if l.query.Status == "" || l.query.Status == status {
			allowed = append(allowed, "'"+string(status)+"'")
		}
	}
	return allowed
}

func (l *list) statusesAndSigns() (allowed []string) {
	for _, status := range l.statuses() {
		for _, sign := range []int{-1, 0, 1, noBalance} {
			if l.query.Balance == nil || *l.query.Balance == sign {
				allowed = append(allowed, fmt.Sprint(status, ", ", sign))
			}
		}
	}
	return allowed
}

// merge reads an index that is sorted by some other columns first, once for each of their
// values. That spares every write an index for each mix of filters.
func (l *list) merge(selected, first, columns string, values []string) string {
	if l.dialect.HasLateral && len(values) > 1 {
		fixed := "fixed_" + strings.ReplaceAll(columns, ", ", ", fixed_")
		return fmt.Sprintf("SELECT %s FROM (VALUES (%s)) fixed (%s), LATERAL (%s AND (%s) = (%s)%s) part%s",
			listedColumns, strings.Join(values, "), ("), fixed, selected, columns, fixed, first, first)
	}
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = fmt.Sprintf("%s AND (%s) = (%s)", selected, columns, value)
	}
	return strings.Join(parts, " UNION ALL ") + first // SQLite merges the parts as it reads them.
}

// among is like scan, but starts from a query for positions, and tests the filters on each.
func (l *list) among(positions string, limit int) string {
	column := func(value string) string {
		return "(SELECT " + value + " FROM onceward_orders o WHERE o.owner = " + l.owner + " AND o.position = m.position)"
	}
	found := "SELECT position, " + column("date") + " AS date FROM (" + positions + ") m WHERE " + column(l.filters)
	first := "SELECT position, date FROM (" + found + ") found ORDER BY " + l.order + " LIMIT " + l.args.Add(int64(limit))
	return "SELECT position, date, " + column("latest") + " AS latest, " + column("paid") + " AS paid, " + column("balance") + " AS balance FROM (" + first + ") m"
}
