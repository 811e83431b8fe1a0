package api

import (
	"context"
	"net/http"
	"time"

	"onceward/internal/metrics"
)

// answerTimeout is how long a caller has to read an answer.
const answerTimeout = 30 * time.Second

// A call is what the server learns of one request on its way through.
type call struct {
	http.ResponseWriter
	correlationID string
	owner         string
	key           string
	outcome       metrics.Outcome
	status        int
	failure       error // The cause of a 5xx, which is logged but not sent.
	bodyRead      bool
	rest          time.Duration // How long the connection is left unread after the answer.
	held          int           // Bytes, as counted by draw.
}

type callKey struct{}

func callOf(r *http.Request) *call { return r.Context().Value(callKey{}).(*call) }

func (c *call) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (c *call) WriteHeader(status int) {
	c.status = status
	_ = http.NewResponseController(c.ResponseWriter).SetWriteDeadline(time.Now().Add(answerTimeout))
	c.ResponseWriter.WriteHeader(status)
}

func (c *call) Write(body []byte) (int, error) {
	if c.status == 0 {
		c.WriteHeader(http.StatusOK)
	}
	return c.ResponseWriter.Write(body)
}

// startCall is outermost, so that what the connection needs after the answer
// counts in neither the log's time nor the metrics'.
func startCall(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call{ResponseWriter: w}
		next.ServeHTTP(c, r.WithContext(context.WithValue(r.Context(), callKey{}, c)))
		c.linger(r)
	})
}
