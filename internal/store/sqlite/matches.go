package sqlite

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"onceward/internal/store/sqlstore"
)

var (
	firstID = "(coalesce((SELECT number FROM onceward_word_owners WHERE owner = $1), 0) << " + strconv.Itoa(positionBits) + ")"

	findInMain = findIn(mainTable, "")
	// findInBoth finds the orders that have some of the terms in the overflow, and none missing from both tables.
	findInBoth = findIn(overflowTable, " AND NOT EXISTS (SELECT 1 FROM json_each($5) term WHERE NOT "+holdsTerm(overflowTable)+" AND NOT "+holdsTerm(mainTable)+")")
)

func findIn(table, condition string) string {
	return "SELECT found.rowid - " + firstID + " FROM " + table + "($2) found WHERE found.rowid > " + firstID +
		" AND found.rowid < " + firstID + " + $3" + condition + " ORDER BY found.rowid DESC LIMIT $4"
}

func holdsTerm(table string) string {
	return "EXISTS (SELECT 1 FROM " + table + "(term.value) held WHERE held.rowid = found.rowid)"
}

func (e *engine) Matches(ctx context.Context, search sqlstore.TermSearch, before int64, limit int) (positions []int64, err error) {
	before = min(before, 1<<positionBits)
	spellings := make([]string, len(search.Spellings))
	for i, terms := range search.Spellings {
		spellings[i] = "(" + tokens(terms) + ")"
	}
	err = e.read(ctx, e.pools[sqlstore.ListReads], func(c *conn) error {
		err := c.query(ctx, sqlstore.Collect(&positions, findInMain, search.Owner, strings.Join(spellings, " OR "), before, int64(limit)))
		for i := 0; err == nil && i < len(search.Spellings); i++ {
			terms := strings.Fields(tokens(search.Spellings[i]))
			asJSON := `["` + strings.Join(terms, `","`) + `"]`
			err = c.query(ctx, sqlstore.Collect(&positions, findInBoth, search.Owner, strings.Join(terms, " OR "), before, int64(limit), asJSON))
		}
		return err
	})
	slices.SortFunc(positions, func(a, b int64) int { return cmp.Compare(b, a) })
	positions = slices.Compact(positions)
	return positions[:min(len(positions), limit)], err
}

// Holding steps down through the positions and the matches together. Asking about
// each position by itself would be far slower for words that seldom meet, because
// FTS5 reads on until it finds a match, even past the row that it was asked for.
func (e *engine) Holding(ctx context.Context, search sqlstore.TermSearch, positions []int64) (held []int64, err error) {
	const stride = 128
	for left := slices.Sorted(slices.Values(positions)); len(left) > 0; {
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
