package sqlstore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Type is a column's. Only Bytes can be NULL, which is written as a nil slice.
type Type int

// The types, as a string, an int64 and a []byte.
const (
	Text Type = iota
	Integer
	Bytes
)

// A Column is a name and a type.
type Column struct {
	Name string
	Type Type
}

// A Table is described once, and each engine makes its own SQL from that.
type Table struct {
	Name    string
	Columns []Column
	Key     []string
	Indexes []Index
	Wide    bool // Its rows can be large.
}

// An Index is one beside a table's primary key.
type Index struct {
	Name, Columns string
	Unique        bool
	// Needs names a column that a query must test for the index to be of use.
	Needs string
	// Sparse says that this column is often NULL.
	Sparse bool
}

// A Dialect is how an engine spells a schema.
type Dialect struct {
	Types map[Type]string
	// Suffix follows a table's columns.
	Suffix func(*Table) string
	// GuidesPlanner leaves out of every index the rows without the column that it
	// needs. There may be none, but the planner then uses it only as intended.
	GuidesPlanner bool
}

// CreateTables makes the tables that both engines have.
func CreateTables(tx Tx, dialect Dialect) {
	for _, t := range Tables {
		var columns []string
		for _, c := range t.Columns {
			columns = append(columns, c.Name+" "+dialect.Types[c.Type])
		}
		tx.Exec(fmt.Sprintf("CREATE TABLE %s (%s, PRIMARY KEY (%s))%s", t.Name, strings.Join(columns, ", "), strings.Join(t.Key, ", "), dialect.Suffix(t)))

		for _, index := range t.Indexes {
			kind, condition := "INDEX", ""
			if index.Unique {
				kind = "UNIQUE INDEX"
			}
			if index.Sparse || dialect.GuidesPlanner && index.Needs != "" {
				condition = " WHERE " + index.Needs + " IS NOT NULL"
			}
			tx.Exec(fmt.Sprintf("CREATE %s %[2]s_%[3]s ON %[2]s (%[4]s)%[5]s", kind, t.Name, index.Name, index.Columns, condition))
		}
	}
}

// ColumnNames returns the table's columns, for a statement.
func (t *Table) ColumnNames() string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return strings.Join(names, ", ")
}

// OnConflict returns the clause that turns an insert into an upsert.
func (t *Table) OnConflict() string {
	var updates []string
	for _, c := range t.Columns {
		if !slices.Contains(t.Key, c.Name) {
			updates = append(updates, c.Name+" = excluded."+c.Name)
		}
	}
	return " ON CONFLICT (" + strings.Join(t.Key, ", ") + ") DO UPDATE SET " + strings.Join(updates, ", ")
}

// Args collects the parameters of a statement that is built from parts.
type Args struct{ Values Row }

// Add returns the placeholder for a value.
func (a *Args) Add(value any) string {
	a.Values = append(a.Values, value)
	return "$" + strconv.Itoa(len(a.Values))
}

// NewerFormatError says that a store must be left as it is.
func NewerFormatError(format int64) error {
	return fmt.Errorf("the database is from a newer release (format %d; this release knows up to %d): run that release, or restore a backup", format, Format)
}
