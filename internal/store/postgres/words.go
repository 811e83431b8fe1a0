package postgres

import (
	"strings"

	"onceward/internal/store/sqlstore"
)

// A GIN index on an array finds the orders that hold some words. The array also
// holds a term for the owner, so that a search reads only that owner's matches.

func createWordIndex(tx sqlstore.Tx) {
	tx.Exec(`CREATE TABLE onceward_words (owner text COLLATE "C", position bigint, terms text[] COLLATE "C" NOT NULL, PRIMARY KEY (owner, position))`)
	// Every search reads the entries that are waiting to be merged, so few may wait.
	tx.Exec("CREATE INDEX onceward_words_by_term ON onceward_words USING gin (terms) WITH (gin_pending_list_limit = 512)")
}

// terms are sent as bytes and stored escaped, so that they fit any database's encoding.
func terms(owner string, words []string) []byte {
	return []byte("owner:" + owner + " " + strings.Join(words, " "))
}

func termArray(bytes string) string { return "string_to_array(encode(" + bytes + ", 'escape'), ' ')" }

var indexWords = `INSERT INTO onceward_words SELECT owner, position, ` + termArray("terms") + `
	FROM unnest($1::text[], $2::bigint[], $3::bytea[]) AS changed (owner, position, terms)
	ON CONFLICT (owner, position) DO UPDATE SET terms = excluded.terms`

func (t *tx) IndexWords(changes []sqlstore.WordChange) {
	if len(changes) == 0 {
		return
	}
	rows := make([]sqlstore.Row, len(changes))
	for i, change := range changes {
		rows[i] = sqlstore.Row{change.Owner, change.Position, terms(change.Owner, change.New)}
	}
	t.Exec(indexWords, columnArrays(rows)...)
}

// Search wraps the terms in a subquery, so that they are split once and not for each row.
func (*engine) Search(owner string, words []string, _ int64, args *sqlstore.Args) sqlstore.WordSearch {
	holds := "w.terms @> (SELECT " + termArray(args.Add(terms(owner, words))) + ")"
	return sqlstore.WordSearch{
		Holds: "(SELECT " + holds + " FROM onceward_words w WHERE w.owner = o.owner AND w.position = o.position)",
		// OFFSET 0 keeps the planner from walking the whole table in the list's order.
		Matches: "SELECT position, position AS rank FROM onceward_words w WHERE " + holds + " OFFSET 0",
	}
}
