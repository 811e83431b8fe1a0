package sqlite

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"onceward/internal/store/sqlstore"
)

// An FTS5 table indexes the terms. It keeps nothing but the index itself. A row's
// ID is its owner's number followed by the order's position, so each owner's
// orders are one range of IDs, in the order of the list.

const positionBits = 40

// fewSKUs is how many SKUs' terms are removed as slowly as personal ones. Turning
// secure-delete off and on again costs about as much as that.
const fewSKUs = 64

func (t *tx) IndexWords(changes []sqlstore.WordChange) {
	// FTS5 starts a new segment of its index whenever a row's ID goes down.
	slices.SortFunc(changes, func(a, b sqlstore.WordChange) int {
		return cmp.Or(strings.Compare(a.Owner, b.Owner), cmp.Compare(a.Position, b.Position))
	})
	numbers := map[string]int64{}
	for _, change := range changes {
		if numbers[change.Owner] == 0 {
			numbers[change.Owner] = t.ownerNumber(change.Owner)
		}
	}
	for _, change := range changes {
		id := numbers[change.Owner]<<positionBits + change.Position
		switch {
		case change.IsNew:
			t.addTerms(id, change.Added)
		case len(change.RemovedSKUs) <= fewSKUs:
			t.replaceTerms(id, slices.Concat(change.Removed, change.RemovedSKUs), change.Added)
		default:
			t.replaceTerms(id, change.Removed, nil)
			t.Exec("INSERT INTO onceward_words (onceward_words, rank) VALUES ('secure-delete', 0)")
			t.replaceTerms(id, change.RemovedSKUs, change.Added)
			t.Exec("INSERT INTO onceward_words (onceward_words, rank) VALUES ('secure-delete', 1)")
		}
	}
}

// replaceTerms touches only the terms that differ, so one more tracking number costs
// little on a long order. FTS5 counts rows, so a delete is always followed by an insert.
func (t *tx) replaceTerms(id int64, removed, added []int64) {
	t.Exec("INSERT INTO onceward_words (onceward_words, rowid, words) VALUES ('delete', ?, ?)", id, tokens(removed))
	t.addTerms(id, added)
}

func (t *tx) addTerms(id int64, terms []int64) {
	t.Exec("INSERT INTO onceward_words (rowid, words) VALUES (?, ?)", id, tokens(terms))
}

func (t *tx) ClearWords() {
	t.Exec("INSERT INTO onceward_words (onceward_words) VALUES ('delete-all')")
}

func (t *tx) ownerNumber(owner string) (number int64) {
	t.Query(sqlstore.Query{SQL: "SELECT number FROM onceward_word_owners WHERE owner = ?", Args: sqlstore.Row{owner}, Dest: []any{&number}})
	if number == 0 {
		t.Query(sqlstore.Query{SQL: "INSERT INTO onceward_word_owners (owner) VALUES (?) RETURNING number", Args: sqlstore.Row{owner}, Dest: []any{&number}})
	}
	return number
}

// tokens spells terms in digits and small letters. FTS5's operators are in capitals, so none is syntax.
func tokens(terms []int64) string {
	text := make([]byte, 0, len(terms)*(sqlstore.TermBits/5+1))
	for _, term := range terms {
		text = append(strconv.AppendInt(text, term, 32), ' ')
	}
	return string(text)
}

var (
	firstID     = "(coalesce((SELECT number FROM onceward_word_owners WHERE owner = $1), 0) << " + strconv.Itoa(positionBits) + ")"
	findMatches = "SELECT rowid - " + firstID + " FROM onceward_words WHERE onceward_words MATCH $2 AND rowid > " + firstID +
		" AND rowid < " + firstID + " + $3 ORDER BY rowid DESC LIMIT $4"
)

func (e *engine) Matches(ctx context.Context, search sqlstore.TermSearch, before int64, limit int) (positions []int64, err error) {
	spellings := make([]string, len(search.Spellings))
	for i, terms := range search.Spellings {
		spellings[i] = "(" + tokens(terms) + ")"
	}
	err = e.Query(ctx, sqlstore.ListReads,
		sqlstore.Collect(&positions, findMatches, search.Owner, strings.Join(spellings, " OR "), min(before, 1<<positionBits), int64(limit)))
	return positions, err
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
			if left = left[:at]; found {
				held = append(held, match)
			}
		}
		if len(matches) < stride {
			break
		}
	}
	return held, nil
}
