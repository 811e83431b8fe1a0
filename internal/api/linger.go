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

// linger sends the answer at once, and then keeps the connection for a while if
// there is cause: to pace it, or to discard the body. Closing on unread bytes
// resets a connection, and a caller that never sees its refusal retries for ever.
func (c *call) linger(r *http.Request) {
	closing := c.Header()["Connection"] != nil
	if !closing && c.rest == 0 {
		return
	}
	connection := http.NewResponseController(c)
	if connection.Flush() != nil {
		return
	}
	if !closing {
		time.Sleep(c.rest)
	} else if connection.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.CopyN(io.Discard, r.Body, lingerBytes)
	}
}
