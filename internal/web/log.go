package web

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/httplog/v2"
)

// An Entry is what handlers add to a request's log line. It decides nothing.
type Entry struct {
	Owner, Actor string
	Key, Outcome string
	Failure      error // The cause of a 5xx, which is logged but not sent.
}

type entryKey struct{}

// Log returns the request's entry. Without [Observe] it goes nowhere.
func Log(r *http.Request) *Entry {
	if entry, ok := r.Context().Value(entryKey{}).(*Entry); ok {
		return entry
	}
	return &Entry{}
}

// An Observation is a finished request. Its Method and Route hold no text that
// a caller made up, so they are safe as labels of a metric.
type Observation struct {
	Method, Route string
	Status        int
	Took          time.Duration
	Outcome       string
}

type observer struct {
	logger     *slog.Logger
	logsAll    bool
	quietPaths []string
	causes     recentCauses
}

// Observe logs each request, and reports it to count. Above the info level, and
// for quietPaths, it logs only failures. It never logs a body or a query.
func Observe(logger *slog.Logger, quietPaths []string, count func(Observation)) Middleware {
	o := &observer{logger: logger, logsAll: logger.Enabled(context.Background(), slog.LevelInfo), quietPaths: quietPaths}
	return func(next http.Handler) http.Handler {
		observed := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			entry, start := &Entry{}, time.Now()
			defer func() { // Deferred, so that an aborted answer is logged too.
				seen := Observation{r.Method, chi.RouteContext(r.Context()).RoutePattern(), connectionOf(r).status, time.Since(start), entry.Outcome}
				if seen.Route == "" {
					seen.Method, seen.Route = "any", "unrouted"
				}
				count(seen)
				o.log(r, entry, seen.Status)
			}()
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), entryKey{}, entry)))
		})
		if !o.logsAll {
			return observed // httplog would build each line only to drop it.
		}
		// Concise keeps out the bodies of errors, which hold orders.
		logged := httplog.Handler(&httplog.Logger{Logger: logger, Options: httplog.Options{Concise: true}}, quietPaths)(observed)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// httplog logs RequestURI, whose query may hold a token or a customer's name.
			withoutQuery := *r
			withoutQuery.RequestURI = r.URL.EscapedPath()
			logged.ServeHTTP(w, &withoutQuery)
		})
	}
}

func (o *observer) log(r *http.Request, entry *Entry, status int) {
	cause := ""
	if entry.Failure != nil && (status != http.StatusServiceUnavailable || o.causes.isNew(entry.Failure.Error())) {
		cause = entry.Failure.Error()
	}
	hasLine := o.logsAll && !slices.Contains(o.quietPaths, r.URL.Path)
	if !hasLine && cause == "" {
		return
	}

	var fields []slog.Attr
	for _, field := range [][2]string{
		{"correlationId", CorrelationID(r)}, {"traceId", traceID(r.Header)}, {"owner", entry.Owner}, {"actor", entry.Actor},
		{"idempotencyKey", entry.Key}, {"outcome", entry.Outcome}, {"error", cause},
	} {
		if field[1] != "" {
			fields = append(fields, slog.String(field[0], field[1]))
		}
	}
	if hasLine {
		httplog.LogEntrySetField(r.Context(), "", slog.GroupValue(fields...))
		return
	}
	request := []slog.Attr{slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Int("status", cmp.Or(status, http.StatusInternalServerError))}
	o.logger.LogAttrs(r.Context(), slog.LevelError, "request failed", append(request, fields...)...)
}

// recentCauses keeps an outage from filling the log, since every request then
// fails for the same few reasons.
type recentCauses struct {
	mu    sync.Mutex
	since time.Time
	seen  []string
}

// isNew reports true for each cause once a minute, and for at most 20 causes.
func (c *recentCauses) isNew(cause string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.since) > time.Minute {
		c.since, c.seen = time.Now(), nil
	}
	if len(c.seen) == 20 || slices.Contains(c.seen, cause) {
		return false
	}
	c.seen = append(c.seen, cause)
	return true
}
