package idempotency

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// An Operation is what a key was used for, and by which attempt.
type Operation struct {
	Fingerprint   Fingerprint
	Method, Path  string
	CorrelationID string
}

// A Response is a success, as it is sent and as it is replayed.
type Response struct {
	Status   int
	Location string
	Body     []byte // JSON.
}

// A Record is what became of a key: a success, or a void.
type Record struct {
	Key Key
	Operation
	Response  Response // Zero in a void.
	CreatedAt time.Time
	ExpiresAt time.Time
}

// Voided reports whether the key was given up before it took effect.
func (r Record) Voided() bool { return r.Response.Status == 0 }

// A Store keeps records, each with the change of type C that it stands for.
// It bounds its own calls in time.
type Store[C any] interface {
	// Lookup returns the key's record if it has not expired. It sees every
	// commit that finished before it was called.
	Lookup(context.Context, Key) (record Record, live bool, err error)
	// Commit durably stores the record and the change, or neither. It loses if
	// the key has a live record or the change no longer applies. After an error
	// the outcome is unknown.
	Commit(context.Context, Record, C) (won bool, err error)
}

// An Answer is a durable success for one attempt.
type Answer struct {
	Record   Record
	Replayed bool
}

// Write sends the recorded bytes, so a replay cannot differ from the original.
func (a Answer) Write(w http.ResponseWriter) {
	response, header := a.Record.Response, w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(response.Body)))
	header.Set("Idempotency-Expires", a.Record.ExpiresAt.UTC().Format(http.TimeFormat))
	if response.Location != "" {
		header.Set("Location", response.Location)
	}
	if a.Replayed {
		header.Set("Idempotent-Replayed", "true")
		header.Set("X-Original-Correlation-ID", a.Record.CorrelationID)
	}
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body) // A caller that has gone will retry.
}
