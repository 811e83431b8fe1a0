package idempotency

import (
	"context"
	"time"
)

// An Operation is what a key was used for, and by which attempt.
type Operation struct {
	Fingerprint   Fingerprint
	Method, Path  string
	CorrelationID string // Recorded for tracing. It decides nothing.
}

// A Response is a success, as it is sent and as it is replayed.
type Response struct {
	Status   int
	Location string
	Body     []byte // JSON.
}

// A State says what became of a key.
type State string

// The states of a record.
const (
	Completed State = "completed"
	Voided    State = "voided" // The key was given up before it took effect.
)

// Never is when a permanent record expires.
var Never = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// A Record is what became of a key. A void has no Response, and of the
// Operation it has only the CorrelationID.
type Record struct {
	Key   Key
	State State
	Operation
	Response  Response
	CreatedAt time.Time
	ExpiresAt time.Time
}

// A Change is an effect that has been staged but not stored.
type Change interface {
	// Body is that of the success that the change stands for. A store keeps
	// only the change, and makes the body of a replay from it.
	Body() []byte
}

// A Store keeps records, each with its change.
type Store[C Change] interface {
	// Lookup returns the key's record if it has not expired. It sees every commit
	// that finished before it was called. A record that it returns is as durable
	// as a commit that won.
	Lookup(context.Context, Key) (record Record, live bool, err error)
	// Commit durably stores the record and the change, or neither. It loses if
	// the key has a live record or the change no longer applies. After an error
	// the outcome is unknown.
	Commit(context.Context, Record, C) (won bool, err error)
}
