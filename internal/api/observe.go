package api

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/httplog/v2"
)

// observe ends a call in the metrics and the log.
func (s *server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c, start := callOf(r), time.Now()
		next.ServeHTTP(w, r)

		// What a caller makes up must not become a label.
		method, route := r.Method, chi.RouteContext(r.Context()).RoutePattern()
		if route == "" {
			method, route = "any", "unrouted"
		}
		s.Metrics.Request(method, route, c.status, time.Since(start))
		if c.outcome != "" {
			s.Metrics.Attempt(c.outcome)
		}
		s.log(r, c)
	})
}

func (s *server) logsEveryRequest() bool {
	return s.Logger.Enabled(context.Background(), slog.LevelInfo)
}

// accessLog is left out above the info level, where httplog would build each
// line only to drop it. Concise keeps out error bodies, which hold orders.
func (s *server) accessLog(next http.Handler) http.Handler {
	if !s.logsEveryRequest() {
		return next
	}
	return httplog.Handler(&httplog.Logger{Logger: s.Logger, Options: httplog.Options{Concise: true}}, probes)(next)
}

// log adds to httplog's line. Where there is none, it logs only failures.
func (s *server) log(r *http.Request, c *call) {
	switch {
	case s.logsEveryRequest() && !isProbe(r):
		httplog.LogEntrySetField(r.Context(), "", slog.GroupValue(c.fields()...))
	case c.failure != nil && (!errors.Is(c.failure, errOverloaded) || s.overloadLogIsDue()):
		request := []slog.Attr{slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Int("status", c.status)}
		s.Logger.LogAttrs(r.Context(), slog.LevelError, "request failed", append(request, c.fields()...)...)
	}
}

// overloadLogIsDue allows a line a second, so that logging does not add to the load.
func (s *server) overloadLogIsDue() bool {
	now := time.Now().Unix()
	return s.lastOverloadLog.Swap(now) != now
}

func (c *call) fields() []slog.Attr {
	fields := []slog.Attr{slog.String("correlationId", c.correlationID)}
	add := func(name, value string) {
		if value != "" {
			fields = append(fields, slog.String(name, value))
		}
	}
	add("owner", c.owner)
	add("idempotencyKey", c.key)
	add("outcome", string(c.outcome))
	if c.failure != nil {
		add("error", c.failure.Error())
	}
	return fields
}
