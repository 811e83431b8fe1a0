// Package store joins keys and orders: it says what every store must do.
package store

import (
	"context"
	"errors"
	"math"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/ledger"
	"onceward/internal/orders"
	"onceward/internal/search"
)

// A Store keeps every revision of every order, the ledger, and the records of
// keys, each under its owner. A call sets no time limit of its own, so its context
// should have a deadline. Callers must not write to the bytes that they pass in or get back.
//
// Commit of the zero Change stores the record alone, as for a void.
//
// Lookup, DurableOrder and Events return only what a failover cannot lose. The
// other reads may show a commit that a synchronous standby does not have yet.
type Store interface {
	idempotency.Store[Change]

	// Order returns an order's latest revision.
	Order(ctx context.Context, owner, id string) (Current, error)
	// DurableOrder is like Order, for an answer that a caller will rely on.
	DurableOrder(ctx context.Context, owner, id string) (Current, error)
	// Revision returns an order's document as it stood at revision n. It also
	// returns the order's latest revision, or 0 if there is no such order. The
	// document is nil if there is no such revision, or if format 1 had not kept it.
	Revision(ctx context.Context, owner, id string, n int64) (document []byte, latest int64, err error)
	// LastTime returns when an order's latest event of this type happened, or nil if it has had none.
	LastTime(ctx context.Context, owner, id string, what orders.EventType) (*orders.Time, error)
	// Orders returns a page of a list, and whether more follow.
	Orders(context.Context, OrderQuery) (page []Listed, more bool, err error)
	// Events returns a page of the feed, oldest first.
	Events(context.Context, EventQuery) ([]Event, error)
	// LastPositions returns the position of each owner's newest event.
	LastPositions(ctx context.Context, owners []string) (map[string]int64, error)
	// Entries returns a page of the ledger.
	Entries(context.Context, EntryQuery) ([]Entry, error)
	// Owners lists those who have stored an order.
	Owners(context.Context) ([]string, error)

	// Secret is random, and the same for every server of the store and in every copy of it.
	Secret() []byte

	// Sweep deletes up to limit expired records, and returns how many.
	Sweep(ctx context.Context, limit int) (int, error)
	// Scrub does a bounded part of the work that erasures have left, and reports whether there is more.
	Scrub(context.Context) (more bool, err error)
	// OldestErasure returns when the oldest unfinished erasure was committed, or the zero time.
	OldestErasure(context.Context) (time.Time, error)
	// Ping checks that the store could commit, without queueing behind other calls.
	Ping(context.Context) error
	Close() error
}

// Current is an order's latest revision.
type Current struct {
	Document []byte // Nil if the owner has no such order.
	// Restored says that the store was restored from a backup after this revision was made.
	Restored bool
}

// Why a store cannot commit, where an operator can do something about it.
var (
	ErrNoStandby = errors.New("the synchronous standby has not confirmed: bring it back, or change synchronous_standby_names")
	ErrReadOnly  = errors.New("the database is read-only")
	ErrNoRoom    = errors.New("a write failed for lack of room: free some disk space")
	ErrFileLost  = errors.New("nothing can be stored safely until the server is restarted")
	ErrDamaged   = errors.New("the database is damaged: stop the server, and restore a backup")
	ErrClock     = errors.New("this server's clock is over a minute from the database's: run NTP on both")
	ErrPrivilege = errors.New("the database's role lacks a privilege")
)

// ErrWALHeld says that erased orders are rewritten, but that their earlier text cannot be dropped yet.
var ErrWALHeld = errors.New("another program, such as a backup or Litestream, is reading SQLite's WAL: erased text stays in the files until it lets go")

// ErrLate is the outcome of a commit that was dropped because its time had passed.
var ErrLate = errors.New("the commit was dropped: it was past its deadline, or older than the key retention")

// An Observer is told of each transaction that committed: how many requests it
// carried, and how long it took.
type Observer func(commits int, took time.Duration)

