package sqlstore

import (
	"context"
	"errors"
	"iter"
)

// A reader runs a query to its end.
type reader func(Query) error

func readerOn(ctx context.Context, engine Engine, pool *Pool) reader {
	return func(q Query) error { return engine.Query(ctx, pool, q) }
}

// readerIn also sends what the transaction has queued.
func readerIn(tx Tx) reader {
	return func(q Query) error {
		tx.Query(q)
		return tx.Flush()
	}
}

var errStopped = errors.New("no more rows are wanted")

// scan yields a copy of row for each row of a query whose Dest points into it. An error comes last.
func scan[T any](read reader, row *T, q Query) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted := true
		q.Each = func() error {
			wanted = yield(*row, nil)
			if !wanted {
				return errStopped
			}
			return nil
		}
		if err := read(q); err != nil && wanted {
			yield(*row, err)
		}
	}
}

// scanAll is like scan, and returns the rows together.
func scanAll[T any](read reader, row *T, q Query) (all []T, err error) {
	for next, err := range scan(read, row, q) {
		if err != nil {
			return nil, err
		}
		all = append(all, next)
	}
	return all, nil
}
