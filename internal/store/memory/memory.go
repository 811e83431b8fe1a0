// Package memory is the store that a restart forgets.
package memory

import (
	"context"
	"slices"
	"sync"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/store"
)

// Store implements [store.Store] in maps behind one lock.
type Store struct {
	observe store.Observer

	mu       sync.RWMutex
	owners   map[string]*owner
	last     map[string]int64 // Each owner's last event position.
	byExpiry []*record
}

// New returns an empty store. observe may be nil.
func New(observe store.Observer) *Store {
	return &Store{observe: observe, owners: map[string]*owner{}, last: map[string]int64{}}
}

// nobody stands in for an owner who has stored nothing. It is only read.
var nobody owner

func (s *Store) owner(name string) *owner {
	if o := s.owners[name]; o != nil {
		return o
	}
	return &nobody
}

// Lookup implements [store.Store].
func (s *Store) Lookup(_ context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	r := s.owner(key.Owner).records[key.Name]
	if r == nil || r.expiresAt <= time.Now().UnixMicro() {
		return idempotency.Record{}, false, nil
	}
	return r.unpack(), true, nil
}

// Commit implements [store.Store].
func (s *Store) Commit(_ context.Context, record idempotency.Record, change store.Change) (bool, error) {
	start := time.Now()
	c := store.Commit{Record: record, Change: change}
	s.commit(&c, pack(record))
	if s.observe != nil {
		s.observe(1, time.Since(start))
	}
	return c.Won, c.Err
}

func (s *Store) commit(c *store.Commit, packed *record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := s.owners[c.Owner()]
	if o == nil {
		o = newOwner()
		s.owners[c.Owner()] = o
	}
	if r := o.records[c.Record.Key.Name]; r != nil {
		c.Standing.KeyExpiresAt = time.UnixMicro(r.expiresAt)
	}
	if current := o.orders[c.Change.OrderID]; current != nil {
		c.Standing.Revision = current.revision
	}
	if store.Decide([]*store.Commit{c}, s.last, time.Now()); !c.Won {
		return
	}
	if c.HasRecord() {
		o.records[packed.key().Name] = packed
		// Records come in nearly the order in which they expire.
		at := len(s.byExpiry)
		for at > 0 && s.byExpiry[at-1].expiresAt > packed.expiresAt {
			at--
		}
		s.byExpiry = slices.Insert(s.byExpiry, at, packed)
	}
	if c.HasChange() {
		o.apply(c)
	}
}

// Order implements [store.Store].
func (s *Store) Order(_ context.Context, owner, id string) ([]byte, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if found := s.owner(owner).orders[id]; found != nil {
		return found.document, nil
	}
	return nil, nil
}

// Orders implements [store.Store].
func (s *Store) Orders(_ context.Context, q store.OrderQuery) ([]store.Listed, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.owner(q.Owner).list(q), nil
}

// Events implements [store.Store].
func (s *Store) Events(_ context.Context, q store.EventQuery) ([]store.Event, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.owner(q.Owner).feed(q), nil
}

// Sweep implements [store.Store].
func (s *Store) Sweep(_ context.Context, limit int) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	swept, now := 0, time.Now().UnixMicro()
	for swept < limit && len(s.byExpiry) > 0 && s.byExpiry[0].expiresAt <= now {
		expired := s.byExpiry[0]
		s.byExpiry[0], s.byExpiry = nil, s.byExpiry[1:]
		// The key may have been recorded anew since.
		if key := expired.key(); s.owners[key.Owner].records[key.Name] == expired {
			delete(s.owners[key.Owner].records, key.Name)
			swept++
		}
	}
	return swept, nil
}

// Ping implements [store.Store].
func (*Store) Ping(context.Context) error { return nil }

// Close implements [store.Store].
func (*Store) Close() error { return nil }
