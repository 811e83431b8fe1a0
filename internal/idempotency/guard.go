// Package idempotency makes a request take effect once, however often it is
// sent. It knows nothing of what the effect is.
//
// A handler decides and stages a change, but writes nothing. The [Guard] claims
// the key, runs the handler, and commits the record of the key together with the
// change. The claim spares duplicates in one process from running. Between
// processes, the store's conditional commit decides.
//
// [Middleware] connects a Guard to HTTP.
package idempotency

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// maxRounds bounds how often an attempt starts again after losing a commit.
// The second round nearly always finds the winner's record or revision.
const maxRounds = 5

// Config is a Guard's settings.
type Config[C Change] struct {
	Store Store[C]
	// Retention is how long a key is honoured after the attempt that recorded it arrived.
	Retention time.Duration
	// DuplicateWait is how long a duplicate waits for its original. Zero answers at once.
	DuplicateWait time.Duration
	// MaxWaiting is how many duplicates may wait together. The rest are answered at once.
	MaxWaiting int
	// Now is the clock that dates records.
	Now func() time.Time
}

// A Guard carries out at most one request for each key.
type Guard[C Change] struct {
	config  Config[C]
	claims  claims
	waiting atomic.Int64
}

// New returns a Guard that holds no claims.
func New[C Change](config Config[C]) *Guard[C] {
	return &Guard[C]{config: config, claims: claims{held: map[Key]*claim{}}}
}

// Claims counts the keys that this process is working on.
func (g *Guard[C]) Claims() int { return g.claims.count() }

// An Attempt is one sending of a request.
type Attempt struct {
	Key Key
	Operation
	// Deadline ends the attempt's work. Time spent waiting for its original is added.
	Deadline time.Time
}

// A Decider returns a success and the change that it stands for, or else an
// error. It may run more than once for an attempt, so it must have no other effect.
type Decider[C Change] func(context.Context) (Response, C, error)

// An Answer is a durable success for one attempt.
type Answer struct {
	Record   Record
	Replayed bool
}

// Run carries out an attempt, or replays the answer that its key already has.
// Cancelling ctx ends a wait for the original, but never a commit.
func (g *Guard[C]) Run(ctx context.Context, attempt Attempt, decide Decider[C]) (Answer, error) {
	record := g.newRecord(attempt.Key, Completed, attempt.Operation)
	waitUntil := time.Now().Add(g.config.DuplicateWait)
	for {
		holder, claimed := g.claims.take(record.Key, record.Operation)
		if claimed {
			return g.runClaimed(ctx, attempt.Deadline, holder, record, decide)
		}

		// The key may have a record although it is claimed: the holder may itself
		// be a retry, or a request that reuses the key. So the record comes first.
		if answer, err := g.replayBy(ctx, attempt.Deadline, record); !errors.Is(err, ErrNotFound) {
			return answer, err
		}
		if !holder.isReleased() && holder.operation.Fingerprint != record.Fingerprint {
			return Answer{}, &ReusedError{holder.operation}
		}

		waitingSince := time.Now()
		released := g.await(ctx, holder, waitUntil)
		attempt.Deadline = attempt.Deadline.Add(time.Since(waitingSince))
		if !released {
			answer, err := g.replayBy(ctx, attempt.Deadline, record)
			return answer, unlessRecorded(ErrInProgress, err)
		}
		if holder.record != nil {
			return answerFrom(*holder.record, record)
		}
		// The holder failed, so this attempt tries to claim the key for itself.
	}
}

func (g *Guard[C]) runClaimed(ctx context.Context, deadline time.Time, own *claim, record Record, decide Decider[C]) (Answer, error) {
	defer g.claims.release(record.Key)
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	answer, err := g.execute(ctx, record, decide)
	if err == nil {
		own.record = &answer.Record
	}
	return answer, err
}

// execute looks the key up, decides and commits. If another request commits
// first, it starts again, and then finds that request's record or revision.
func (g *Guard[C]) execute(ctx context.Context, record Record, decide Decider[C]) (Answer, error) {
	for range maxRounds {
		if answer, err := g.replay(ctx, record); !errors.Is(err, ErrNotFound) {
			return answer, err
		}

		response, change, refusal := decide(ctx)
		if errors.Is(refusal, ErrUnavailable) {
			return Answer{}, refusal
		}
		if refusal != nil {
			// Another replica may have committed this very request since the
			// look-up, and a retry must never conflict with its own success.
			answer, err := g.replay(ctx, record)
			return answer, unlessRecorded(refusal, err)
		}

		record.Response = response
		won, err := g.config.Store.Commit(ctx, record, change)
		if err != nil {
			return Answer{}, Unavailable(err)
		}
		if won {
			return Answer{Record: record}, nil
		}
	}
	return Answer{}, errContended
}

// replay answers an attempt from its key's record. If there is none, the error is ErrNotFound.
func (g *Guard[C]) replay(ctx context.Context, attempt Record) (Answer, error) {
	stored, err := g.lookUp(ctx, attempt.Key)
	if err != nil {
		return Answer{}, err
	}
	return answerFrom(stored, attempt)
}

func (g *Guard[C]) replayBy(ctx context.Context, deadline time.Time, attempt Record) (Answer, error) {
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	return g.replay(ctx, attempt)
}

func (g *Guard[C]) lookUp(ctx context.Context, key Key) (Record, error) {
	record, live, err := g.config.Store.Lookup(ctx, key)
	if err != nil {
		return Record{}, Unavailable(err)
	}
	if !live {
		return Record{}, ErrNotFound
	}
	return record, nil
}

func answerFrom(stored, attempt Record) (Answer, error) {
	switch {
	case stored.State == Voided:
		return Answer{}, ErrVoided
	case stored.Fingerprint != attempt.Fingerprint:
		return Answer{}, &ReusedError{stored.Operation}
	default:
		return Answer{Record: stored, Replayed: true}, nil
	}
}

// unlessRecorded returns the refusal if a replay found no record, and otherwise the replay's error.
func unlessRecorded(refusal, replayErr error) error {
	if errors.Is(replayErr, ErrNotFound) {
		return refusal
	}
	return replayErr
}

// await reports whether the claim was released in time.
func (g *Guard[C]) await(ctx context.Context, holder *claim, until time.Time) bool {
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) <= int64(g.config.MaxWaiting) {
		ctx, cancel := context.WithDeadline(ctx, until)
		defer cancel()
		select {
		case <-holder.released:
		case <-ctx.Done():
		}
	}
	return holder.isReleased()
}

// newRecord dates a record from the attempt's arrival. Stores refuse a record
// that has already expired. So an attempt that stalls for longer than the
// retention cannot commit after a void, or a duplicate's record, is forgotten.
func (g *Guard[C]) newRecord(key Key, state State, operation Operation) Record {
	now := g.config.Now().Truncate(time.Microsecond) // As fine as stores keep it.
	return Record{Key: key, State: state, Operation: operation, CreatedAt: now, ExpiresAt: now.Add(g.config.Retention)}
}
