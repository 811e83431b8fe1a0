package sqlstore

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Engine is what differs between SQL databases. Statements are written with
// $1, $2 for their parameters, which are strings, int64s or byte slices.
type Engine interface {
	// Query and LookUp read what is committed.
	Query(context.Context, *Pool, Query) error
	LookUp(context.Context, *Pool, Lookup) error
	// Write runs work in a short transaction, and commits it durably. It may run
	// work again after rolling back.
	Write(ctx context.Context, work func(Tx) error) error
	// Load runs work in one transaction that takes as long as it needs, while no other can write.
	Load(ctx context.Context, work func(Tx) error) error

	Dialect() Dialect
	// Matches returns the positions of up to limit orders that a search finds, all below before.
	Matches(ctx context.Context, search TermSearch, before int64, limit int) ([]int64, error)
	// Holding returns those of the positions that a search finds.
	Holding(ctx context.Context, search TermSearch, positions []int64) ([]int64, error)

	// CheckClock returns [store.ErrClock] if the database disagrees about the time. Write and Ping do too.
	CheckClock(context.Context) error
	// IsRestored reports whether the database is a backup, or was made from one, and has not been marked since.
	IsRestored(context.Context) (bool, error)
	// Sweep deletes up to limit keys that had expired by now.
	Sweep(ctx context.Context, now time.Time, limit int) (int, error)
	// ForgetOldRows drops the earlier contents of rewritten rows, where the engine can.
	ForgetOldRows(context.Context) error
	Ping(context.Context) error
	Close() error
}

// A Dialect is what differs in the statements that the engines share.
type Dialect struct {
	// Proof is a column for each statement of a [Pool] that proves. The statement
	// then ends only when a failover can no longer lose the rows that it read.
	Proof string
	// Positions is a query for the column position, from a parameter that [IntegerList] made.
	Positions func(parameter string) string
	// SortsMatches says that Matches returns the newest orders, and reads no others.
	SortsMatches    bool
	ListConnections int
	// HasLateral says that a subquery in FROM may use the columns of the table before it.
	HasLateral bool
}

// An engine marks its errors with these where they apply.
var (
	// ErrRejected means that nothing was done, and that some of the values may be the cause.
	ErrRejected = errors.New("the database rejected it")
	// ErrLocked means that nothing was done, because another transaction holds a lock.
	ErrLocked = errors.New("a lock is held elsewhere")
)

// A Pool is the connections for one kind of read, so that a slow kind
// cannot hold up another.
type Pool struct {
	Connections int // Zero leaves it to the engine.
	// Proves says that each statement must hold the [Dialect]'s Proof.
	Proves bool
	// Prepares says that each statement has one good plan, whatever its values.
	Prepares bool
}

// The pools. Writes use only the first four.
var (
	keyReads     = &Pool{Connections: 1, Proves: true, Prepares: true}
	orderReads   = &Pool{Connections: 1, Prepares: true}
	durableReads = &Pool{Connections: 2, Proves: true, Prepares: true}
	singleReads  = &Pool{Connections: 2, Prepares: true}
	feedReads    = &Pool{Connections: 2, Proves: true}
	choreReads   = &Pool{Connections: 1}
	ListReads    = &Pool{}
	LongReads    = &Pool{Connections: 2} // For the pages of exports and totals.

	Pools = []*Pool{keyReads, orderReads, durableReads, singleReads, feedReads, choreReads, ListReads, LongReads}
)

// A Row is the values of a table's columns, or of a statement's parameters.
type Row []any

// A Query scans each row of its result into Dest, and then calls Each. To range over
// the rows instead, use [scan].
type Query struct {
	SQL  string
	Args Row
	Dest []any
	Each func() error // May be nil.
}

// A Lookup is a query that runs for each of Keys, in one round trip. Found is
// called with the key's index after each of its rows is scanned.
type Lookup struct {
	SQL   string
	Keys  []Row
	Dest  []any
	Found func(i int)
}

// A Tx is a transaction. An engine may queue its statements, so results arrive
// and errors are reported only at the next Flush, or at the commit.
type Tx interface {
	// LockOwners keeps other transactions from writing for these owners. It calls
	// locked for each one that it obtains without a long wait.
	LockOwners(owners []string, locked func(owner string, lastPosition int64))
	Query(Query)
	LookUp(Lookup)
	Exec(sql string, args ...any)
	// Script runs several statements that have no parameters.
	Script(sql string)
	// Insert fails on a row whose key is taken. Upsert replaces that row.
	Insert(*Table, []Row)
	Upsert(*Table, []Row)
	IndexWords([]WordChange)
	// ClearWords empties the word index.
	ClearWords()
	Flush() error
}

// A Table is the columns that rows are written to. The migrations create it.
type Table struct {
	Name    string
	Columns []string
	Key     []string
}

// ColumnNames returns the table's columns, for a statement.
func (t *Table) ColumnNames() string { return strings.Join(t.Columns, ", ") }

// OnConflict returns the clause that turns an insert into an upsert.
func (t *Table) OnConflict() string {
	var updates []string
	for _, column := range t.Columns {
		if !slices.Contains(t.Key, column) {
			updates = append(updates, column+" = excluded."+column)
		}
	}
	action := "NOTHING"
	if updates != nil {
		action = "UPDATE SET " + strings.Join(updates, ", ")
	}
	return " ON CONFLICT (" + strings.Join(t.Key, ", ") + ") DO " + action
}

// Args collects the parameters of a statement that is built from parts.
type Args struct{ Values Row }

// Add returns the placeholder for a value.
func (a *Args) Add(value any) string {
	a.Values = append(a.Values, value)
	return "$" + strconv.Itoa(len(a.Values))
}

// IntegerList returns numbers as one parameter, separated by commas.
func IntegerList(numbers []int64) string {
	list := make([]byte, 0, 8*len(numbers))
	for i, n := range numbers {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, n, 10)
	}
	return string(list)
}

// Collect returns a query for one column, whose values it appends to list.
func Collect[T int64 | string](list *[]T, sql string, args ...any) Query {
	var value T
	return Query{SQL: sql, Args: args, Dest: []any{&value}, Each: func() error {
		*list = append(*list, value)
		return nil
	}}
}
