package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
)

// ErrNotUpgraded is why a store of an earlier format cannot be copied or marked as restored.
var ErrNotUpgraded = fmt.Errorf("the store has not been upgraded to format %d: start this release's server on it once, stop it, and try again", Format)

// RequireCurrent refuses a store whose format is not the current one.
func RequireCurrent(format int64) error {
	switch format {
	case 0:
		return errors.New("it holds no Onceward store: name the one that the server uses")
	case Format:
		return nil
	default:
		return ErrNotUpgraded
	}
}

const copyBatchRows = 1000

// Copy copies a whole store into an empty one, in one transaction. It only reads the source.
func Copy(ctx context.Context, from, to Engine, logger *slog.Logger) error {
	var before, after, target census
	if err := from.Query(ctx, ListReads, before.query()); err != nil {
		return during("reading the source", err)
	}
	var secret hasher // The keys of agents' calls are made with it, so their retries need it too.
	if err := from.Query(ctx, ListReads, secret.query()); err != nil {
		return during("reading the source", err)
	}
	restored, err := from.IsRestored(ctx)
	if err != nil {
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
		tx.Exec("DELETE FROM onceward_feeds") // An expired void leaves its owner's row.
		tx.Exec("UPDATE onceward_store SET hash_key = $1", secret.key)

		c := copier{from, tx, newProgress(logger, "copying", before.events+before.keys+before.entries)}
		// Scrubs are first, so a revision that is rewritten meanwhile is at worst rewritten again.
		for _, table := range []*Table{scrubs, wholeFeeds, revisions, keys, entries} {
			if err := c.copyTable(ctx, table); err != nil {
				return during("copying "+table.Name, err)
			}
		}
		c.progress.report()
		if err := rebuild(ctx, tx, logger); err != nil {
			return err
		}
		if restored {
			tx.Exec(MarkRestored)
			logger.Warn(RestoredNotice)
		}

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
type census struct{ events, entries, keys, lastExpiry int64 }

func (c *census) query() Query {
	return Query{
		SQL: `SELECT (SELECT CAST(coalesce(sum(last_position), 0) AS bigint) FROM onceward_feeds), (SELECT count(*) FROM onceward_ledger),
			(SELECT count(*) FROM onceward_keys), (SELECT coalesce(max(expires_at), 0) FROM onceward_keys)`,
		Dest: []any{&c.events, &c.entries, &c.keys, &c.lastExpiry},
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
		if table != wholeFeeds && table != scrubs {
			c.progress.add(len(batch))
		}
		batch, size = nil, 0
		return c.to.Flush()
	}
	everything := Query{SQL: "SELECT " + table.ColumnNames() + " FROM " + table.Name + " ORDER BY " + strings.Join(table.Key, ", "), Dest: dest}
	for values, err := range scan(readerOn(ctx, c.from, ListReads), &row, everything) {
		if err != nil {
			return err
		}
		for i, value := range values {
			if bytes, isBytes := value.([]byte); isBytes || value == nil { // Only bytes can be NULL.
				values[i], size = bytes, size+len(bytes)
			}
		}
		batch = append(batch, slices.Clone(values))
		if len(batch) < copyBatchRows && size < maxBatchBytes {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	return flush()
}
