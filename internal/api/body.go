package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"onceward/internal/jsondoc"
)

const maxBody = 2 << 20

// BodyTimeout is how long a caller has to send a body.
const BodyTimeout = 30 * time.Second

func (s *server) readBody(r *http.Request) (jsondoc.Value, error) {
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	if !strings.EqualFold(strings.TrimSpace(mediaType), "application/json") {
		return jsondoc.Value{}, errMediaType
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return jsondoc.Value{}, because(errMediaType, "Send the body as it is, with no Content-Encoding.")
	}
	if r.ContentLength > maxBody {
		return jsondoc.Value{}, errTooLarge
	}
	buffer := bodyBuffers.Get().(*bytes.Buffer)
	defer recycle(buffer) // Parse keeps a copy.
	err := s.receive(r, buffer)
	if err == nil {
		err = s.draw(r, jsondoc.Footprint(buffer.Bytes()))
	}
	if err != nil {
		return jsondoc.Value{}, err
	}
	value, err := jsondoc.Parse(buffer.Bytes())
	if err != nil {
		return jsondoc.Value{}, because(errMalformed, err.Error())
	}
	return value, nil
}

// receive draws on the budget as bytes arrive, so a caller that only promises
// a large body holds none of it.
func (s *server) receive(r *http.Request, body *bytes.Buffer) error {
	_ = http.NewResponseController(callOf(r)).SetReadDeadline(time.Now().Add(BodyTimeout))
	_, err := body.ReadFrom(drawingReader{http.MaxBytesReader(nil, r.Body, maxBody), s, r})
	callOf(r).bodyRead = err == nil
	if err == nil || errors.Is(err, errOverloaded) {
		return err
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	}
	return because(errMalformed, "The body was cut short, or took more than 30 seconds to arrive. Send it again, whole.")
}

var bodyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// recycle drops a large buffer, which the next request would hold without drawing for it.
func recycle(buffer *bytes.Buffer) {
	if buffer.Cap() <= allowance {
		buffer.Reset()
		bodyBuffers.Put(buffer)
	}
}

type drawingReader struct {
	body    io.Reader
	server  *server
	request *http.Request
}

func (d drawingReader) Read(p []byte) (int, error) {
	n, err := d.body.Read(p)
	if overload := d.server.draw(d.request, n); overload != nil {
		return n, overload
	}
	return n, err
}
