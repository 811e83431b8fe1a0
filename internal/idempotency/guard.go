// Package idempotency makes a request take effect once, however often it is
// sent. It knows nothing of what the effect is.
//
// A [Handler] decides and stages, but writes nothing. The [Guard] claims the
// key, runs the handler, and commits the answer and the staged change together.
// The claim spares duplicates in one process from running; between processes,
// the store's conditional commit decides.
package idempotency

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"onceward/internal/jsondoc"
)

// maxRounds bounds how often an attempt starts again after losing a commit.
// The second round nearly always finds the winner's record or revision.
const maxRounds = 5

// A Request is one attempt, parsed once.
type Request struct {
	Key           Key
	CorrelationID string // Recorded for tracing. It decides nothing.
	Body          jsondoc.Value
}

// A Handler returns a success and the change that it stands for, or an error.
// It may run more than once for an attempt, so it must have no other effect.
type Handler[C any] func(*http.Request, Request) (Response, C, error)

// ServeHTTP lets a router hold h. Only [Guard.Middleware] can run it.
func (h Handler[C]) ServeHTTP(http.ResponseWriter, *http.Request) {
	panic("idempotency: a Handler is mounted without the middleware")
}

// Config is a Guard's settings.
type Config[C any] struct {
	Store Store[C]
	// Retention is how long a key is honoured after the attempt that recorded it arrived.
	Retention time.Duration
	// DuplicateWait is how long a duplicate waits for its original. Zero answers at once.
	DuplicateWait time.Duration
	// MaxWaiting is how many duplicates may wait together. The rest are answered at once.
	MaxWaiting int
	// Respond sends what came of an attempt: an Answer, or an error.
	Respond func(http.ResponseWriter, *http.Request, Answer, error)
}

// A Guard runs handlers at most once for each key.
type Guard[C any] struct {
	config  Config[C]
	claims  claims
	waiting atomic.Int64
}

// New returns a Guard that holds no claims.
func New[C any](config Config[C]) *Guard[C] {
	return &Guard[C]{config: config, claims: claims{held: map[Key]*claim{}}}
}

// Claims counts the keys that this process is working on.
func (g *Guard[C]) Claims() int { return g.claims.count() }

// Middleware guards a [Handler]. It must be mounted innermost.
func (g *Guard[C]) Middleware(parse func(*http.Request) (Request, error)) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		handler, ok := next.(Handler[C])
		if !ok {
			panic(fmt.Sprintf("idempotency: the middleware wraps a %T; mount it innermost, on a %T", next, handler))
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var answer Answer
			request, err := parse(r)
			if err == nil {
				answer, err = g.run(r, request, handler)
			}
			g.config.Respond(w, r, answer, err)
		})
	}
}

func (g *Guard[C]) run(r *http.Request, request Request, handler Handler[C]) (Answer, error) {
	// A caller that hangs up must not cancel a commit half-way.
	ctx := context.WithoutCancel(r.Context())
	fingerprint := FingerprintOf(r.Method, r.URL.Path, request.Body)
	attempt := g.newRecord(request.Key, Operation{fingerprint, r.Method, r.URL.Path, request.CorrelationID})
	waitUntil := time.Now().Add(g.config.DuplicateWait)

	for {
		holder, taken := g.claims.take(attempt.Key, attempt.Operation)
		if taken {
			defer g.claims.release(attempt.Key)
			answer, err := g.execute(ctx, attempt, func() (Response, C, error) { return handler(r, request) })
			if err == nil {
				holder.record = &answer.Record
			}
			return answer, err
		}

		// A stored record wins over a claim: the holder may be only a replay, or a stray.
		if answer, settled, err := g.recall(ctx, attempt); settled {
			return answer, err
		}
		if !holder.isReleased() && holder.operation.Fingerprint != fingerprint {
			return Answer{}, &ReusedError{holder.operation}
		}
		if !g.await(r.Context(), holder, waitUntil) {
			return g.refuse(ctx, attempt, ErrInProgress)
		}
		if holder.record != nil {
			return replay(*holder.record, attempt)
		}
	}
}

// execute is the write path of the attempt that holds the claim.
func (g *Guard[C]) execute(ctx context.Context, attempt Record, decide func() (Response, C, error)) (Answer, error) {
	for range maxRounds {
		if answer, settled, err := g.recall(ctx, attempt); settled {
			return answer, err
		}
		response, change, err := decide()
		if errors.Is(err, ErrUnavailable) {
			return Answer{}, err
		}
		if err != nil {
			return g.refuse(ctx, attempt, err)
		}
		attempt.Response = response
		won, err := g.config.Store.Commit(ctx, attempt, change)
		if err != nil {
			return Answer{}, Unavailable(err)
		}
		if won {
			return Answer{Record: attempt}, nil
		}
	}
	return Answer{}, errContended
}

// refuse looks at the key once more. Another replica may have committed this
// very request meanwhile, and a retry must never conflict with its own success.
func (g *Guard[C]) refuse(ctx context.Context, attempt Record, refusal error) (Answer, error) {
	if answer, settled, err := g.recall(ctx, attempt); settled {
		return answer, err
	}
	return Answer{}, refusal
}

// recall settles an attempt if its key has a live record, or if the store cannot say.
func (g *Guard[C]) recall(ctx context.Context, attempt Record) (answer Answer, settled bool, err error) {
	record, live, err := g.config.Store.Lookup(ctx, attempt.Key)
	if err != nil {
		return Answer{}, true, Unavailable(err)
	}
	if live {
		answer, err = replay(record, attempt)
	}
	return answer, live, err
}

func replay(record, attempt Record) (Answer, error) {
	switch {
	case record.Voided():
		return Answer{}, ErrVoided
	case record.Fingerprint != attempt.Fingerprint:
		return Answer{}, &ReusedError{record.Operation}
	default:
		return Answer{Record: record, Replayed: true}, nil
	}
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
// that has already expired, so an attempt that stalls for longer than the
// retention cannot commit after its twin's record, or a void, is forgotten.
func (g *Guard[C]) newRecord(key Key, operation Operation) Record {
	now := time.Now().Truncate(time.Microsecond) // As fine as stores keep it.
	return Record{Key: key, Operation: operation, CreatedAt: now, ExpiresAt: now.Add(g.config.Retention)}
}
