package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	// answerTimeout is how long a caller has to read each part of an answer.
	answerTimeout = 30 * time.Second

	// net/http reads this much of an unwanted body by itself, to keep the connection.
	discardedByServer = 256 << 10

	lingerBytes = 16 * MaxBody
	lingerTime  = 2 * time.Second
)

// An exchange is one request and its answer. As a ResponseWriter it looks after
// the caller's connection.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	body    watchedBody
	status  int           // Zero until the answer has begun.
	written int           // How many bytes of the answer's body.
	closing bool          // Whether the connection ends with this answer.
	delay   time.Duration // How long the connection is left unread after the answer.

	// The other middlewares keep their state here, which spares each a copy of the request.
	correlationID string
	entry         Entry
	ticket        *ticket
}

type exchangeKey struct{}

// exchangeOf returns an exchange that leads nowhere if there is no [ManageConnection].
func exchangeOf(ctx context.Context) *exchange {
	if c, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return c
	}
	return &exchange{}
}

// ManageConnection bounds the time that an answer may take, and makes sure that
// a caller who is still sending sees it. It must be the outermost middleware:
// the others rely on it, and its waiting counts in no request's time.
func ManageConnection(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &exchange{ResponseWriter: w, request: r, body: watchedBody{ReadCloser: r.Body}}
		inner := r.WithContext(context.WithValue(r.Context(), exchangeKey{}, c))
		inner.Body = &c.body
		next.ServeHTTP(c, inner)
		c.linger()
	})
}

func (c *exchange) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (c *exchange) WriteHeader(status int) {
	c.status = status
	r := c.request
	if r.ContentLength != 0 && !c.body.finished && (r.Close || r.ContentLength < 0 || r.ContentLength >= discardedByServer) {
		c.closing = true
		c.Header().Set("Connection", "close")
		_ = http.NewResponseController(c.ResponseWriter).EnableFullDuplex()
	}
	c.ResponseWriter.WriteHeader(status)
}

func (c *exchange) Write(part []byte) (int, error) {
	if c.status == 0 {
		c.WriteHeader(http.StatusOK)
	}
	_ = http.NewResponseController(c.ResponseWriter).SetWriteDeadline(time.Now().Add(answerTimeout))
	n, err := c.ResponseWriter.Write(part)
	c.written += n
	return n, err
}

// linger sends the answer at once, and then either delays the next request or
// discards the rest of the body. Closing on unread bytes resets a connection,
// and a caller that never sees its refusal retries for ever.
func (c *exchange) linger() {
	if !c.closing && c.delay == 0 {
		return
	}
	controller := http.NewResponseController(c.ResponseWriter)
	if controller.Flush() != nil {
		return
	}
	if !c.closing {
		time.Sleep(c.delay)
	} else if controller.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.CopyN(io.Discard, c.request.Body, lingerBytes)
	}
}

type watchedBody struct {
	io.ReadCloser
	finished bool
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.finished = b.finished || errors.Is(err, io.EOF)
	return n, err
}
