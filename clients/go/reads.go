package onceward

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// into returns a request's decode. isWhole tells Onceward's answer from some other JSON.
func into[T any](answer *T, isWhole func(*T) bool) func([]byte) bool {
	return func(body []byte) bool { return json.Unmarshal(body, answer) == nil && isWhole(answer) }
}

// noParams are those of a route that has none.
type noParams struct{}

func read[T, Params any](ctx context.Context, c *Client, path string, params Params, isWhole func(*T) bool) (answer T, err error) {
	r, err := newRead(path, params)
	if err == nil {
		r.decode, r.patience = into(&answer, isWhole), c.patience
		_, err = c.send(ctx, r)
	}
	return answer, err
}

// newRead sends the parameters that are set. Each generated type names its own in its JSON tags.
func newRead[Params any](path string, params Params) (request, error) {
	members, err := membersOf(params)
	r, query := request{method: http.MethodGet}, url.Values{}
	for name, value := range members {
		text := string(value)
		_ = json.Unmarshal(value, &text) // A number or a switch stays as it is written.
		if name == "X-Correlation-ID" {
			r.correlationID = text
		} else {
			query.Set(name, text)
		}
	}
	r.path = strings.TrimSuffix(path+"?"+query.Encode(), "?")
	return r, cmp.Or(err, checkCorrelationID(r.correlationID))
}

// Get returns an order as it is now.
func (c *Client) Get(ctx context.Context, id string) (*Order, error) { return c.getOrder(ctx, id, "") }

// GetRevision returns an order as it stood at a revision.
func (c *Client) GetRevision(ctx context.Context, id string, revision int64) (*Order, error) {
	return c.getOrder(ctx, id, fmt.Sprint("/revisions/", revision))
}

func (c *Client) getOrder(ctx context.Context, id, suffix string) (*Order, error) {
	path, err := orderPath(id)
	if err != nil {
		return nil, err
	}
	answer, err := read(ctx, c, path+suffix, noParams{}, func(a *OrderAnswer) bool { return a.Order.ID != "" })
	if err != nil {
		return nil, err
	}
	return &answer.Order, nil
}

// LookUp tells what became of a key.
func (c *Client) LookUp(ctx context.Context, key string) (KeyedRequest, error) {
	answer, err := read(ctx, c, "api/requests/"+url.PathEscape(key), noParams{}, func(a *RequestAnswer) bool { return a.Request.State != "" })
	return answer.Request, err
}

// List yields the summary of every order that passes the filters. Limit is the size of a page.
func (c *Client) List(ctx context.Context, params ListOrdersParams) iter.Seq2[*OrderSummary, error] {
	return rows(params.Cursor, func(cursor *string) ([]OrderSummary, *string, error) {
		params.Cursor = cursor
		page, err := read(ctx, c, "api/orders", params, func(p *OrderPage) bool { return p.Orders != nil })
		return page.Orders, page.NextCursor, err
	})
}

// Ledger yields the ledger's entries, the oldest first.
func (c *Client) Ledger(ctx context.Context, params ListEntriesParams) iter.Seq2[*Entry, error] {
	return rows(params.Cursor, func(cursor *string) ([]Entry, *string, error) {
		params.Cursor = cursor
		page, err := read(ctx, c, "api/ledger", params, func(p *EntryPage) bool { return p.Entries != nil })
		return page.Entries, page.NextCursor, err
	})
}

// Totals adds the ledger up.
func (c *Client) Totals(ctx context.Context, params GetTotalsParams) ([]Total, error) {
	answer, err := read(ctx, c, "api/ledger/totals", params, func(t *Totals) bool { return t.Totals != nil })
	return answer.Totals, err
}

// rows ends after an error.
func rows[Row any](first *string, readPage func(cursor *string) (page []Row, next *string, err error)) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		for cursor, more := first, true; more; more = cursor != nil {
			page, next, err := readPage(cursor)
			cursor = next
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range page {
				if !yield(&page[i], nil) {
					return
				}
			}
		}
	}
}

// A FeedItem is an event, and the cursor to store once it is handled. Resuming
// from that may repeat events, and never skips one.
type FeedItem struct {
	Event  Event
	Cursor string
}

// Follow yields every event as it comes, and waits out a server that is down. It
// ends with the context's error, or with a *Refused, as after a restore.
func (c *Client) Follow(ctx context.Context, params ListEventsParams) iter.Seq2[FeedItem, error] {
	const waitSeconds = 25
	return func(yield func(FeedItem, error) bool) {
		cursor := *cmp.Or(params.Cursor, new(""))
		// The first page does not wait, so that "latest" becomes a real cursor before any event comes.
		for wait, query := 0, params; ; wait = waitSeconds {
			var page EventPage
			query.Cursor, query.Wait = &cursor, &wait
			r, err := newRead("api/events", query)
			if err == nil {
				r.decode = into(&page, func(p *EventPage) bool { return p.NextCursor != "" })
				r.waits, r.patience, r.inDoubt = time.Duration(wait)*time.Second, math.MaxInt64, wait > 0
				_, err = c.send(ctx, r)
			}
			if err != nil {
				yield(FeedItem{}, err)
				return
			}
			for i, event := range page.Events {
				if i == len(page.Events)-1 { // The feed has a cursor only for the end of a page.
					cursor = page.NextCursor
				}
				if !yield(FeedItem{event, cursor}, nil) {
					return
				}
			}
			cursor = page.NextCursor
		}
	}
}
