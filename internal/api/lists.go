package api

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/search"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

type orderPage struct {
	Orders     []jsontext.Value `json:"orders"`
	NextCursor string           `json:"nextCursor,omitzero"`
}

var filterParameters = append([]string{"status", "customerId", "email", "former", "q", "balance", "sort"}, dateParameters...)

func (s *server) listOrders(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	q := web.ReadQuery(r, slices.Concat(filterParameters, pageParameters)...)
	query := store.OrderQuery{Owner: caller.Owner, OrderFilter: readFilter(q, readZone(q)), Limit: readLimit(q), DocumentBytes: readExpand(q)}
	cursors := listCursors{caller.Owner, query.Sorted()}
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
		row, err := rowOf(&order)
		if err != nil {
			return nil, err
		}
		page.Orders = append(page.Orders, row)
	}
	if more {
		page.NextCursor = cursors.encode(listed[len(listed)-1].ListKey)
	}
	return json.Marshal(&page)
}

// rowOf adds to an order's stored summary its balance, and its document if that was asked for.
func rowOf(order *store.Listed) ([]byte, error) {
	row := slices.Clip(bytes.TrimSuffix(order.Summary, []byte("}")))
	if order.Balance != "" {
		row = fmt.Appendf(row, `,"paid":"%s","balance":"%s"`, order.Paid, order.Balance)
	}
	if order.Document == nil {
		return append(row, '}'), nil
	}
	document, err := orders.WithBalance(order.Document)
	return slices.Concat(row, []byte(`,"order":`), document, []byte("}")), err
}

var balanceSigns = map[string]*int{"positive": new(1), "zero": new(0), "negative": new(-1)}

func readFilter(q *web.Query, zone *time.Location) store.OrderFilter {
	isStatus := func(text string) bool { return slices.Contains(orders.Statuses(), input.Status(text)) }
	filter := store.OrderFilter{
		Status:     input.Status(q.Checked("status", isStatus, "Must be draft, confirmed, fulfilled or cancelled.")),
		CustomerID: readCustomer(q, "customerId", search.CustomerID),
		Email:      readCustomer(q, "email", search.Email),
		Former:     q.OneOf("former", "true", "false") == "true",
		Words:      readWords(q),
		Dates:      readDates(q, zone),
		Balance:    balanceSigns[q.OneOf("balance", "positive", "zero", "negative")],
		Sort:       store.Sort(q.OneOf("sort", string(store.Oldest), string(store.Newest))),
	}
	if filter.Former && !q.Has("customerId") && !q.Has("email") {
		q.AddFault("former", "It widens email or customerId to earlier revisions, so send one of those too.")
	}
	return filter
}

// readCustomer refuses an empty value. A script that erases what it finds would otherwise erase everybody.
func readCustomer(q *web.Query, name string, normalize func(string) string) string {
	value := normalize(q.Get(name))
	if !utf8.ValidString(q.Get(name)) || !input.ValidText(value) {
		q.AddFault(name, "Must be UTF-8 text of up to 255 characters, with no control characters.")
	} else if q.Has(name) && value == "" {
		q.AddFault(name, "It is empty, which names no customer. Send a value or, to list everybody's orders, leave the parameter out.")
	}
	return value
}

func readWords(q *web.Query) search.Query {
	text := q.Get("q")
	if !utf8.ValidString(text) || utf8.RuneCountInString(text) > 200 {
		q.AddFault("q", "Must be UTF-8 text of up to 200 characters.")
		return nil
	}
	words := search.Parse(text)
	if text != "" && words == nil {
		q.AddFault("q", "Must hold a word, which is a run of letters and digits. There are no operators or wildcards.")
	}
	return words
}
