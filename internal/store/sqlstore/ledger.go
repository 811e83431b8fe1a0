package sqlstore

import (
	"context"
	"errors"
	"fmt"

	"onceward/internal/store"
)

// Entries implements [store.Store].
func (s *Store) Entries(ctx context.Context, q store.EntryQuery) ([]store.Entry, error) {
	pool, end, err := s.beginRead(ctx, q.Owner, q.Long)
	if err != nil {
		return nil, during("waiting for the owner's other lists", err)
	}
	defer end()

	var args Args
	at, ofOrder := "at", ""
	if q.OrderID != "" {
		// `+ 0` stops the planner from using the primary key, which would scan the owner's whole ledger.
		at, ofOrder = "at + 0", " AND order_id = "+args.Add(q.OrderID)
	}
	start := q.Start()
	sql := fmt.Sprintf(`SELECT at, position, number, recorded_at, type, order_id, revision, currency, country, tax_rate, gross, tax, paid, reference, method
		FROM onceward_ledger WHERE owner = %[3]s%[2]s AND (%[1]s, position, number) > (%[4]s, %[5]s, %[6]s) AND %[1]s < %[7]s
		AND recorded_at < %[8]s AND recorded_at >= %[11]s AND position + 0 <= %[9]s ORDER BY %[1]s, position, number LIMIT %[10]s`,
		at, ofOrder, args.Add(q.Owner), args.Add(int64(start.At)), args.Add(start.Position), args.Add(start.Number), args.Add(int64(q.Dates.To)),
		args.Add(int64(q.Recorded.To)), args.Add(q.Through), args.Add(int64(q.Limit)), args.Add(int64(q.Recorded.From)))

	var page []store.Entry
	var e store.Entry
	var rate, gross, tax, paid string
	entries := scan(readerOn(ctx, s.engine, pool), &e, Query{
		SQL: sql, Args: args.Values,
		Dest: []any{
			(*int64)(&e.At), &e.Key.Position, &e.Key.Number, (*int64)(&e.RecordedAt), (*string)(&e.Type), &e.OrderID, &e.Revision,
			&e.Currency, &e.Country, &rate, &gross, &tax, &paid, &e.Reference, &e.Method,
		},
	})
	for entry, err := range entries {
		if err == nil {
			err = errors.Join(entry.TaxRate.UnmarshalText([]byte(rate)),
				entry.Gross.UnmarshalText([]byte(gross)), entry.Tax.UnmarshalText([]byte(tax)), entry.Paid.UnmarshalText([]byte(paid)))
		}
		if err != nil {
			return nil, during("reading the ledger", err)
		}
		entry.Key.At, entry.Net = entry.At, entry.Gross.Minus(entry.Tax)
		page = append(page, entry)
	}
	return page, nil
}
