// Package web is the plumbing that an HTTP API needs: limits, body reading,
// correlation, logging and recovery. It knows nothing of orders or keys.
package web

import (
	"errors"
	"net/http"
	"strconv"
)

// A Middleware wraps a handler.
type Middleware = func(http.Handler) http.Handler

// An ErrorWriter answers a request with an error. The API supplies it, since
// only the API knows how its errors look.
type ErrorWriter func(http.ResponseWriter, *http.Request, error)

// The errors of this package.
var (
	ErrOverloaded = errors.New("overloaded")
	ErrMediaType  = errors.New("unsupported media type")
	ErrTooLarge   = errors.New("body too large")
	ErrIncomplete = errors.New("incomplete body")
	ErrMalformed  = errors.New("malformed JSON")
)

// An ExplainedError is an error with a sentence for the caller.
type ExplainedError struct {
	error
	Detail string
}

func (e *ExplainedError) Unwrap() error { return e.error }

// Explain adds to err a sentence that tells the caller what to do.
func Explain(err error, detail string) error { return &ExplainedError{err, detail} }

// Send answers with a whole body.
func Send(w http.ResponseWriter, r *http.Request, status int, contentType string, body []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	SendHeader(w, r, status, contentType)
	_, _ = w.Write(body) // Nothing can be done for a caller that has gone.
}

var noStore, noSniff = []string{"no-store"}, []string{"nosniff"}

// SendHeader begins an answer. Every answer of the API passes through here.
func SendHeader(w http.ResponseWriter, r *http.Request, status int, contentType string) {
	ticketOf(r.Context()).endTurn() // Otherwise a caller that reads slowly would hold up its owner's other large bodies.
	header := w.Header()
	header["Content-Type"], header["Cache-Control"], header["X-Content-Type-Options"] = []string{contentType}, noStore, noSniff
	w.WriteHeader(status)
}
