package api

import (
	"bytes"
	"context"
	"fmt"
	"io"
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

// exportPageBytes bounds a page's documents. It is also about what an export holds while its caller reads.
const exportPageBytes = 256 << 10

// A pager works through the next page of a long read. Between pages it holds
// nothing of the store's, so a slow reader holds up no write.
type pager func(context.Context) (more bool, err error)

// read waits for the owner's turn, gives the page a deadline of its own, and frees its memory afterwards.
func (next pager) read(ctx context.Context, long *web.LongRead) (more bool, err error) {
	done, err := long.AwaitPage(ctx)
	if err != nil {
		return false, web.Explain(web.ErrIncomplete, "The caller hung up.")
	}
	defer done()
	web.RestartDeadline(ctx)
	defer web.MarkMemory(ctx)()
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
		long, err := web.BeginLongRead(r.Context(), format.Memory+exportPageBytes)
		if err != nil {
			return err
		}
		defer long.End()
		if err := t.checkFits(r.Context(), long, format); err != nil {
			return err
		}
		return t.send(w, r, long, format)
	})
}

func (t table) checkFits(ctx context.Context, long *web.LongRead, format export.Format) (err error) {
	count := 0
	next := t.counted(func(rows int) { count += rows })
	for more := format.MaxRows > 0; more && err == nil; {
		more, err = next.read(ctx, long)
		if count > format.MaxRows {
			return fault.Faults{fault.AtParameter("from", fmt.Sprintf(
				"The export has more than %d rows, which is the limit for XLSX. Narrow it with from and to, or use /api/%s.csv.", format.MaxRows, t.name))}
		}
	}
	return err
}

// send writes each page to a buffer first, so that a slow caller holds neither a turn nor the page's orders.
func (t table) send(w http.ResponseWriter, r *http.Request, long *web.LongRead, format export.Format) error {
	var encoded bytes.Buffer
	file := format.New(&encoded, t.header, t.zone)
	next := t.rows(file.Row)
	for first, more := true, true; more; first = false {
		var err error
		more, err = next.read(r.Context(), long)
		more = more && r.Method != http.MethodHead
		if first && err != nil {
			return err // The answer has not begun, so a store that is down gets its 503.
		}
		if first {
			w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.%s"`, t.name, format.Extension))
			web.SendHeader(w, r, http.StatusOK, format.ContentType)
		}
		if err == nil {
			err = sendPage(r.Context(), w, file, &encoded, more)
		}
		if err != nil {
			web.Abort(r, err) // The connection is broken off, so that the caller cannot take a part of the file for the whole.
		}
	}
	return nil
}

func sendPage(ctx context.Context, w io.Writer, file export.Writer, encoded *bytes.Buffer, more bool) error {
	endPage := file.Close
	if more {
		endPage = file.Flush
	}
	if err := endPage(); err != nil {
		return err
	}
	defer web.MarkMemory(ctx)()
	if err := web.Reserve(ctx, max(0, encoded.Len()-exportPageBytes)); err != nil {
		return err
	}
	_, err := w.Write(encoded.Bytes())
	*encoded = bytes.Buffer{} // One large page must not keep its memory for the rest.
	return err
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
	query := store.OrderQuery{Owner: caller.Owner, OrderFilter: readFilter(q, t.zone), Limit: maxLimit, Long: true}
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
