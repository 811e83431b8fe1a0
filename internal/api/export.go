package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"onceward/internal/export"
	"onceward/internal/fault"
	"onceward/internal/ledger"
	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

const exportPageBytes = 1 << 20

// A pager works through the next page of a long read. Between pages it holds
// nothing of the store's, so a slow reader holds up no write.
type pager func(context.Context) (more bool, err error)

// read gives the page a deadline of its own, and frees its memory afterwards.
func (next pager) read(ctx context.Context) (more bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, web.Explain(web.ErrIncomplete, "The caller hung up.")
	}
	web.RestartDeadline(ctx)
	defer web.Scope(ctx)()
	ctx, cancel := web.WorkContext(ctx)
	defer cancel()
	return next(ctx)
}

// A table is the rows of one export.
type table struct {
	name   string
	header []string
	zone   *time.Location
	// counted and rows each go through the whole table.
	counted func(add func(rows int)) pager
	rows    func(write func([]export.Cell)) pager
}

type tableReader func(*http.Request, tokens.Caller) (table, error)

func (s *server) exportTable(read tableReader, format export.Format) http.HandlerFunc {
	return s.handle(func(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
		t, err := read(r, caller)
		if err != nil {
			return err
		}
		if err := web.Reserve(r.Context(), format.Memory); err != nil {
			return err
		}
		if err := t.checkFits(r.Context(), format); err != nil {
			return err
		}
		return t.send(w, r, format)
	})
}

func (t table) checkFits(ctx context.Context, format export.Format) (err error) {
	count := 0
	next := t.counted(func(rows int) { count += rows })
	for more := format.MaxRows > 0; more && err == nil; {
		if more, err = next.read(ctx); count > format.MaxRows {
			return fault.Faults{fault.AtParameter("from", fmt.Sprintf(
				"The export has more than %d rows, which is the limit for XLSX. Narrow it with from and to, or use /api/%s.csv.", format.MaxRows, t.name))}
		}
	}
	return err
}

func (t table) send(w http.ResponseWriter, r *http.Request, format export.Format) error {
	// The answer begins only once the first page is read, so that a store that is down gets its 503.
	var file export.Writer
	begun := func() export.Writer {
		if file == nil {
			w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.%s"`, t.name, format.Extension))
			web.SendHeader(w, r, http.StatusOK, format.ContentType)
			file = format.New(w, t.header, t.zone)
		}
		return file
	}
	next := t.rows(func(cells []export.Cell) { begun().Row(cells) })
	for {
		more, err := next.read(r.Context())
		if err != nil && file == nil {
			return err
		}
		if more = more && r.Method != http.MethodHead; err == nil && more {
			err = begun().Flush()
		} else if err == nil {
			err = begun().Close()
		}
		if err != nil {
			web.Abort(r, err) // A short file must never look whole.
		}
		if !more {
			return nil
		}
	}
}

func (s *server) ledgerTable(r *http.Request, caller tokens.Caller) (table, error) {
	q := web.ReadQuery(r, ledgerParameters...)
	t := table{name: "ledger", header: export.Ledger.Header(), zone: readZone(q)}
	query := readEntryQuery(q, caller.Owner, t.zone)
	t.counted = func(add func(int)) pager { return s.entryPages(&query, func(*ledger.Entry) { add(1) }) }
	t.rows = func(write func([]export.Cell)) pager {
		return s.entryPages(&query, func(e *ledger.Entry) { write(export.Ledger.Cells(e)) })
	}
	return t, q.Faults.Err()
}

func (s *server) orderTable(r *http.Request, caller tokens.Caller) (table, error) {
	q := web.ReadQuery(r, slices.Concat([]string{"rows"}, filterParameters)...)
	t := table{name: "orders", header: export.Orders.Header(), zone: readZone(q)}
	query := store.OrderQuery{Owner: caller.Owner, OrderFilter: readFilter(q, t.zone), Limit: maxLimit}
	byLine := q.OneOf("rows", "orders", "lines") == "lines"
	if byLine {
		t.header = export.Lines.Header()
	}

	t.counted = func(add func(int)) pager {
		return s.orderPages(query, func(listed *store.Listed) (err error) {
			summary := struct {
				Rows int `json:"itemCount"`
			}{1}
			if byLine {
				err = json.Unmarshal(listed.Summary, &summary)
			}
			add(summary.Rows)
			return err
		})
	}
	t.rows = func(write func([]export.Cell)) pager {
		whole := query
		whole.DocumentBytes = exportPageBytes
		return s.orderPages(whole, func(listed *store.Listed) error {
			order, err := orders.Decode(listed.Document)
			switch {
			case err != nil:
			case byLine:
				for _, line := range export.LinesOf(&order) {
					write(export.Lines.Cells(&line))
				}
			default:
				order.FillBalance()
				write(export.Orders.Cells(&order))
			}
			return err
		})
	}
	return t, q.Faults.Err()
}

func (s *server) orderPages(query store.OrderQuery, each func(*store.Listed) error) pager {
	return func(ctx context.Context) (bool, error) {
		page, more, err := s.store.Orders(ctx, query)
		for i := 0; err == nil && i < len(page); i++ {
			err, query.After = each(&page[i]), page[i].ListKey
		}
		return more, err
	}
}
