package sqlstore

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"onceward/internal/orders"
)

// ErrNotUpgraded is why a store of format 1 cannot take part in a copy.
var ErrNotUpgraded = errors.New("the store has not been upgraded to format 2: start this release's server on it once, stop it, and try again")

// CheckCopySource refuses a source whose format is not the current one.
func CheckCopySource(format int64) error {
	switch format {
	case 0:
		return errors.New("it holds no Onceward store: name the one that the server uses")
	case 1:
		return ErrNotUpgraded
	default:
		return nil
	}
}

const copyBatchRows = 1000

// Copy copies a whole store into an empty one, in one transaction. It only reads the source.
func Copy(ctx context.Context, from, to Engine, logger *slog.Logger) error {
	var before, after, target census
	if err := from.Query(ctx, ListReads, before.query()); err != nil {
		return during("reading the source", err)
	}
	return to.Load(ctx, func(tx Tx) error {
		tx.Query(target.query())
		if err := tx.Flush(); err != nil {
			return during("reading the target", err)
		}
		if target.events+target.keys > 0 {
			return errors.New("the target already holds orders or keys: name a new file or an empty database")
		}
		tx.Exec("DELETE FROM onceward_owners") // An expired void leaves its owner's row.

		// Each order counts twice: for its row, and for its words.
		c := copier{from, tx, newProgress(logger, "copying", before.events+before.keys+2*before.orders)}
		// Erasures are first, so a revision that is rewritten meanwhile is at worst rewritten again.
		for _, table := range []*Table{erasures, Owners, revisions, keys, listings} {
			if err := c.copyTable(ctx, table); err != nil {
				return during("copying "+table.Name, err)
			}
		}
		if err := c.indexWords(ctx); err != nil {
			return during("indexing the orders' words", err)
		}
		c.progress.report()

		if err := from.Query(ctx, ListReads, after.query()); err != nil {
			return during("reading the source again", err)
		}
		if after != before {
			return errors.New("the source changed during the copy, so nothing was copied: stop its servers, and try again")
		}
		return nil
	})
}

// A census changes with every commit and every sweep.
type census struct{ events, orders, keys, lastExpiry int64 }

func (c *census) query() Query {
	return Query{
		SQL: `SELECT (SELECT CAST(coalesce(sum(last_position), 0) AS bigint) FROM onceward_owners), (SELECT count(*) FROM onceward_orders),
			(SELECT count(*) FROM onceward_keys), (SELECT coalesce(max(expires_at), 0) FROM onceward_keys)`,
		Dest: []any{&c.events, &c.orders, &c.keys, &c.lastExpiry},
	}
}

type copier struct {
	from     Engine
	to       Tx
	progress *progress
}

// copyTable streams the rows, and so holds only one batch of them.
func (c copier) copyTable(ctx context.Context, table *Table) error {
	row, dest := make(Row, len(table.Columns)), make([]any, len(table.Columns))
	for i := range row {
		dest[i] = &row[i]
	}
	var batch []Row
	size := 0
	flush := func() error {
		c.to.Insert(table, batch)
		if table != Owners && table != erasures {
			c.progress.add(len(batch))
		}
		batch, size = nil, 0
		return c.to.Flush()
	}
	err := c.from.Query(ctx, ListReads, Query{
		SQL: "SELECT " + table.ColumnNames() + " FROM " + table.Name + " ORDER BY " + strings.Join(table.Key, ", "), Dest: dest,
		Each: func() error {
			for i, column := range table.Columns {
				if column.Type == Bytes {
					bytes, _ := row[i].([]byte) // NULL becomes a nil slice.
					row[i], size = bytes, size+len(bytes)
				}
			}
			if batch = append(batch, slices.Clone(row)); len(batch) < copyBatchRows && size < maxBatchBytes {
				return nil
			}
			return flush()
		},
	})
	if err != nil {
		return err
	}
	return flush()
}

// indexWords makes the words again, since each engine keeps them in its own way.
func (c copier) indexWords(ctx context.Context) error {
	var batch []WordChange
	size := 0
	flush := func() error {
		c.to.IndexWords(batch)
		c.progress.add(len(batch))
		batch, size = nil, 0
		return c.to.Flush()
	}
	var change WordChange
	var document []byte
	err := c.from.Query(ctx, ListReads, Query{
		SQL: `SELECT o.owner, o.position, (SELECT document FROM onceward_revisions r WHERE r.owner = o.owner AND r.position = o.latest)
			FROM onceward_orders o ORDER BY o.owner, o.position`,
		Dest: []any{&change.Owner, &change.Position, &document},
		Each: func() error {
			order, err := orders.Decode(document)
			if err != nil {
				return err
			}
			change.New = orders.Words(order.SearchTexts()...)
			if batch, size = append(batch, change), size+len(document); len(batch) < copyBatchRows && size < maxBatchBytes {
				return nil
			}
			return flush()
		},
	})
	if err != nil {
		return err
	}
	return flush()
}
