package store

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// pollInterval bounds how long a reader waits for another replica's commit.
const pollInterval = 100 * time.Millisecond

// A Watcher wakes the readers who wait for an owner's next event. It is told of
// this process's commits. For other replicas' it polls, once for all readers and
// only while there are some. PostgreSQL's LISTEN would not work through
// PgBouncer, and its NOTIFY makes commits take turns.
type Watcher struct {
	store Store

	mu      sync.Mutex
	owners  map[string]*watched
	polling bool
}

type watched struct {
	readers int
	last    int64 // The newest position that the readers are known to have been told of.
	changed chan struct{}
}

// NewWatcher returns a watcher with no readers.
func NewWatcher(s Store) *Watcher { return &Watcher{store: s, owners: map[string]*watched{}} }

// Watch registers a reader who has seen the owner's events up to a position,
// until it calls stop. Before each read of the feed it must call next, and if it
// finds nothing it waits until that channel is closed.
func (w *Watcher) Watch(owner string, seen int64) (next func() <-chan struct{}, stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	o := w.owners[owner]
	if o == nil {
		o = &watched{last: seen, changed: make(chan struct{})}
		w.owners[owner] = o
	}
	o.readers++
	if !w.polling {
		w.polling = true
		go w.poll()
	}

	next = func() <-chan struct{} {
		w.mu.Lock()
		defer w.mu.Unlock()
		return o.changed
	}
	stop = func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		o.readers--
		if o.readers == 0 {
			delete(w.owners, owner)
		}
	}
	return next, stop
}

// Committed wakes the owner's readers.
func (w *Watcher) Committed(owner string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if o := w.owners[owner]; o != nil {
		o.wake()
	}
}

// Readers counts those who are registered.
func (w *Watcher) Readers() (count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, o := range w.owners {
		count += o.readers
	}
	return count
}

func (o *watched) wake() {
	close(o.changed)
	o.changed = make(chan struct{})
}

func (w *Watcher) poll() {
	for {
		time.Sleep(pollInterval)
		owners := w.ownersToPoll()
		if len(owners) == 0 {
			return
		}
		// After an error the next poll tries again, and readers end at their own time limit.
		ctx, cancel := context.WithTimeout(context.Background(), PingTimeout)
		if positions, err := w.store.LastPositions(ctx, owners); err == nil {
			w.wakeMoved(positions)
		}
		cancel()
	}
}

func (w *Watcher) ownersToPoll() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.polling = len(w.owners) > 0
	return slices.Collect(maps.Keys(w.owners))
}

func (w *Watcher) wakeMoved(positions map[string]int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for owner, last := range positions {
		if o := w.owners[owner]; o != nil && o.last != last {
			o.last = last
			o.wake()
		}
	}
}
