package api

import (
	"context"
	"encoding/csv"
	"io"
	"net/http"

	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

const exportPageBytes = 1 << 20

// exportOrders reads the list a page at a time. Between pages it holds nothing
// of the store's, so a slow reader holds up no write.
func (s *server) exportOrders(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
	q := web.ReadQuery(r, append([]string{"rows"}, filterParameters...)...)
	e := &export{
		store: s.store, sheet: orders.OrderSheet,
		query: store.OrderQuery{Owner: caller.Owner, OrderFilter: readFilter(q), Limit: maxLimit, DocumentBytes: exportPageBytes},
	}
	if q.OneOf("rows", "orders", "lines") == "lines" {
		e.sheet = orders.LineSheet
	}
	if err := q.Faults.Err(); err != nil {
		return err
	}

	for more := true; more; {
		err := web.Scoped(r.Context(), func() (err error) {
			more, err = e.writePage(w, r)
			return err
		})
		if err != nil && e.csv != nil {
			web.Abort(r, err) // A short file must never look whole.
		}
		if err != nil || r.Method == http.MethodHead {
			return err
		}
	}
	return nil
}

type export struct {
	store servedStore
	sheet orders.Sheet
	query store.OrderQuery
	csv   *csv.Writer // Nil until the answer has begun.
}

func (e *export) writePage(w http.ResponseWriter, r *http.Request) (more bool, err error) {
	page, more, err := e.readPage(r.Context())
	if err != nil {
		return false, err
	}
	// A failed write is not checked for here, because Error reports it below.
	if e.csv == nil {
		w.Header().Set("Content-Disposition", `attachment; filename="orders.csv"`)
		web.SendHeader(w, r, http.StatusOK, "text/csv; charset=utf-8")
		_, _ = io.WriteString(w, "\ufeff") // It tells a spreadsheet that this is UTF-8.
		e.csv = csv.NewWriter(w)
		e.csv.UseCRLF = true
		_ = e.csv.Write(e.sheet.Header)
	}
	for _, listed := range page {
		order, err := orders.Decode(listed.Document)
		if err != nil {
			return false, err
		}
		for _, row := range e.sheet.Rows(&order) {
			_ = e.csv.Write(row)
		}
		e.query.After = listed.Place
	}
	e.csv.Flush()
	return more, e.csv.Error()
}

func (e *export) readPage(ctx context.Context) ([]store.Listed, bool, error) {
	web.RestartDeadline(ctx)
	ctx, cancel := web.WorkContext(ctx)
	defer cancel()
	return e.store.Orders(ctx, e.query)
}
