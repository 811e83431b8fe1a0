package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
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
	body, err := s.receive(r)
	if err == nil {
		err = s.draw(r, jsondoc.Footprint(body))
	}
	if err != nil {
		return jsondoc.Value{}, err
	}
	value, err := jsondoc.Parse(body)
	if err != nil {
		return jsondoc.Value{}, because(errMalformed, err.Error())
	}
	return value, nil
}

// receive draws on the budget as bytes arrive, so a caller that only promises
// a large body holds none of it.
func (s *server) receive(r *http.Request) ([]byte, error) {
	_ = http.NewResponseController(callOf(r)).SetReadDeadline(time.Now().Add(BodyTimeout))
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), allowance)+bytes.MinRead))
	_, err := body.ReadFrom(drawingReader{http.MaxBytesReader(nil, r.Body, maxBody), s, r})
	callOf(r).bodyRead = err == nil

	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		return nil, errTooLarge
	case err != nil && !errors.Is(err, errOverloaded):
		return nil, because(errMalformed, "The body was cut short, or took more than 30 seconds to arrive. Send it again, whole.")
	default:
		return body.Bytes(), err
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
