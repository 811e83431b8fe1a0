package web

import (
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
)

// Recover answers a panic with an error. If the answer has begun, it cuts the
// connection instead, so that a part of an answer never looks whole.
func Recover(fail ErrorWriter) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer func() {
				cause := recover()
				if cause == nil {
					return
				}
				if err, _ := cause.(error); errors.Is(err, http.ErrAbortHandler) {
					panic(cause)
				}
				err := fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
				if exchangeOf(r.Context()).status != 0 {
					Abort(r, err)
				}
				fail(w, r, err)
			}()
			next.ServeHTTP(w, r)
		})
	}
}

// Abort logs err and cuts the connection. It does not return.
func Abort(r *http.Request, err error) {
	Log(r).Failure = err
	panic(http.ErrAbortHandler)
}
