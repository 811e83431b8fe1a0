package api

import (
	"fmt"
	"net/http"
	"runtime/debug"
)

// recoverPanics answers a bug with a problem. Handlers only stage their change,
// so a panic in one has changed nothing.
func recoverPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			err := fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			if c := callOf(r); c.status != 0 {
				c.failure = err // The answer has begun, so only the log can tell.
			} else {
				fail(w, r, err)
			}
		}()
		next.ServeHTTP(w, r)
	})
}
