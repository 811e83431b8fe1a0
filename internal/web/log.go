package web

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httplog/v2"
)

// An Entry is what handlers add to a request's log line. It decides nothing.
type Entry struct {
	Owner, Actor string
	Key, Outcome string
	// Tool is the one that an agent called, and ToolError the code with which that was refused.
	Tool, ToolError string
	Failure         error // The cause of a 5xx, which is logged but not sent.
}

// Log returns the request's entry.
func Log(r *http.Request) *Entry { return &exchangeOf(r.Context()).entry }

// An Observation is a finished request. Its Method and Route hold no text that
// a caller made up, so they are safe as labels of a metric.
type Observation struct {
	Method, Route   string
	Status          int
	Took            time.Duration
	Outcome         string
	Tool, ToolError string
}

// Observe has httplog write each request's line, and reports the request to count. Above
// the info level, and for quietPaths, only failures are logged. A body or a query never is.
func Observe(logger *slog.Logger, quietPaths []string, count func(Observation)) Middleware {
	o := &observer{
		// Concise keeps out the bodies of errors, which hold orders.
		logRequests: httplog.Handler(&httplog.Logger{Logger: slog.New(&line{out: logger.Handler()}), Options: httplog.Options{Concise: true}}),
		count:       count,
	}
	logsAll := logger.Enabled(context.Background(), slog.LevelInfo)
	return func(next http.Handler) http.Handler {
		logged, quiet := o.loggingAll(next), o.loggingFailures(next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// httplog logs RequestURI, whose query may hold a token or a customer's name. The request is ManageConnection's copy.
			r.RequestURI = r.URL.EscapedPath()
			if logsAll && !slices.Contains(quietPaths, r.URL.Path) {
				logged.ServeHTTP(w, r)
			} else {
				quiet.ServeHTTP(w, r)
			}
		})
	}
}

type observer struct {
	logRequests Middleware
	count       func(Observation)
	causes      recentCauses
}

func (o *observer) loggingAll(next http.Handler) http.Handler {
	return o.logRequests(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		defer func() { lineOf(r).complete(r, o.finish(r, start)) }() // Deferred, so that an aborted answer is logged too.
		next.ServeHTTP(w, r)
	}))
}

// loggingFailures calls httplog only once a request has failed, since it builds a line whether or not one is wanted.
func (o *observer) loggingFailures(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		defer func() {
			if o.finish(r, start) {
				o.logFailure(w, r, time.Since(start))
			}
		}()
		next.ServeHTTP(w, r)
	})
}

func (o *observer) logFailure(w http.ResponseWriter, r *http.Request, took time.Duration) {
	o.logRequests(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		own, answered := lineOf(r), exchangeOf(r.Context())
		own.complete(r, true)
		middleware.GetLogEntry(r).Write(answered.status, answered.written, nil, took, nil)
		own.wanted = false // httplog would now add a line for this handler, which has answered nothing.
	})).ServeHTTP(w, r)
}

// finish counts a request, and reports whether it had a failure that belongs in the log.
func (o *observer) finish(r *http.Request, start time.Time) bool {
	entry, status := Log(r), exchangeOf(r.Context()).status
	seen := Observation{r.Method, chi.RouteContext(r.Context()).RoutePattern(), status, time.Since(start), entry.Outcome, entry.Tool, entry.ToolError}
	if seen.Route == "" {
		seen.Method, seen.Route = "any", "unrouted"
	}
	o.count(seen)
	return entry.Failure != nil && (status != http.StatusServiceUnavailable || o.causes.isNew(entry.Failure.Error()))
}

// A line is the [slog.Handler] of one request. It collects attributes without
// formatting them, so that they are formatted once, however often httplog adds some.
type line struct {
	out            slog.Handler
	attrs          []slog.Attr
	wanted, failed bool
}

func lineOf(r *http.Request) *line { return httplog.LogEntry(r.Context()).Handler().(*line) }

// complete adds what the handlers noted, and lets the line be written.
func (l *line) complete(r *http.Request, failed bool) {
	l.wanted, l.failed = true, failed
	entry := Log(r)
	add := func(name, value string) {
		if value != "" {
			l.attrs = append(l.attrs, slog.String(name, value))
		}
	}
	add("correlationId", CorrelationID(r))
	add("traceId", traceID(r.Header))
	add("owner", entry.Owner)
	add("actor", entry.Actor)
	add("tool", entry.Tool)
	add("toolError", entry.ToolError)
	add("idempotencyKey", entry.Key)
	add("outcome", entry.Outcome)
	if l.failed {
		add("error", entry.Failure.Error())
	}
}

func (l *line) Enabled(context.Context, slog.Level) bool { return l.wanted }

func (l *line) WithAttrs(attrs []slog.Attr) slog.Handler {
	const room = 8 // For what complete appends.
	all := append(append(make([]slog.Attr, 0, max(room, len(l.attrs)+len(attrs))), l.attrs...), attrs...)
	return &line{l.out, all, l.wanted, l.failed}
}

func (l *line) WithGroup(name string) slog.Handler { return l.out.WithAttrs(l.attrs).WithGroup(name) }

func (l *line) Handle(ctx context.Context, record slog.Record) error {
	if l.failed {
		record.Level = slog.LevelError // Also for an export that was cut off after its 200.
	}
	record.AddAttrs(l.attrs...)
	return l.out.Handle(ctx, record)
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
