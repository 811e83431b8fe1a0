package sqlite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"onceward/internal/store/sqlstore"
)

// A finder is the statements that find matches before the position $3, in the main table and in both
// tables. $1 is the ID that the owner's positions are added to.
type finder struct{ inMain, inBoth string }

var (
	// findLast finds the last $4.
	findLast = newFinder("found.rowid > $1", " ORDER BY found.rowid DESC LIMIT $4")
	// findAmong finds those in the sorted JSON array $4. The + keeps SQLite from asking FTS5 about each by itself.
	// That condition comes first, since it rules out most matches.
	findAmong = newFinder("+found.rowid IN (SELECT $1 + value FROM json_each($4)) AND found.rowid >= $1 + ($4 ->> 0)", "")
)

func newFinder(filter, ending string) finder {
	findIn := func(table, condition string) string {
		return "SELECT found.rowid - $1 FROM " + table + "($2) found WHERE " + filter + " AND found.rowid < $1 + $3" + condition + ending
	}
	// An order matches in both if it has some of the terms $5 in the overflow, and none is missing from both tables.
	noneMissing := " AND NOT EXISTS (SELECT 1 FROM json_each($5) term WHERE NOT " + holdsTerm(overflowTable) + " AND NOT " + holdsTerm(mainTable) + ")"
	return finder{findIn(mainTable, ""), findIn(overflowTable, noneMissing)}
}

func holdsTerm(table string) string {
	return "EXISTS (SELECT 1 FROM " + table + "(term.value) held WHERE held.rowid = found.rowid)"
}

// find returns positions from the last to the first. which is the finder's $4.
func (e *engine) find(ctx context.Context, f finder, search sqlstore.TermSearch, before int64, which any) (positions []int64, err error) {
	spellings := make([]string, len(search.Spellings))
	for i, terms := range search.Spellings {
		spellings[i] = "(" + tokens(terms) + ")"
	}
	err = e.read(ctx, e.pools[sqlstore.ListReads], func(c *conn) error {
		// A subquery for this would be entered once for each match.
		var number int64
		err := c.query(ctx, sqlstore.Query{SQL: findOwnerNumber, Args: sqlstore.Row{search.Owner}, Dest: []any{&number}})
		if err != nil || number == 0 {
			return err
		}
		err = c.query(ctx, sqlstore.Collect(&positions, f.inMain, number<<positionBits, strings.Join(spellings, " OR "), before, which))
		for i := 0; err == nil && i < len(search.Spellings); i++ {
			terms := strings.Fields(tokens(search.Spellings[i]))
			asJSON := `["` + strings.Join(terms, `","`) + `"]`
			err = c.query(ctx, sqlstore.Collect(&positions, f.inBoth, number<<positionBits, strings.Join(terms, " OR "), before, which, asJSON))
		}
		return err
	})
	slices.SortFunc(positions, func(a, b int64) int { return cmp.Compare(b, a) })
	return slices.Compact(positions), err
}

func (e *engine) Matches(ctx context.Context, search sqlstore.TermSearch, before int64, limit int) ([]int64, error) {
	positions, err := e.find(ctx, findLast, search, min(before, 1<<positionBits), int64(limit))
	return positions[:min(len(positions), limit)], err
}

// Holding reads all the matches between the first position and the last, unless there are few positions.
// Each jump in a common word's matches takes FTS5 as long as reading some 20,000 of them.
func (e *engine) Holding(ctx context.Context, search sqlstore.TermSearch, positions []int64) ([]int64, error) {
	const few = 32
	sorted := slices.Sorted(slices.Values(positions))
	if len(sorted) <= few {
		return e.jumpThrough(ctx, search, sorted)
	}
	return e.find(ctx, findAmong, search, sorted[len(sorted)-1]+1, "["+sqlstore.IntegerList(sorted)+"]")
}

// jumpThrough steps down through sorted positions and the matches together. Asking about
// each position by itself would be far slower for words that seldom meet, because
// FTS5 reads on until it finds a match, even past the row that it was asked for.
func (e *engine) jumpThrough(ctx context.Context, search sqlstore.TermSearch, left []int64) (held []int64, err error) {
	const stride = 128
	for len(left) > 0 {
		matches, err := e.Matches(ctx, search, left[len(left)-1]+1, stride)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			at, found := slices.BinarySearch(left, match)
			left = left[:at]
			if found {
				held = append(held, match)
			}
		}
		if len(matches) < stride {
			break
		}
	}
	return held, nil
}
