// Package sqlstore is all that the SQLite and PostgreSQL stores share: their
// tables, their reads, and the grouping of many requests into one transaction
// and one flush. commit.go has the write path.
package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"onceward/internal/store"
)

const defaultBatch = 256

// Options tune a SQL store. The zero value works.
type Options struct {
	MaxBatch int // The most commits in a transaction. Zero means 256.
	Now      func() time.Time
	Logger   *slog.Logger // For the progress of an upgrade, and for warnings.
	Observe  store.Observer
	// KeysExpire says that the server has a key retention. If not, an upgrade makes every live key permanent.
	KeysExpire bool
	// MaxClockSkew is how far Now may be from the database's clock. Zero means a minute.
	MaxClockSkew time.Duration
	// Created is told if opening the store had to create it.
	Created func()
	// Locked is told each time that a commit has to wait for its owner's lock.
	Locked func(owner string)
}

// WithDefaults fills in the options that are not set.
func (o Options) WithDefaults() Options {
	o.MaxBatch, o.MaxClockSkew = cmp.Or(o.MaxBatch, defaultBatch), cmp.Or(o.MaxClockSkew, time.Minute)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Observe == nil {
		o.Observe = func(int, time.Duration) {}
	}
	if o.Created == nil {
		o.Created = func() {}
	}
	if o.Locked == nil {
		o.Locked = func(string) {}
	}
	return o
}

// Store implements [store.Store] on an Engine.
type Store struct {
	engine  Engine
	dialect Dialect
	options Options
	hasher  hasher

	// These hold the dialect's proof of durability.
	findKey, findDurableOrder string

	commits      *group[*commit]
	keyLookups   *group[*keyLookup]
	orderLookups *group[*orderLookup]

	lastNoRoom  atomic.Pointer[time.Time] // When a write last failed for lack of room.
	quotas      quotas
	lastFinish  atomic.Pointer[time.Time] // When Scrub last tried to finish erasures.
	closeEngine func() error
}

// New returns a store that owns engine. After an error it has closed it.
func New(ctx context.Context, engine Engine, options Options) (*Store, error) {
	s := &Store{engine: engine, dialect: engine.Dialect(), options: options.WithDefaults(), closeEngine: sync.OnceValue(engine.Close)}
	if err := engine.Query(ctx, choreReads, s.hasher.query()); err != nil {
		return nil, errors.Join(during("reading the store's settings", err), engine.Close())
	}
	if err := rebuildForUnicode(ctx, engine, s.options.Logger); err != nil {
		return nil, errors.Join(during("checking the search index", err), engine.Close())
	}
	s.quotas.connections = s.dialect.ListConnections
	s.findKey, s.findDurableOrder = findKey(s.dialect.Proof), findOrder(s.dialect.Proof)
	s.commits = startGroup(s.commitBatch, s.options.MaxBatch)
	s.keyLookups = startGroup(s.lookUpKeyBatch, defaultBatch)
	s.orderLookups = startGroup(s.lookUpOrderBatch, defaultBatch)
	return s, nil
}

// Secret implements [store.Store].
func (s *Store) Secret() []byte { return s.hasher.key }

// Sweep implements [store.Store].
func (s *Store) Sweep(ctx context.Context, limit int) (int, error) {
	if err := s.engine.CheckClock(ctx); err != nil {
		return 0, during("sweeping expired keys", err)
	}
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