// An OrderFilter narrows a list. An empty field matches every order.
type OrderFilter struct {
	Status     orders.Status
	CustomerID string // As [search.CustomerID] returns it.
	Email      string // As [search.Email] returns it.
	// Former lets CustomerID and Email match an earlier revision too, unless it was erased.
	Former bool
	Words  search.Query
	Dates  *DateRange
	// Balance is the sign of the balance: 1, 0 or -1. An order without one has no sign.
	Balance *int
	Sort    Sort
}

// A Sort is the order of a list.
type Sort string

// The sorts. Those by date go by a [ListKey]'s Date, and then by its Position.
const (
	ByCommit Sort = "" // The newest first, by Position alone.
	Newest   Sort = "newest"
	Oldest   Sort = "oldest"
)

// Sorted returns the list's order. One that is filtered by dates or by balance always goes by date.
func (f *OrderFilter) Sorted() Sort {
	if f.Sort == ByCommit && (f.Dates != nil || f.Balance != nil) {
		return Newest
	}
	return f.Sort
}

// A DateRange includes From, and does not include To.
type DateRange struct{ From, To orders.Time }

// Has reports whether a time is in the range.
func (r DateRange) Has(t orders.Time) bool { return r.From <= t && t < r.To }

// AllTime is the range that has every time.
var AllTime = DateRange{From: math.MinInt64, To: math.MaxInt64}

// A ListKey is where an order stands in a list.
type ListKey struct {
	Date     orders.Time
	Position int64 // Of the order's first event.
}

// An OrderQuery asks for a page of a list.
type OrderQuery struct {
	Owner string
	OrderFilter
	After ListKey // The last order of the page before. Zero for the first page.
	Limit int
	// DocumentBytes asks for documents too, if it is not zero. See [Fitting].
	DocumentBytes int
	Long          bool // The page is one of a long read, which must hold up no list.
}

// Listed is an order in a list.
type Listed struct {
	ListKey
	Summary       []byte // JSON, without Paid and Balance.
	Paid, Balance string // Empty if the order has none.
	Document      []byte
}

// An EventQuery asks for the events after a position.
type EventQuery struct {
	Owner   string
	OrderID string // Empty for all orders.
	After   int64
	Limit   int
	// Newest asks for the owner's newest event alone. Only Owner is then read.
	Newest bool
	// DocumentBytes asks for documents too, if it is not zero. See [Fitting].
	DocumentBytes int
}

// An Event is an order's event with its position in the feed and its cause. An
// owner's positions count up from 1 in the order of commit.
type Event struct {
	Position int64 `json:"-"`
	orders.Event
	IdempotencyKey string `json:"idempotencyKey,omitzero"`
	CorrelationID  string `json:"correlationId,omitzero"`
	Actor          string `json:"actor,omitzero"`
	Document       []byte `json:"-"`
}

// An EntryKey is where an entry stands in the ledger: by its time, and then in the order of commit.
type EntryKey struct {
	At       orders.Time
	Position int64 // Of its event.
	Number   int64 // Among its event's entries, from 0.
}

// An Entry is one of the ledger's, with its key.
type Entry struct {
	ledger.Entry
	Key EntryKey `json:"-"`
}

// An EntryQuery asks for a page of the ledger.
type EntryQuery struct {
	Owner    string
	OrderID  string // Empty for all orders.
	Dates    DateRange
	Recorded DateRange
	Through  int64    // It leaves out the entries of the events after this position.
	After    EntryKey // The last entry of the page before. Zero for the first page.
	Limit    int
	Long     bool // As in an [OrderQuery].
}

// Start returns the key that the page's entries come after.
func (q *EntryQuery) Start() EntryKey {
	if q.After == (EntryKey{}) || q.After.At < q.Dates.From {
		return EntryKey{At: q.Dates.From}
	}
	return q.After
}

// Fitting returns how many documents of these sizes a page of so many bytes
// holds. It always holds the first.
func Fitting(sizes []int, bytes int) int {
	for i, size := range sizes {
		if bytes -= size; bytes < 0 && i > 0 {
			return i
		}
	}
	return len(sizes)
}
