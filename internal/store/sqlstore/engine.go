package sqlstore

import (
	"context"
	"errors"
	"time"
)

// An Engine is what differs between SQL databases. Statements are written with
// $1, $2 for their parameters, which are strings, int64s or byte slices.
type Engine interface {
	// Query and LookUp read what is committed.
	Query(context.Context, *Lane, Query) error
	LookUp(context.Context, *Lane, Lookup) error
	// Write runs work in a short transaction, and commits it durably. It may run
	// work again after rolling back.
	Write(ctx context.Context, work func(Tx) error) error
	// Load runs work in one transaction that takes as long as it needs, while no other can write.
	Load(ctx context.Context, work func(Tx) error) error

	// Search returns the SQL that finds an owner's orders by their words.
	Search(owner string, words []string, before int64, args *Args) WordSearch
	// Sweep deletes up to limit keys that had expired by now.
	Sweep(ctx context.Context, now time.Time, limit int) (int, error)
	// ForgetOldRows drops the earlier contents of rewritten rows, where the engine can.
	ForgetOldRows(context.Context) error
	Ping(context.Context) error
	Close() error
}

// An engine marks its errors with these where they apply.
var (
	// ErrRefused means that nothing was done, and that some of the values may be the cause.
	ErrRefused = errors.New("the database refused")
	// ErrLocked means that nothing was done, because another transaction holds a lock.
	ErrLocked = errors.New("a lock is held elsewhere")
)

// A Lane is a pool of connections for one kind of read, so that a slow kind
// cannot hold up another.
type Lane struct {
	Connections int // Zero leaves it to the engine.
	// Proves says that rows are returned only once a failover cannot lose them.
	Proves bool
	// Prepares says that each statement has one good plan, whatever its values.
	Prepares bool
}

// The lanes. Writes use only the first four.
var (
	keyReads     = &Lane{Connections: 1, Proves: true, Prepares: true}
	orderReads   = &Lane{Connections: 1, Prepares: true}
	durableReads = &Lane{Connections: 2, Proves: true, Prepares: true}
	singleReads  = &Lane{Connections: 2, Prepares: true}
	feedReads    = &Lane{Connections: 2, Proves: true}
	ListReads    = &Lane{}

	Lanes = []*Lane{keyReads, orderReads, durableReads, singleReads, feedReads, ListReads}
)

// A Row is the values of a table's columns, or of a statement's parameters.
type Row []any

// A Query scans each row of its result into Dest, and then calls Each.
type Query struct {
	SQL  string
	Args Row
	Dest []any
	Each func() error // May be nil.
}

// A Lookup is a query that finds at most one row. It runs for each of Keys, in
// one round trip. Found is called with the key's index after its row is scanned.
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
	// Insert fails on a row whose key is taken. Upsert replaces that row.
	Insert(*Table, []Row)
	Upsert(*Table, []Row)
	IndexWords([]WordChange)
	Flush() error
}

// A WordChange replaces the words that find an order. Both lists are sorted.
type WordChange struct {
	Owner    string
	Position int64 // The order's.
	Old, New []string
}

// A WordSearch is two ways to find the orders that hold some words.
type WordSearch struct {
	// Holds is a condition on the row o of the orders table.
	Holds string
	// Matches selects the orders' position, and a rank that sorts as the position does.
	Matches string
	// Streams says that Matches yields the newest first without reading all of them.
	Streams bool
}
