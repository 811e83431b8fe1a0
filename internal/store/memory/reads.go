package memory

import (
	"cmp"
	"context"
	"slices"

	"onceward/internal/orders"
	"onceward/internal/store"
)

// Order implements [store.Store].
func (s *Store) Order(_ context.Context, owner, id string) ([]byte, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if found := s.owner(owner).orders[id]; found != nil {
		return found.latest().Document, nil
	}
	return nil, nil
}

// DurableOrder implements [store.Store].
func (s *Store) DurableOrder(ctx context.Context, owner, id string) ([]byte, error) {
	return s.Order(ctx, owner, id)
}

func (s *Store) revisions(owner, id string) []*store.Event {
	if found := s.owner(owner).orders[id]; found != nil {
		return found.revisions
	}
	return nil
}

// Revision implements [store.Store].
func (s *Store) Revision(_ context.Context, owner, id string, n int64) (document []byte, latest int64, err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	revisions := s.revisions(owner, id)
	latest = int64(len(revisions))
	if 1 <= n && n <= latest {
		document = revisions[n-1].Document
	}
	return document, latest, nil
}

// Happened implements [store.Store].
func (s *Store) Happened(_ context.Context, owner, id string, what orders.EventType) (bool, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.revisions(owner, id), func(e *store.Event) bool { return e.Type == what }), nil
}

// Orders implements [store.Store] by reading the owner's orders one by one.
func (s *Store) Orders(_ context.Context, q store.OrderQuery) (page []store.Listed, more bool, err error) {
	var sizes []int
	for _, candidate := range s.candidates(q) {
		order, err := orders.Decode(candidate.Document)
		if err != nil {
			return nil, false, err
		}
		if !matches(&order, q.OrderFilter) {
			continue
		}
		sizes = append(sizes, len(candidate.Document))
		if len(page) == q.Limit || q.DocumentBytes > 0 && store.Fitting(sizes, q.DocumentBytes) < len(sizes) {
			return page, true, nil
		}
		if candidate.Summary, err = order.EncodeSummary(); err != nil {
			return nil, false, err
		}
		if q.DocumentBytes == 0 {
			candidate.Document = nil
		}
		page = append(page, candidate)
	}
	return page, false, nil
}

// candidates returns the orders that come after the page before, in the list's order.
func (s *Store) candidates(q store.OrderQuery) (found []store.Listed) {
	newestFirst := func(a, b store.Place) int {
		if q.Dates != nil && a.Date != b.Date {
			return cmp.Compare(b.Date, a.Date)
		}
		return cmp.Compare(b.Position, a.Position)
	}
	s.mu.RLock()
	for _, o := range slices.Backward(s.owner(q.Owner).created) {
		place := store.Place{Date: o.date, Position: o.revisions[0].Position}
		if q.After == (store.Place{}) || newestFirst(q.After, place) < 0 {
			found = append(found, store.Listed{Place: place, Document: o.latest().Document})
		}
	}
	s.mu.RUnlock()
	slices.SortFunc(found, func(a, b store.Listed) int { return newestFirst(a.Place, b.Place) })
	return found
}

func matches(o *orders.Order, f store.OrderFilter) bool {
	if len(f.Words) > 0 {
		held := orders.Words(o.SearchTexts()...)
		if slices.ContainsFunc(f.Words, func(word string) bool { return !slices.Contains(held, word) }) {
			return false
		}
	}
	return (f.Status == "" || o.Status == f.Status) &&
		(f.CustomerID == "" || o.Customer.ID == f.CustomerID) &&
		(f.Email == "" || orders.FoldCase(o.Customer.Email) == orders.FoldCase(f.Email)) &&
		(f.Dates == nil || f.Dates.From <= o.Date() && o.Date() < f.Dates.To)
}

// Events implements [store.Store].
func (s *Store) Events(_ context.Context, q store.EventQuery) ([]store.Event, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	events := s.owner(q.Owner).events
	if q.Newest {
		q = store.EventQuery{After: int64(len(events)) - 1, Limit: 1}
	}
	if q.OrderID != "" {
		events = s.revisions(q.Owner, q.OrderID)
	}
	start, found := slices.BinarySearchFunc(events, q.After, func(e *store.Event, position int64) int { return cmp.Compare(e.Position, position) })
	if found {
		start++
	}

	page := make([]store.Event, min(len(events)-start, q.Limit))
	sizes := make([]int, len(page))
	for i := range page {
		page[i] = *events[start+i]
		if q.DocumentBytes == 0 {
			page[i].Document = nil
		}
		sizes[i] = len(page[i].Document)
	}
	return page[:store.Fitting(sizes, q.DocumentBytes)], nil
}

// LastPositions implements [store.Store].
func (s *Store) LastPositions(_ context.Context, owners []string) (map[string]int64, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	positions := map[string]int64{}
	for _, name := range owners {
		if o := s.owners[name]; o != nil {
			positions[name] = int64(len(o.events))
		}
	}
	return positions, nil
}
