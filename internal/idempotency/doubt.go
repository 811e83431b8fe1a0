package idempotency

import "context"

// Find returns the key's record. If there is none, the error is ErrInProgress
// while this process works on the key, and otherwise ErrNotFound.
func (g *Guard[C]) Find(ctx context.Context, key Key) (Record, error) {
	// The claim is read first: a request that finishes between the two reads is then found by the second.
	claimed := g.claims.has(key)
	record, live, err := g.config.Store.Lookup(ctx, key)
	switch {
	case err != nil:
		return Record{}, Unavailable(err)
	case live:
		return record, nil
	case claimed:
		return Record{}, ErrInProgress
	default:
		return Record{}, ErrNotFound
	}
}

// Void makes sure that no attempt with the key takes effect, or returns a
// *CompletedError if one has. It takes no claim: it commits a record with the
// zero change, and races any attempt for the key as another replica would.
func (g *Guard[C]) Void(ctx context.Context, key Key, correlationID string) (Record, error) {
	ctx = context.WithoutCancel(ctx)
	void := g.newRecord(key, Operation{CorrelationID: correlationID})
	var nothing C
	for range maxRounds {
		record, live, err := g.config.Store.Lookup(ctx, key)
		switch {
		case err != nil:
			return Record{}, Unavailable(err)
		case live && record.Voided():
			return record, nil
		case live:
			return Record{}, &CompletedError{record}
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
