package idempotency

import (
	"context"
	"errors"
)

// Find returns the key's record. If there is none, the error is ErrInProgress
// while this process works on the key, and otherwise ErrNotFound.
func (g *Guard[C]) Find(ctx context.Context, key Key) (Record, error) {
	key, err := g.resolve(ctx, key)
	if err != nil {
		return Record{}, err
	}
	// The claim is read first: a request that finishes between the two reads is then found by the second.
	claimed := g.claims.has(key)
	record, err := g.lookUp(ctx, key)
	if claimed && errors.Is(err, ErrNotFound) {
		return Record{}, ErrInProgress
	}
	return record, err
}

// Void makes sure that no attempt with the key takes effect, or returns a
// *CompletedError if one has. It takes no claim: it commits a record with the
// zero change, and races any attempt for the key as another replica would.
func (g *Guard[C]) Void(ctx context.Context, key Key, correlationID string) (Record, error) {
	key, err := g.resolve(ctx, key)
	if err != nil {
		return Record{}, err
	}
	void := g.newRecord(key, Voided, Operation{CorrelationID: correlationID})
	var nothing C
	for range maxRounds {
		record, err := g.lookUp(ctx, key)
		if record.State == Completed {
			return Record{}, &CompletedError{record}
		}
		if !errors.Is(err, ErrNotFound) {
			return record, err
		}
		won, err := g.config.Store.Commit(ctx, void, nothing)
		if err != nil {
			return Record{}, Unavailable(err)
		}
		if won {
			return void, nil
		}
	}
	return Record{}, errContended
}
