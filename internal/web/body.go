package web

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"onceward/internal/fault"
	"onceward/internal/jsondoc"
)

const (
	// MaxBody is the size of the largest body, in bytes.
	MaxBody = 2 << 20
	// BodyTimeout is how long a caller has to send a body.
	BodyTimeout = 30 * time.Second

	largeBody = 64 << 10
)

// ReadObject reads a request's body, which must be a JSON object, and reserves the memory for it.
func ReadObject(w http.ResponseWriter, r *http.Request) (jsondoc.Value, error) {
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	if !strings.EqualFold(strings.TrimSpace(mediaType), "application/json") {
		return jsondoc.Value{}, ErrMediaType
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return jsondoc.Value{}, Explain(ErrMediaType, "Send the body as it is, with no Content-Encoding.")
	}
	if r.ContentLength > MaxBody {
		return jsondoc.Value{}, ErrTooLarge
	}

	buffer := bodyBuffers.Get().(*bytes.Buffer)
	defer recycle(buffer) // Parse keeps a copy.
	if err := receive(w, r, buffer); err != nil {
		return jsondoc.Value{}, err
	}
	RestartDeadline(r.Context())
	if buffer.Len() > largeBody {
		if err := ticketOf(r.Context()).takeTurn(r.Context()); err != nil {
			return jsondoc.Value{}, err
		}
	}
	if err := Reserve(r.Context(), jsondoc.Footprint(buffer.Bytes())); err != nil {
		return jsondoc.Value{}, err
	}
	value, err := jsondoc.Parse(buffer.Bytes())
	if err != nil {
		return jsondoc.Value{}, Explain(ErrMalformed, err.Error())
	}
	if value.Kind() != jsondoc.Object {
		return jsondoc.Value{}, fault.New("", "The body must be a JSON object.")
	}
	return value, nil
}

// receive reserves memory as bytes arrive, so a caller that only announces a
// large body holds none.
func receive(w http.ResponseWriter, r *http.Request, body *bytes.Buffer) error {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(BodyTimeout))
	_, err := body.ReadFrom(reservingReader{http.MaxBytesReader(nil, r.Body, MaxBody), ticketOf(r.Context())})
	if err == nil || errors.Is(err, ErrOverloaded) {
		return err
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return ErrTooLarge
	}
	return ErrIncomplete
}

var bodyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// recycle drops a large buffer, which the next request would hold without having reserved it.
func recycle(buffer *bytes.Buffer) {
	if buffer.Cap() <= allowance {
		buffer.Reset()
		bodyBuffers.Put(buffer)
	}
}

type reservingReader struct {
	body   io.Reader
	ticket *ticket
}

func (r reservingReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	if overload := r.ticket.reserve(n); overload != nil {
		return n, overload
	}
	return n, err
}
