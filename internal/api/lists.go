package api

import (
	"context"
	"math"
	"net/http"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

type orderPage struct {
	Orders     []jsontext.Value `json:"orders"`
	NextCursor string           `json:"nextCursor,omitzero"`
}

var filterParameters = []string{"status", "customerId", "email", "q", "from", "to"}

func (s *server) listOrders(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	q := web.ReadQuery(r, slices.Concat(filterParameters, pageParameters)...)
	query := store.OrderQuery{Owner: caller.Owner, OrderFilter: readFilter(q), Limit: readLimit(q), DocumentBytes: readExpand(q)}
	cursors := listCursors{caller.Owner, query.Dates != nil}
	query.After = cursors.read(q)
	if err := q.Faults.Err(); err != nil {
		return nil, err
	}

	listed, more, err := s.store.Orders(ctx, query)
	if err != nil {
		return nil, err
	}
	var page orderPage
	for _, order := range listed {
		row := order.Summary
		if order.Document != nil {
			row = slices.Concat(row[:len(row)-len("}")], []byte(`,"order":`), order.Document, []byte("}"))
		}
		page.Orders = append(page.Orders, row)
	}
	if more {
		page.NextCursor = cursors.encode(listed[len(listed)-1].Place)
	}
	return json.Marshal(&page)
}

func readFilter(q *web.Query) store.OrderFilter {
	const textRule = "Must be UTF-8 text of up to 255 characters, with no control characters."
	isStatus := func(text string) bool { return slices.Contains(orders.Statuses(), orders.Status(text)) }
	return store.OrderFilter{
		Status:     orders.Status(q.Checked("status", isStatus, "Must be draft, confirmed, fulfilled or cancelled.")),
		CustomerID: q.Checked("customerId", orders.ValidText, textRule),
		Email:      q.Checked("email", orders.ValidText, textRule),
		Words:      readWords(q),
		Dates:      readDates(q),
	}
}

func readWords(q *web.Query) []string {
	text := q.Get("q")
	if !utf8.ValidString(text) || utf8.RuneCountInString(text) > 200 {
		q.Refuse("q", "Must be UTF-8 text of up to 200 characters.")
		return nil
	}
	words := orders.Words(text)
	if text != "" && len(words) == 0 {
		q.Refuse("q", "Must hold a word, which is a run of letters and digits. There are no operators or wildcards.")
	}
	return words
}

func readDates(q *web.Query) *store.DateRange {
	if q.Get("from") == "" && q.Get("to") == "" {
		return nil
	}
	from, _ := readTime(q, "from", math.MinInt64)
	to, toIsDate := readTime(q, "to", math.MaxInt64)
	latestFrom := to
	if toIsDate { // The whole day is included.
		to += orders.Day
		latestFrom = to - 1
	}
	if from > latestFrom {
		q.Refuse("from", "Must not be after to. Write the earlier date first, as in from=2026-03-01&to=2026-03-31.")
	}
	return &store.DateRange{From: from, To: to}
}

// spaceForPlus matches an offset whose + was not encoded, and so arrived as a space.
var spaceForPlus = regexp.MustCompile(`:\d\d(\.\d+)? \d\d:\d\d$`)

func readTime(q *web.Query, name string, byDefault orders.Time) (t orders.Time, isDate bool) {
	text := q.Get(name)
	t, isDate, err := orders.ParseTime(text)
	switch {
	case err == nil:
		return t, isDate
	case spaceForPlus.MatchString(text):
		q.Refuse(name, "The + of the offset arrived as a space. In a URL, write + as %2B, as in 2026-03-01T10:30:00%2B01:00.")
	case text != "":
		q.Refuse(name, orders.TimeRule)
	}
	return byDefault, false
}
