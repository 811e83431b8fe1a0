package api

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"onceward/internal/fault"
	"onceward/internal/idempotency"
	"onceward/internal/ledger"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

const (
	totalsTime = 25 * time.Second
	// scanPage is how many entries totals and exports read at once.
	scanPage = 2000
	// totalBytes is about what one group takes while it is added up and sent.
	totalBytes = 1000
)

var ledgerParameters = append([]string{"orderId", "asOf", "since"}, dateParameters...)

func readEntryQuery(q *web.Query, owner string, zone *time.Location) store.EntryQuery {
	query := store.EntryQuery{Owner: owner, OrderID: readOrderID(q), Dates: store.AllTime, Recorded: store.AllTime, Through: math.MaxInt64}
	if dates := readDates(q, zone); dates != nil {
		query.Dates = *dates
	}
	if asOf, ok := readSpan(q, "asOf", zone); ok {
		query.Recorded.To = asOf.end
	}
	if since, ok := readSpan(q, "since", zone); ok {
		query.Recorded.From = since.end
	}
	return query
}

func (s *server) listEntries(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	q := web.ReadQuery(r, slices.Concat(ledgerParameters, []string{"limit", "cursor"})...)
	query, limit := readEntryQuery(q, caller.Owner, readZone(q)), readLimit(q)
	query.After, query.Limit = readLedgerCursor(q, caller.Owner), limit+1 // One entry more than the limit shows whether there is another page.
	if err := q.Faults.Err(); err != nil {
		return nil, err
	}
	entries, err := s.store.Entries(ctx, query)
	if err != nil {
		return nil, err
	}
	page := struct {
		Entries    []store.Entry `json:"entries"`
		NextCursor string        `json:"nextCursor,omitzero"`
	}{Entries: entries}
	if len(entries) > limit {
		page.Entries, page.NextCursor = entries[:limit], ledgerCursor(entries[limit-1].Key, caller.Owner)
	}
	return json.Marshal(&page)
}

// entryPages reads a whole query a page at a time, and holds nothing of the store's
// between pages. Entries never change, and it leaves out those committed after its
// first page, so together the pages show the ledger at one moment.
func (s *server) entryPages(query *store.EntryQuery, each func(*ledger.Entry)) pager {
	after := store.EntryKey{}
	return func(ctx context.Context) (more bool, err error) {
		if query.Through == math.MaxInt64 {
			if query.Through, err = s.store.LastPosition(ctx, query.Owner); err != nil {
				return false, err
			}
		}
		next := *query
		next.After, next.Limit, next.Long = after, scanPage, true
		page, err := s.store.Entries(ctx, next)
		if err != nil {
			return false, err
		}
		for i := range page {
			each(&page[i].Entry)
			after = page[i].Key
		}
		return len(page) == scanPage, nil
	}
}

var periodLayouts = map[string]string{"day": time.DateOnly, "month": "2006-01"}

func (s *server) totalEntries(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
	q := web.ReadQuery(r, slices.Concat(ledgerParameters, []string{"by"})...)
	zone := readZone(q)
	query, layout := readEntryQuery(q, caller.Owner, zone), periodLayouts[q.OneOf("by", "day", "month")]
	if err := q.Faults.Err(); err != nil {
		return err
	}

	totals, err := s.addUp(r, &query, func(e *ledger.Entry) string { return e.At.In(zone).Format(layout) })
	if err != nil {
		return err
	}
	body, err := json.Marshal(map[string][]ledger.Total{"totals": totals.Sorted()})
	if err == nil {
		web.Send(w, r, http.StatusOK, "application/json", body)
	}
	return err
}

func (s *server) addUp(r *http.Request, query *store.EntryQuery, periodOf func(*ledger.Entry) string) (ledger.Totals, error) {
	long, err := web.BeginLongRead(r.Context(), 0)
	if err != nil {
		return nil, err
	}
	defer long.End()
	inTime, cancel := context.WithTimeout(r.Context(), totalsTime)
	defer cancel()
	done, err := long.AwaitSum(inTime)
	if err != nil {
		return nil, err
	}
	defer done()

	totals, reserved := ledger.Totals{}, 0
	next := s.entryPages(query, func(e *ledger.Entry) { totals.Add(periodOf(e), e) })
	for more := true; more; reserved = len(totals) {
		if errors.Is(inTime.Err(), context.DeadlineExceeded) {
			return nil, web.Explain(idempotency.Unavailable(inTime.Err()), fmt.Sprintf("The totals took more than %v. Ask for a shorter time with from and to.", totalsTime))
		}
		more, err = next.read(r.Context(), long)
		if err == nil {
			err = web.Reserve(r.Context(), totalBytes*(len(totals)-reserved))
		}
		if err != nil {
			return nil, tooManyGroups(r, len(totals), err)
		}
	}
	return totals, nil
}

// tooManyGroups turns a lack of memory into a refusal if the totals themselves have taken most of it, since a retry would fail too.
func tooManyGroups(r *http.Request, groups int, err error) error {
	if !errors.Is(err, web.ErrOverloaded) || groups*totalBytes < web.MemoryLimit(r.Context())/4*3 {
		return err
	}
	return fault.Faults{fault.AtParameter("from", fmt.Sprintf(
		"There are %d totals or more, which is too many for one answer. Narrow the range with from and to, or add up by month.", groups))}
}
