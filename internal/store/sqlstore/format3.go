package sqlstore

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"onceward/internal/country"
)

// These are the parts of migration 4 that SQL cannot do. They change two columns of the
// entries that format 3 stored. Each gathers its changes in a table, and then passes over the ledger once.

func codeCountries(_ context.Context, m *migrator) error {
	var spellings []string
	m.tx.Query(Collect(&spellings, "SELECT DISTINCT country FROM onceward_ledger"))
	if err := m.tx.Flush(); err != nil {
		return during("reading the ledger's countries", err)
	}
	var codes []Row
	for _, spelling := range spellings {
		if code := country.Code(spelling); code != spelling {
			codes = append(codes, Row{spelling, code})
		}
	}
	if codes == nil {
		return nil
	}
	m.tx.Script(`CREATE TABLE onceward_upgrade (spelling text PRIMARY KEY, code text)`)
	m.tx.Insert(&Table{Name: "onceward_upgrade", Columns: []string{"spelling", "code"}}, codes)
	m.tx.Script(`UPDATE onceward_ledger SET country = u.code FROM onceward_upgrade u WHERE u.spelling = country; DROP TABLE onceward_upgrade`)
	return during("giving the ledger's countries their codes", m.tx.Flush())
}

// A paymentEntry is the key of an entry for money that was paid.
type paymentEntry struct {
	owner                string
	at, position, number int64
}

func addMethods(ctx context.Context, m *migrator) error {
	const isPayment = "type IN ('order.paid', 'order.repaid', 'order.payment_reversed')"
	var total int64
	m.tx.Query(Query{SQL: "SELECT count(*) FROM onceward_ledger WHERE " + isPayment, Dest: []any{&total}})
	if err := m.tx.Flush(); err != nil || total == 0 {
		return during("counting the payments", err)
	}
	progress := newProgress(m.options.Logger, "giving the ledger's payments their methods", total)
	m.tx.Script(`CREATE TABLE onceward_upgrade (owner text, at bigint, position bigint, number bigint, method text)`)

	for last := (paymentEntry{}); ; {
		page, err := scanAll(readerIn(m.tx), &last, Query{
			SQL:  "SELECT owner, at, position, number FROM onceward_ledger WHERE (owner, at, position, number) > ($1, $2, $3, $4) AND " + isPayment + " ORDER BY owner, at, position, number LIMIT $5",
			Args: Row{last.owner, last.at, last.position, last.number, int64(upgradePage)}, Dest: []any{&last.owner, &last.at, &last.position, &last.number},
		})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return during("reading the payments' entries", err)
		}
		if len(page) == 0 {
			break
		}
		if err := gatherMethods(m.tx, page); err != nil {
			return during("reading the payments' methods", err)
		}
		progress.add(len(page))
	}

	m.tx.Script(`UPDATE onceward_ledger AS l SET method = u.method FROM onceward_upgrade u
		WHERE (l.owner, l.at, l.position, l.number) = (u.owner, u.at, u.position, u.number); DROP TABLE onceward_upgrade`)
	progress.report()
	return during("giving the payments their methods", m.tx.Flush())
}

func gatherMethods(tx Tx, page []paymentEntry) error {
	wanted := make([]Row, len(page))
	for i, e := range page {
		wanted[i] = Row{e.owner, e.position}
	}
	var methods []Row
	var eventType string
	var document []byte
	var unreadable error
	tx.LookUp(Lookup{
		SQL: "SELECT type, document FROM onceward_revisions WHERE owner = $1 AND position = $2", Keys: wanted, Dest: []any{&eventType, &document},
		Found: func(i int) {
			method, err := format3Method(eventType, document)
			unreadable = cmp.Or(unreadable, err)
			if method != "" {
				e := page[i]
				methods = append(methods, Row{e.owner, e.at, e.position, e.number, method})
			}
		},
	})
	if err := tx.Flush(); err != nil || unreadable != nil {
		return cmp.Or(err, unreadable)
	}
	tx.Insert(&Table{Name: "onceward_upgrade", Columns: []string{"owner", "at", "position", "number", "method"}}, methods)
	return tx.Flush()
}

// format3Method returns the method of the payment that a revision added or reversed.
func format3Method(eventType string, document []byte) (string, error) {
	type payment struct {
		Method string `json:"method"`
	}
	var order struct {
		Payments  []payment `json:"payments"`
		Reversals []struct {
			Payment payment `json:"payment"`
		} `json:"reversals"`
	}
	switch err := json.Unmarshal(document, &order); {
	case err != nil:
		return "", err
	case eventType == "order.payment_reversed":
		return order.Reversals[len(order.Reversals)-1].Payment.Method, nil
	default:
		return order.Payments[len(order.Payments)-1].Method, nil
	}
}
