package sqlstore

import (
	"context"
	"math"
	"slices"

	"onceward/internal/store"
)

// A page of a search can be found from two ends: from the orders that hold the
// words, or from those that pass the other filters. Either can be a thousand times
// the other's work, and nothing says which. So a search tries both in turn, going
// further each time, and takes a few times as long as the better one.

const (
	firstReach   = 256
	reachGrowth  = 8
	longestReach = 16 << 10 // It bounds the positions that are held at once.
	// unsortedReach is how much further an index that cannot sort is asked to go,
	// since it has to find every match before it returns the first.
	unsortedReach = 16
)

type searcher struct {
	*Store
	pool  *Pool
	query store.OrderQuery
	terms TermSearch
	limit int

	// The walk through the filters has found these, and goes on after walked.
	found  []int64
	walked store.ListKey
}

// An approach goes through up to reach orders. If that settles the page, it returns it.
type approach func(ctx context.Context, reach int) (page []listedRow, done bool, err error)

func (s *Store) search(ctx context.Context, pool *Pool, q store.OrderQuery, limit int) ([]listedRow, error) {
	r := &searcher{Store: s, pool: pool, query: q, terms: TermSearch{Owner: q.Owner}, limit: limit, walked: q.After}
	for _, words := range q.Words {
		r.terms.Spellings = append(r.terms.Spellings, s.hasher.terms(q.Owner, words))
	}
	approaches, reach := []approach{r.fromFilters, r.fromWords}, max(firstReach, 2*limit)
	if s.dialect.SortsMatches {
		approaches = []approach{r.fromWords, r.fromFilters}
		if q.Status == "" && q.CustomerID == "" && q.Email == "" && q.Sorted() == store.ByCommit {
			reach = limit // The first matches are the page.
		}
	}
	for {
		for _, try := range approaches {
			if page, done, err := try(ctx, reach); done || err != nil {
				return page, err
			}
		}
		if reach == longestReach {
			approaches = []approach{r.fromFilters} // Only that one goes on from where it stopped.
		}
		reach = min(reach*reachGrowth, longestReach)
	}
}

func (r *searcher) fromWords(ctx context.Context, reach int) ([]listedRow, bool, error) {
	byPosition, before := r.query.Sorted() == store.ByCommit, int64(math.MaxInt64)
	if byPosition && r.query.After != (store.ListKey{}) {
		before = r.query.After.Position
	}
	if !r.dialect.SortsMatches {
		reach *= unsortedReach
	}
	matches, err := r.engine.Matches(ctx, r.terms, before, reach)
	isAll, isFirstPart := len(matches) < reach, byPosition && r.dialect.SortsMatches
	if err != nil || !isAll && !isFirstPart {
		return nil, false, err
	}
	page, err := r.pageAmong(ctx, matches)
	return page, isAll || len(page) == r.limit, err
}

func (r *searcher) fromFilters(ctx context.Context, reach int) ([]listedRow, bool, error) {
	rest := r.query
	rest.After = r.walked
	l := r.newList(rest)
	sql := "SELECT position, date FROM (" + l.scan(reach) + ") o ORDER BY " + l.order
	candidates, err := scanAll(readerOn(ctx, r.engine, r.pool), &r.walked.Position, Query{
		SQL: sql, Args: l.args.Values, Dest: []any{&r.walked.Position, (*int64)(&r.walked.Date)},
	})
	if err != nil {
		return nil, false, err
	}
	held, err := r.engine.Holding(ctx, r.terms, candidates)
	r.found = append(r.found, held...)
	if err != nil || len(r.found) < r.limit && len(candidates) == reach {
		return nil, false, err
	}
	page, err := r.pageAmong(ctx, r.found)
	// An order that has changed meanwhile can leave the page short, which would look like the end.
	return page, len(page) == r.limit || len(candidates) < reach, err
}

func (r *searcher) pageAmong(ctx context.Context, positions []int64) ([]listedRow, error) {
	if len(positions) == 0 {
		return nil, nil
	}
	// An order whose date has changed can have been walked past twice.
	positions = slices.Compact(slices.Sorted(slices.Values(positions)))
	l := r.newList(r.query)
	return r.readPage(ctx, r.pool, l, l.among(r.dialect.Positions(l.args.Add(IntegerList(positions))), r.limit))
}
