package api

import (
	"net/http"
	"strconv"
)

// answer adapts a handler that needs no key, and returns JSON or an error.
func (s *server) answer(handle func(*http.Request) ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := handle(r)
		if err == nil {
			err = s.draw(r, len(body))
		}
		if err != nil {
			fail(w, r, err)
			return
		}
		send(w, r, http.StatusOK, "application/json", body)
	}
}

func send(w http.ResponseWriter, r *http.Request, status int, contentType string, body []byte) {
	closeIfBodyRemains(w, r)
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // Nothing can be done for a caller that has gone.
}
