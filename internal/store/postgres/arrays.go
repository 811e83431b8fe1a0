package postgres

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"onceward/internal/store/sqlstore"
)

// Many rows travel in one statement, as an array for each column.

// columnArrays turns rows into arrays. Each column's type is that of its first value.
func columnArrays(rows []sqlstore.Row) []any {
	arrays := make([]any, len(rows[0]))
	for i, first := range rows[0] {
		switch first.(type) {
		case string:
			arrays[i] = column[string](rows, i)
		case int64:
			arrays[i] = column[int64](rows, i)
		default:
			arrays[i] = column[[]byte](rows, i)
		}
	}
	return arrays
}

func column[T any](rows []sqlstore.Row, i int) []T {
	values := make([]T, len(rows))
	for j, row := range rows {
		values[j] = row[i].(T)
	}
	return values
}

// unnest returns the SQL that turns the arrays of such rows back into rows.
func unnest(example sqlstore.Row) string {
	parameters := make([]string, len(example))
	for i, value := range example {
		parameters[i] = "$" + strconv.Itoa(i+1)
		switch value.(type) {
		case string:
			parameters[i] += "::text[]"
		case int64:
			parameters[i] += "::bigint[]"
		default:
			parameters[i] += "::bytea[]"
		}
	}
	return "unnest(" + strings.Join(parameters, ", ") + ")"
}

var lookupStatements sync.Map // From a look-up's SQL to the statement for all its keys.

// asQuery turns a look-up into one query for all its keys.
func asQuery(l sqlstore.Lookup) sqlstore.Query {
	statement, ok := lookupStatements.Load(l.SQL)
	if !ok {
		var names []string
		for i := range l.Keys[0] {
			names = append(names, "p"+strconv.Itoa(i+1))
		}
		// OFFSET 0 keeps the planner to one index probe for each key.
		statement = fmt.Sprintf("SELECT wanted.number, found.* FROM %s WITH ORDINALITY AS wanted (%s, number), LATERAL (%s OFFSET 0) AS found",
			unnest(l.Keys[0]), strings.Join(names, ", "), strings.ReplaceAll(l.SQL, "$", "wanted.p"))
		lookupStatements.Store(l.SQL, statement)
	}
	var number int
	return sqlstore.Query{SQL: statement.(string), Args: columnArrays(l.Keys), Dest: append([]any{&number}, l.Dest...), Each: func() error {
		l.Found(number - 1)
		return nil
	}}
}
