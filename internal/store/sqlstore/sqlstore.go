// Package sqlstore is all that the SQLite and PostgreSQL stores share: their
// reads, their deadlines, and the grouping of many requests into one
// transaction and one flush.
package sqlstore

import (
	"cmp"
	"context"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/store"
)

// DefaultDeadline is how long a call may take unless [Options] says otherwise.
const DefaultDeadline = 5 * time.Second

const defaultBatch = 256

// Options tune a SQL store. The zero value is what a server wants.
type Options struct {
	MaxBatch int            // The most commits in a transaction. Zero means 256.
	Deadline time.Duration  // The longest that a call takes. Zero means DefaultDeadline.
	Observe  store.Observer // May be nil.
}

// A Row is the current row of a result.
type Row interface{ Scan(dest ...any) error }

// A Database is what differs between SQL engines.
type Database interface {
	// Query calls each for every row. Parameters are written $1, $2.
	Query(ctx context.Context, query string, args []any, each func(Row) error) error
	// QueryRequests selects [RequestColumns] from the rows of the requests table that have these keys.
	QueryRequests(ctx context.Context, keys []idempotency.Key, each func(Row) error) error
	// Write runs a batch through [store.Decide] in one flushed transaction.
	Write(context.Context, []*store.Commit) error
	Sweep(ctx context.Context, now time.Time, limit int) (int, error)
	Ping(context.Context) error
	Close() error
}

// Store implements [store.Store] on a Database.
type Store struct {
	db      Database
	options Options
	commits *group[*store.Commit]
	lookups *group[*lookup]
}

// New returns a store that owns db.
func New(db Database, options Options) *Store {
	options.Deadline = cmp.Or(options.Deadline, DefaultDeadline)
	s := &Store{db: db, options: options}
	s.commits = startGroup(s.write, cmp.Or(options.MaxBatch, defaultBatch), options.Deadline)
	s.lookups = startGroup(s.lookUp, defaultBatch, options.Deadline)
	return s
}

// Commit implements [store.Store].
func (s *Store) Commit(ctx context.Context, record idempotency.Record, change store.Change) (bool, error) {
	c := &store.Commit{Record: record, Change: change, Deadline: time.Now().Add(s.options.Deadline)}
	if err := s.commits.do(ctx, c, len(record.Response.Body)+len(change.Document)); err != nil {
		return false, err
	}
	return c.Won, c.Err
}

func (s *Store) write(ctx context.Context, batch []*store.Commit) error {
	start := time.Now()
	err := s.db.Write(ctx, batch)
	if err == nil && s.options.Observe != nil {
		s.options.Observe(len(batch), time.Since(start))
	}
	return err
}

// Sweep implements [store.Store].
func (s *Store) Sweep(ctx context.Context, limit int) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Deadline)
	defer cancel()
	return s.db.Sweep(ctx, time.Now(), limit)
}

// Ping implements [store.Store].
func (s *Store) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Deadline)
	defer cancel()
	return s.db.Ping(ctx)
}

// Close fails the calls that still wait, and closes the database.
func (s *Store) Close() error {
	s.commits.stop()
	s.lookups.stop()
	return s.db.Close()
}
