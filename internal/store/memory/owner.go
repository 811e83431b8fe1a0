package memory

import (
	"cmp"
	"slices"

	"onceward/internal/store"
)

// An owner holds all that is one owner's.
type owner struct {
	records map[string]*record
	orders  map[string]*order
	lists   map[store.OrderFilter][]*order // For each filter, what it matches, by position.
	events  []*store.Event                 // By position.
}

type order struct {
	store.Listed
	filter   store.OrderFilter
	revision int64
	document []byte
	events   []*store.Event
}

func newOwner() *owner {
	return &owner{records: map[string]*record{}, orders: map[string]*order{}, lists: map[store.OrderFilter][]*order{}}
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
		o.delist(filter, stored)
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
	list := o.lists[filter]
	o.lists[filter] = slices.Insert(list, ordersBefore(list, stored.Position), stored)
}

func (o *owner) delist(filter store.OrderFilter, stored *order) {
	list := o.lists[filter]
	at := ordersBefore(list, stored.Position)
	o.lists[filter] = slices.Delete(list, at, at+1)
}

func ordersBefore(list []*order, position int64) int {
	if len(list) == 0 || list[len(list)-1].Position < position {
		return len(list) // A new order, or the first page.
	}
	count, _ := slices.BinarySearchFunc(list, position, func(o *order, p int64) int { return cmp.Compare(o.Position, p) })
	return count
}

func (o *owner) list(q store.OrderQuery) []store.Listed {
	list := o.lists[q.OrderFilter]
	end := ordersBefore(list, q.Before)
	page := make([]store.Listed, min(end, q.Limit))
	for i := range page {
		page[i] = list[end-1-i].Listed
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
