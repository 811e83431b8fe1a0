package memory

import (
	"cmp"
	"slices"

	"github.com/tidwall/btree"

	"onceward/internal/store"
)

// An owner holds all that is one owner's.
type owner struct {
	records map[string]*record
	orders  map[string]*order
	lists   map[store.OrderFilter]*list // What each filter matches.
	events  []*store.Event              // By position.
}

// A list holds orders by position. It is a tree, since an order leaves its status's list from anywhere.
type list = btree.Map[int64, *order]

type order struct {
	store.Listed
	filter   store.OrderFilter
	revision int64
	document []byte
	events   []*store.Event
}

func newOwner() *owner {
	return &owner{records: map[string]*record{}, orders: map[string]*order{}, lists: map[store.OrderFilter]*list{}}
}

// apply stores a winner's order and events.
func (o *owner) apply(c *store.Commit) {
	change := &c.Change
	stored := o.orders[change.OrderID]
	if stored == nil {
		stored = &order{Listed: store.Listed{Position: c.Position}}
		o.orders[change.OrderID] = stored
		o.enlist(store.OrderFilter{}, stored)
	}
	for _, filter := range filtersMatching(stored.filter) {
		o.lists[filter].Delete(stored.Position)
	}
	stored.filter, stored.revision, stored.document, stored.Summary = change.OrderFilter, change.Revision, change.Document, change.Summary
	for _, filter := range filtersMatching(stored.filter) {
		o.enlist(filter, stored)
	}
	for i := range change.Events {
		event := new(c.Event(i))
		o.events, stored.events = append(o.events, event), append(stored.events, event)
	}
}

// filtersMatching leaves out the empty filter, which an order never leaves.
func filtersMatching(f store.OrderFilter) []store.OrderFilter {
	switch {
	case f.Status == "":
		return nil
	case f.CustomerID == "":
		return []store.OrderFilter{f}
	default:
		return []store.OrderFilter{f, {Status: f.Status}, {CustomerID: f.CustomerID}}
	}
}

func (o *owner) enlist(filter store.OrderFilter, stored *order) {
	matching := o.lists[filter]
	if matching == nil {
		matching = new(list)
		o.lists[filter] = matching
	}
	matching.Load(stored.Position, stored) // As Set, but quicker for the newest.
}

func (o *owner) list(q store.OrderQuery) (page []store.Listed) {
	if matching := o.lists[q.OrderFilter]; matching != nil {
		matching.Descend(q.Before-1, func(_ int64, found *order) bool {
			page = append(page, found.Listed)
			return len(page) < q.Limit
		})
	}
	return page
}

func (o *owner) feed(q store.EventQuery) []store.Event {
	events := o.events
	if q.OrderID != "" {
		events = cmp.Or(o.orders[q.OrderID], &order{}).events
	}
	start, found := slices.BinarySearchFunc(events, q.After, func(e *store.Event, p int64) int { return cmp.Compare(e.Position, p) })
	if found {
		start++
	}
	page := make([]store.Event, min(len(events)-start, q.Limit))
	for i := range page {
		page[i] = *events[start+i]
	}
	return page
}
