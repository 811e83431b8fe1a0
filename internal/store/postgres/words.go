package postgres

import (
	"context"
	"strings"

	"onceward/internal/store/sqlstore"
)

// A GIN index on an array finds the orders that hold some terms. No two owners
// share a term, so a search reads only its own owner's matches.

const indexWords = `INSERT INTO onceward_words SELECT owner, position, terms::bigint[]
	FROM unnest($1::text[], $2::bigint[], $3::text[]) AS changed (owner, position, terms)`

func (t *tx) IndexWords(changes []sqlstore.WordChange) {
	var added, changed []sqlstore.Row
	for _, change := range changes {
		row := sqlstore.Row{change.Owner, change.Position, "{" + sqlstore.IntegerList(change.All) + "}"}
		if change.IsNew {
			added = append(added, row)
		} else {
			changed = append(changed, row)
		}
	}
	if added != nil {
		t.Exec(indexWords, columnArrays(added)...)
	}
	if changed != nil {
		t.Exec(indexWords+" ON CONFLICT (owner, position) DO UPDATE SET terms = excluded.terms", columnArrays(changed)...)
	}
}

func (t *tx) ClearWords() { t.Exec("TRUNCATE onceward_words") }

func (e *engine) Matches(ctx context.Context, search sqlstore.TermSearch, before int64, limit int) (positions []int64, err error) {
	var args sqlstore.Args
	var spellings []string
	for _, terms := range search.Spellings {
		spellings = append(spellings, "SELECT owner, position FROM onceward_words WHERE terms @> "+args.Add(terms)+"::bigint[]")
	}
	// MATERIALIZED hides the limit and the other conditions from the planner, which would otherwise walk the whole table.
	sql := "WITH found AS MATERIALIZED (" + strings.Join(spellings, " UNION ALL ") + ") SELECT position FROM found WHERE owner = " +
		args.Add(search.Owner) + " AND position < " + args.Add(before) + " LIMIT " + args.Add(int64(limit))
	err = e.Query(ctx, sqlstore.ListReads, sqlstore.Collect(&positions, sql, args.Values...))
	return positions, err
}

func (e *engine) Holding(ctx context.Context, search sqlstore.TermSearch, positions []int64) (held []int64, err error) {
	if len(positions) == 0 {
		return nil, nil
	}
	var args sqlstore.Args
	var spellings []string
	for _, terms := range search.Spellings {
		spellings = append(spellings, "w.terms @> "+args.Add(terms)+"::bigint[]")
	}
	sql := "SELECT candidate FROM unnest(" + args.Add(positions) + "::bigint[]) AS candidate WHERE (SELECT " + strings.Join(spellings, " OR ") +
		" FROM onceward_words w WHERE w.owner = " + args.Add(search.Owner) + " AND w.position = candidate)"
	err = e.Query(ctx, sqlstore.ListReads, sqlstore.Collect(&held, sql, args.Values...))
	return held, err
}
