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
// The second round nearly always finds the winner's record or revision. An attempt
// with a Queue has no revision to be refused for, so it goes on until its deadline.
const maxRounds = 5

// Config is a Guard's settings.
type Config[C Change] struct {
	Store Store[C]
	// Retention is how long a key is honoured after the attempt that recorded it arrived. Zero means for good.
	Retention time.Duration
	// DuplicateWait is how long a duplicate waits for its original. Zero answers at once.
	DuplicateWait time.Duration
	// MaxWaiting is how many duplicates may wait together. The rest are answered at once.
	MaxWaiting int
	// Now is the clock that dates records.
	Now    func() time.Time
	Budget Budget
}

// A Budget is the time and the memory that an attempt may use. Each function gets the attempt's context.
type Budget struct {
	// WorkContext returns a context that ends at the attempt's deadline, but not when its caller hangs up.
	WorkContext func(context.Context) (context.Context, context.CancelFunc)
	// Postpone moves the deadline, by the time that a duplicate waited for its original.
	Postpone func(context.Context, time.Duration)
	// MarkMemory returns a function that releases the memory which is reserved from now on.
	MarkMemory func(context.Context) (release func())
}

// A Guard carries out at most one request for each key.
type Guard[C Change] struct {
	config  Config[C]
	claims  claims
	queues  queues
	waiting atomic.Int64
}

// New returns a Guard that holds no claims.
func New[C Change](config Config[C]) *Guard[C] {
	return &Guard[C]{config: config, claims: claims{held: map[Key]*claim{}}, queues: queues{byName: map[Key]*queue{}}}
}

// Claims counts the keys that this process is working on.
func (g *Guard[C]) Claims() int { return g.claims.count() }

// An Attempt is one sending of a request.
type Attempt struct {
	Key Key
	Operation
	// Queue is empty, or names what the attempt changes. One owner's attempts with the same Queue decide in turn.
	Queue string
}

// A Decider returns a success and the change that it stands for, or else an
// error. It may run more than once for an attempt, so it must have no other effect.
type Decider[C Change] func(context.Context) (Response, C, error)

// A Result is a durable success for one attempt.
type Result struct {
	Record   Record
	Replayed bool
}

// Run carries out an attempt, or replays the answer that its key already has.
// Cancelling ctx ends a wait for the original, but never a commit.
func (g *Guard[C]) Run(ctx context.Context, attempt Attempt, decide Decider[C]) (Result, error) {
	record := g.newRecord(attempt.Key, Completed, attempt.Operation)
	var err error
	if record.Key, err = g.resolve(ctx, attempt.Key); err != nil {
		return Result{}, err
	}
	waitUntil := time.Now().Add(g.config.DuplicateWait)
	for {
		holder, claimed := g.claims.take(record.Key, record.Operation)
		if claimed {
			return g.runClaimed(ctx, holder, record, attempt.Queue, decide)
		}

		// The key may have a record although it is claimed: the holder may itself
		// be a retry, or a request that reuses the key. So the record comes first.
		if result, err := g.replayUnclaimed(ctx, record); !errors.Is(err, ErrNotFound) {
			return result, err
		}
		if !holder.isReleased() && holder.operation.Fingerprint != record.Fingerprint {
			return Result{}, &ReusedError{holder.operation}
		}

		waitingSince := time.Now()
		released := g.await(ctx, holder, waitUntil)
		g.config.Budget.Postpone(ctx, time.Since(waitingSince))
		if !released {
			result, err := g.replayUnclaimed(ctx, record)
			return result, unlessRecorded(ErrInProgress, err)
		}
		if holder.record != nil {
			return resultFrom(*holder.record, record)
		}
		// The holder failed, so this attempt tries to claim the key for itself.
	}
}

func (g *Guard[C]) runClaimed(ctx context.Context, own *claim, record Record, queue string, decide Decider[C]) (Result, error) {
	defer g.claims.release(record.Key)
	ctx, cancel := g.config.Budget.WorkContext(ctx)
	defer cancel()
	result, err := g.execute(ctx, record, queue, decide)
	if err == nil {
		own.record = &result.Record
	}
	return result, err
}

// execute looks the key up, decides and commits. If another request commits
// first, it starts again, and then finds that request's record or revision.
func (g *Guard[C]) execute(ctx context.Context, record Record, queue string, decide Decider[C]) (Result, error) {
	if result, err := g.replay(ctx, record); !errors.Is(err, ErrNotFound) {
		return result, err
	}
	if queue != "" {
		release, err := g.queues.await(ctx, Key{record.Key.Owner, queue})
		if err != nil {
			return Result{}, errContended
		}
		defer release()
	}

	freeRound := g.config.Budget.MarkMemory(ctx)
	for round := 0; round < maxRounds || queue != "" && ctx.Err() == nil; round++ {
		freeRound() // The round before has lost, so its memory is no longer held.
		response, change, refusal := decide(ctx)
		if errors.Is(refusal, ErrUnavailable) {
			return Result{}, refusal
		}
		if refusal != nil {
			// Another replica may have committed this very request since the
			// look-up, and a retry must never conflict with its own success.
			result, err := g.replay(ctx, record)
			return result, unlessRecorded(refusal, err)
		}

		record.Response = response
		won, err := g.config.Store.Commit(ctx, record, change)
		if err != nil {
			return Result{}, Unavailable(err)
		}
		if won {
			return Result{Record: record}, nil
		}
		if result, err := g.replay(ctx, record); !errors.Is(err, ErrNotFound) {
			return result, err
		}
	}
	return Result{}, errContended
}

// resolve returns the key "k" for "k,k", unless an earlier release stored a record
// under the whole of it. A void is stored by a digest alone, so no upgrade can rename it.
func (g *Guard[C]) resolve(ctx context.Context, sent Key) (Key, error) {
	once := Key{sent.Owner, withoutRepeats(sent.Name)}
	if once == sent {
		return sent, nil
	}
	ctx, cancel := g.config.Budget.WorkContext(ctx)
	defer cancel()
	if _, err := g.lookUp(ctx, sent); !errors.Is(err, ErrNotFound) {
		return sent, err
	}
	return once, nil
}

// replay answers an attempt from its key's record. If there is none, the error is ErrNotFound.
func (g *Guard[C]) replay(ctx context.Context, attempt Record) (Result, error) {
	stored, err := g.lookUp(ctx, attempt.Key)
	if err != nil {
		return Result{}, err
	}
	return resultFrom(stored, attempt)
}

func (g *Guard[C]) replayUnclaimed(ctx context.Context, attempt Record) (Result, error) {
	ctx, cancel := g.config.Budget.WorkContext(ctx)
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

func resultFrom(stored, attempt Record) (Result, error) {
	switch {
	case stored.State == Voided:
		return Result{}, ErrVoided
	case stored.Fingerprint != attempt.Fingerprint:
		return Result{}, &ReusedError{stored.Operation}
	default:
		return Result{Record: stored, Replayed: true}, nil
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
	record := Record{Key: key, State: state, Operation: operation, CreatedAt: now, ExpiresAt: Never}
	if g.config.Retention > 0 {
		record.ExpiresAt = now.Add(g.config.Retention)
	}
	return record
}
