// Package memory is the store that a restart forgets. It is for demos and tests,
// and is the plain reference that the other stores are compared with.
package memory

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
)

// Store implements [store.Store] in maps and slices behind one lock.
type Store struct {
	// Now is the clock by which records expire. Set it before the first call.
	Now     func() time.Time
	observe store.Observer
	secret  []byte

	mu       sync.RWMutex
	owners   map[string]*owner
	records  map[idempotency.Key]*record
	byExpiry []*record
}

type owner struct {
	events  []*store.Event // By position, each with its document.
	orders  map[string]*order
	created []*order      // Oldest first.
	ledger  []store.Entry // In the order of commit.
}

type order struct {
	revisions []*store.Event
	date      orders.Time
}

func (o *order) latest() *store.Event { return o.revisions[len(o.revisions)-1] }

// A record has no body of its own, so that an erasure reaches replays too.
type record struct {
	idempotency.Record
	revision *store.Event // Nil in a void.
}

// New returns an empty store. observe may be nil.
func New(observe store.Observer) *Store {
	return &Store{Now: time.Now, observe: observe, secret: []byte(rand.Text()), owners: map[string]*owner{}, records: map[idempotency.Key]*record{}}
}

// owner returns an empty owner for one who has stored nothing.
func (s *Store) owner(name string) *owner {
	if o := s.owners[name]; o != nil {
		return o
	}
	return &owner{orders: map[string]*order{}}
}

func (s *Store) liveRecord(key idempotency.Key) *record {
	if r := s.records[key]; r != nil && s.Now().Before(r.ExpiresAt) {
		return r
	}
	return nil
}

// Lookup implements [store.Store].
func (s *Store) Lookup(_ context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	r := s.liveRecord(key)
	if r == nil {
		return idempotency.Record{}, false, nil
	}
	found := r.Record
	if r.revision != nil {
		found.Response.Body = store.OrderBody(r.revision.Document)
	}
	return found, true, nil
}

// Commit implements [store.Store].
func (s *Store) Commit(_ context.Context, r idempotency.Record, change store.Change) (won bool, err error) {
	if s.observe != nil {
		defer func(start time.Time) { s.observe(1, time.Since(start)) }(time.Now())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	o := s.owner(r.Key.Owner)
	if !s.Now().Before(r.ExpiresAt) {
		return false, store.ErrLate
	}
	if s.liveRecord(r.Key) != nil || !change.IsZero() && o.revisionOf(change.After.ID) != change.From() {
		return false, nil
	}

	r.Response.Body = nil
	stored := &record{Record: r}
	if !change.IsZero() {
		if stored.revision, err = o.apply(r, change); err != nil {
			return false, err
		}
		s.owners[r.Key.Owner] = o
	}
	s.addRecord(stored)
	return true, nil
}

func (o *owner) revisionOf(id string) int64 {
	if found := o.orders[id]; found != nil {
		return found.latest().Revision
	}
	return 0
}

// apply stores a change, and returns its last revision.
func (o *owner) apply(r idempotency.Record, change store.Change) (*store.Event, error) {
	id := strings.Clone(change.After.ID) // It may be part of a whole request's body.
	changed := o.orders[id]
	if changed == nil {
		changed = &order{}
		o.orders[id], o.created = changed, append(o.created, changed)
	}
	if change.Erases() {
		for _, earlier := range changed.revisions {
			redacted, err := orders.Redact(earlier.Document)
			if err != nil {
				return nil, err
			}
			earlier.Document = redacted
		}
	}
	for _, revision := range change.Revisions {
		event := &store.Event{
			Position: int64(len(o.events) + 1), Event: revision.Event, Document: revision.Document,
			IdempotencyKey: r.Key.Name, CorrelationID: r.CorrelationID, Actor: change.Actor,
		}
		event.OrderID = id
		o.events, changed.revisions = append(o.events, event), append(changed.revisions, event)
		for i, entry := range revision.Entries {
			entry.OrderID, entry.Currency, entry.Country = id, strings.Clone(entry.Currency), strings.Clone(entry.Country)
			entry.Reference, entry.Method = strings.Clone(entry.Reference), strings.Clone(entry.Method)
			o.ledger = append(o.ledger, store.Entry{Entry: entry, Key: store.EntryKey{At: entry.At, Position: event.Position, Number: int64(i)}})
		}
	}
	changed.date = change.After.Date()
	return changed.latest(), nil
}

func (s *Store) addRecord(r *record) {
	s.records[r.Key] = r
	if r.ExpiresAt.Equal(idempotency.Never) {
		return
	}
	// Records come in nearly the order in which they expire.
	at := len(s.byExpiry)
	for at > 0 && s.byExpiry[at-1].ExpiresAt.After(r.ExpiresAt) {
		at--
	}
	s.byExpiry = slices.Insert(s.byExpiry, at, r)
}

// Sweep implements [store.Store].
func (s *Store) Sweep(_ context.Context, limit int) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	swept, now := 0, s.Now()
	for swept < limit && len(s.byExpiry) > 0 && !now.Before(s.byExpiry[0].ExpiresAt) {
		expired := s.byExpiry[0]
		s.byExpiry[0], s.byExpiry = nil, s.byExpiry[1:]
		if s.records[expired.Key] == expired { // The key may have been recorded anew since.
			delete(s.records, expired.Key)
			swept++
		}
	}
	return swept, nil
}

// Scrub implements [store.Store]. Here an erasure's commit has done all the work.
func (*Store) Scrub(context.Context) (bool, error) { return false, nil }

// OldestErasure implements [store.Store].
func (*Store) OldestErasure(context.Context) (time.Time, error) { return time.Time{}, nil }

// Secret implements [store.Store].
func (s *Store) Secret() []byte { return s.secret }

// Ping implements [store.Store].
func (*Store) Ping(context.Context) error { return nil }

// Close implements [store.Store].
func (*Store) Close() error { return nil }
