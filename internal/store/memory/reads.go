package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"onceward/internal/orders"
	"onceward/internal/search"
	"onceward/internal/store"
)

// Order implements [store.Store].
func (s *Store) Order(_ context.Context, owner, id string) (store.Current, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if found := s.owner(owner).orders[id]; found != nil {
		return store.Current{Document: found.latest().Document}, nil
	}
	return store.Current{}, nil
}

// DurableOrder implements [store.Store].
func (s *Store) DurableOrder(ctx context.Context, owner, id string) (store.Current, error) {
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

// LastTime implements [store.Store].
func (s *Store) LastTime(_ context.Context, owner, id string, what orders.EventType) (*orders.Time, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, event := range slices.Backward(s.revisions(owner, id)) {
		if event.Type == what {
			return new(event.HappenedAt()), nil
		}
	}
	return nil, nil
}

// Orders implements [store.Store] by reading the owner's orders one by one.
func (s *Store) Orders(_ context.Context, q store.OrderQuery) (page []store.Listed, more bool, err error) {
	var sizes []int
	for _, candidate := range s.candidates(q) {
		order, err := orders.Decode(candidate.Document)
		if err != nil {
			return nil, false, err
		}
		customers := []orders.Customer{order.Customer}
		if q.Former {
			if customers, err = s.everyCustomer(q.Owner, order.ID); err != nil {
				return nil, false, err
			}
		}
		if !matches(&order, customers, q.OrderFilter) {
			continue
		}
		sizes = append(sizes, len(candidate.Document))
		if len(page) == q.Limit || q.DocumentBytes > 0 && store.Fitting(sizes, q.DocumentBytes) < len(sizes) {
			return page, true, nil
		}
		if candidate.Summary, err = order.EncodeSummary(); err != nil {
			return nil, false, err
		}
		if order.Balance != nil {
			candidate.Paid, candidate.Balance = order.Paid.String(), order.Balance.String()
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
	compare := func(a, b store.ListKey) int {
		switch q.Sorted() {
		case store.Oldest:
			return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Position, b.Position))
		case store.Newest:
			return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.Position, a.Position))
		default:
			return cmp.Compare(b.Position, a.Position)
		}
	}
	s.mu.RLock()
	for _, o := range slices.Backward(s.owner(q.Owner).created) {
		key := store.ListKey{Date: o.date, Position: o.revisions[0].Position}
		if q.After == (store.ListKey{}) || compare(q.After, key) < 0 {
			found = append(found, store.Listed{ListKey: key, Document: o.latest().Document})
		}
	}
	s.mu.RUnlock()
	slices.SortFunc(found, func(a, b store.Listed) int { return compare(a.ListKey, b.ListKey) })
	return found
}

// everyCustomer returns the customer of each of an order's revisions.
func (s *Store) everyCustomer(owner, id string) (customers []orders.Customer, err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, revision := range s.revisions(owner, id) {
		order, err := orders.Decode(revision.Document)
		if err != nil {
			return nil, err
		}
		customers = append(customers, order.Customer)
	}
	return customers, nil
}

func matches(o *orders.Order, customers []orders.Customer, f store.OrderFilter) bool {
	hasID := func(c orders.Customer) bool { return search.CustomerID(c.ID) == f.CustomerID }
	hasEmail := func(c orders.Customer) bool { return search.Email(c.Email) == f.Email }
	return (f.Status == "" || o.Status == f.Status) &&
		(f.CustomerID == "" || slices.ContainsFunc(customers, hasID)) &&
		(f.Email == "" || slices.ContainsFunc(customers, hasEmail)) &&
		(f.Dates == nil || f.Dates.Has(o.Date())) &&
		(f.Balance == nil || o.Balance != nil && o.Balance.Sign() == *f.Balance) &&
		(f.Words == nil || f.Words.Matches(search.TextsOf(o).Words()))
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

// Entries implements [store.Store] by reading all of the owner's.
func (s *Store) Entries(_ context.Context, q store.EntryQuery) (page []store.Entry, err error) {
	compare := func(a, b store.EntryKey) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Position, b.Position), cmp.Compare(a.Number, b.Number))
	}
	s.mu.RLock()
	all := s.owner(q.Owner).ledger // Entries are only ever appended.
	s.mu.RUnlock()
	var found []*store.Entry
	for i := range all {
		e := &all[i]
		if compare(e.Key, q.Start()) > 0 && q.Dates.Has(e.At) && q.Recorded.Has(e.RecordedAt) && e.Key.Position <= q.Through &&
			(q.OrderID == "" || e.OrderID == q.OrderID) {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, func(a, b *store.Entry) int { return compare(a.Key, b.Key) })
	for _, e := range found[:min(len(found), q.Limit)] {
		page = append(page, *e)
	}
	return page, nil
}

// Owners implements [store.Store].
func (s *Store) Owners(context.Context) ([]string, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Sorted(maps.Keys(s.owners)), nil
}
