package sqlite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"onceward/internal/store/sqlstore"
)

// An FTS5 table indexes the words. It keeps no text but the index itself. A row's
// ID is its owner's number followed by the order's position, so each owner's
// orders are one range of IDs, in the order of the list.

const positionBits = 40

func createWordIndex(tx sqlstore.Tx) {
	tx.Exec("CREATE TABLE onceward_word_owners (number INTEGER PRIMARY KEY, owner TEXT NOT NULL UNIQUE) STRICT")
	// The ascii tokenizer leaves words as they are: it splits only at ASCII signs and spaces.
	tx.Exec("CREATE VIRTUAL TABLE onceward_words USING fts5 (words, content='', detail=none, columnsize=0, tokenize='ascii')")
	// Without this, a deleted word stays in the index behind a marker.
	tx.Exec("INSERT INTO onceward_words (onceward_words, rank) VALUES ('secure-delete', 1)")
	// Each commit adds a segment to the index. Merging 16 at a time, not 4, rewrites each word half as often.
	tx.Exec("INSERT INTO onceward_words (onceward_words, rank) VALUES ('automerge', 16)")
	tx.Exec("INSERT INTO onceward_words (onceward_words, rank) VALUES ('crisismerge', 32)")
	// A search can skip through a common word's matches only by whole pages, so the pages are small.
	tx.Exec("INSERT INTO onceward_words (onceward_words, rank) VALUES ('pgsz', 1000)")
}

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
		// Only the words that differ are touched, so one more tracking number costs
		// little on a long order. FTS5 counts rows, so a delete is always followed by an insert.
		if len(change.Old) > 0 {
			t.Exec("INSERT INTO onceward_words (onceward_words, rowid, words) VALUES ('delete', ?, ?)", id, wordsNotIn(change.Old, change.New))
		}
		t.Exec("INSERT INTO onceward_words (rowid, words) VALUES (?, ?)", id, wordsNotIn(change.New, change.Old))
	}
}

func (t *tx) ownerNumber(owner string) (number int64) {
	t.Query(sqlstore.Query{SQL: "SELECT number FROM onceward_word_owners WHERE owner = ?", Args: sqlstore.Row{owner}, Dest: []any{&number}})
	if number == 0 {
		t.Query(sqlstore.Query{SQL: "INSERT INTO onceward_word_owners (owner) VALUES (?) RETURNING number", Args: sqlstore.Row{owner}, Dest: []any{&number}})
	}
	return number
}

func wordsNotIn(words, sorted []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		_, found := slices.BinarySearch(sorted, word)
		return found
	}), " ")
}

// Search quotes each word. A word holds only letters and digits, so nothing in it is syntax.
func (*engine) Search(owner string, words []string, before int64, args *sqlstore.Args) sqlstore.WordSearch {
	firstID := fmt.Sprintf("(coalesce((SELECT number FROM onceward_word_owners WHERE owner = %s), 0) << %d)", args.Add(owner), positionBits)
	matching := " FROM onceward_words WHERE onceward_words MATCH " + args.Add(`"`+strings.Join(words, `" "`)+`"`)
	return sqlstore.WordSearch{
		Holds: "EXISTS (SELECT 1" + matching + " AND rowid = " + firstID + " + o.position)",
		Matches: "SELECT rowid - " + firstID + " AS position, rowid AS rank" + matching +
			" AND rowid > " + firstID + " AND rowid < " + firstID + " + " + args.Add(min(before, 1<<positionBits)),
		Streams: true,
	}
}
