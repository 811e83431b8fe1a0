package sqlite

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"onceward/internal/search"
	"onceward/internal/store/sqlstore"
)

// Two FTS5 tables index the terms, and keep nothing but the index itself. A row's
// ID is its owner's number followed by the order's position, so each owner's
// orders are one range of IDs, in the order of the list.
//
// The main table has the option secure-delete, which leaves no trace of a term but is
// slow. The SKUs of a long order overflow into a table without it. One table cannot do
// both: a term that is removed in one mode, and added again, can outlive its removal in the other.
const (
	mainTable     = "onceward_words"
	overflowTable = "onceward_overflow_words"
)

const positionBits = 40

const findOwnerNumber = "SELECT number FROM onceward_word_owners WHERE owner = ?"

func (t *tx) IndexWords(changes []sqlstore.WordChange) {
	if len(changes) == 0 {
		return
	}
	t.checkUnicodeVersion()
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
		t.changeTerms(mainTable, id, change.Main)
		t.changeTerms(overflowTable, id, change.Overflow)
	}
}

// changeTerms touches only the terms that differ, so one more tracking number costs
// little on a long order. FTS5 counts rows, so a delete is always followed by an insert.
func (t *tx) changeTerms(table string, id int64, change sqlstore.TermChange) {
	if len(change.Removed) > 0 {
		t.Exec("INSERT INTO "+table+" ("+table+", rowid, words) VALUES ('delete', ?, ?)", id, tokens(change.Removed))
	}
	if len(change.Removed)+len(change.Added) > 0 {
		t.Exec("INSERT INTO "+table+" (rowid, words) VALUES (?, ?)", id, tokens(change.Added))
	}
}

func (t *tx) ClearWords() {
	for _, table := range []string{mainTable, overflowTable} {
		t.Exec("INSERT INTO " + table + " (" + table + ") VALUES ('delete-all')")
	}
}

// checkUnicodeVersion stops this server once another build has made the index anew.
// A term is deleted by working it out again, so their terms must not mix.
func (t *tx) checkUnicodeVersion() {
	var version string
	t.Query(sqlstore.Query{SQL: "SELECT unicode_version FROM onceward_store", Dest: []any{&version}})
	if t.err == nil && version != search.UnicodeVersion {
		t.err = errors.New("a server that was built with another version of Unicode has opened the file: stop one of the two, and restart the other")
	}
}

func (t *tx) ownerNumber(owner string) (number int64) {
	t.Query(sqlstore.Query{SQL: findOwnerNumber, Args: sqlstore.Row{owner}, Dest: []any{&number}})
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
