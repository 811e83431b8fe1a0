// Package sqlstore is all that the SQLite and PostgreSQL stores share: their
// tables, their reads, and the grouping of many requests into one transaction
// and one flush. commit.go has the write path.
package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"onceward/internal/store"
)

// DefaultDeadline is how long a call may take unless its context or [Options] says otherwise.
const DefaultDeadline = 5 * time.Second

const defaultBatch = 256

// Options tune a SQL store. The zero value works.
type Options struct {
	MaxBatch int           // The most commits in a transaction. Zero means 256.
	Deadline time.Duration // For a call whose context has none. Zero means DefaultDeadline.
	Now      func() time.Time
	Logger   *slog.Logger // For the progress of an upgrade, and for warnings.
	Observe  store.Observer
	// Locked is told each time that a commit has to wait for its owner's lock.
	Locked func(owner string)
}

// WithDefaults fills in the options that are not set.
func (o Options) WithDefaults() Options {
	o.MaxBatch, o.Deadline = cmp.Or(o.MaxBatch, defaultBatch), cmp.Or(o.Deadline, DefaultDeadline)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Observe == nil {
		o.Observe = func(int, time.Duration) {}
	}
	if o.Locked == nil {
		o.Locked = func(string) {}
	}
	return o
}

// Store implements [store.Store] on an Engine.
type Store struct {
	engine  Engine
	options Options

	commits      *group[*commit]
	keyLookups   *group[*keyLookup]
	orderLookups *group[*orderLookup]

	lastNoRoom  atomic.Pointer[time.Time] // When a write last failed for lack of room.
	closeEngine func() error
}

// New returns a store that owns engine.
func New(engine Engine, options Options) *Store {
	s := &Store{engine: engine, options: options.WithDefaults(), closeEngine: sync.OnceValue(engine.Close)}
	s.commits = startGroup(s.commitBatch, s.options.MaxBatch, s.options.Deadline)
	s.keyLookups = startGroup(s.lookUpKeyBatch, defaultBatch, s.options.Deadline)
	s.orderLookups = startGroup(s.lookUpOrderBatch, defaultBatch, s.options.Deadline)
	return s
}

// bounded gives a deadline to a context that has none.
func (s *Store) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, s.options.Deadline)
}

// Sweep implements [store.Store].
func (s *Store) Sweep(ctx context.Context, limit int) (int, error) {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	swept, err := s.engine.Sweep(ctx, s.options.Now(), limit)
	return swept, during("sweeping expired keys", err)
}

// noRoomPause is how long a store counts as full after a write found no room.
// There is no way to ask whether the next one would fit.
const noRoomPause = 10 * time.Second

// Ping implements [store.Store].
func (s *Store) Ping(ctx context.Context) error {
	if failed := s.lastNoRoom.Load(); failed != nil && s.options.Now().Sub(*failed) < noRoomPause {
		return store.ErrNoRoom
	}
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	return s.engine.Ping(ctx)
}

// Close fails the calls that still wait, and closes the database.
func (s *Store) Close() error {
	s.commits.stop()
	s.keyLookups.stop()
	s.orderLookups.stop()
	return s.closeEngine()
}

// during names the step in which an error happened, if one did.
func during(step string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", step, err)
}
