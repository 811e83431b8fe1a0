package api

import (
	"io"
	"net/http"
	"time"
)

const (
	// net/http reads this much of an unwanted body by itself, to keep the connection.
	discardedByServer = 256 << 10

	lingerBytes = 16 * maxBody
	lingerTime  = 2 * time.Second
)

// closeIfBodyRemains marks an answer after which the connection cannot be used again.
func closeIfBodyRemains(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 && !callOf(r).bodyRead && (r.Close || r.ContentLength < 0 || r.ContentLength >= discardedByServer) {
		w.Header().Set("Connection", "close")
		_ = http.NewResponseController(w).EnableFullDuplex()
	}
}

// linger sends such an answer at once, and then discards the body for a little
// while. Closing on unread bytes resets the connection, and a caller that never
// sees its refusal takes it for a lost answer and retries for ever.
func linger(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		if w.Header()["Connection"] == nil {
			return
		}
		connection := http.NewResponseController(w)
		if connection.Flush() == nil && connection.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
			_, _ = io.CopyN(io.Discard, r.Body, lingerBytes)
		}
	})
}
