package web

import (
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
	logsAll, causes := logger.Enabled(context.Background(), slog.LevelInfo), new(recentCauses)
	// Concise keeps out the bodies of errors, which hold orders.
	logRequests := httplog.Handler(&httplog.Logger{Logger: slog.New(&line{out: logger.Handler()}), Options: httplog.Options{Concise: true}})

	finish := func(r *http.Request, start time.Time) {
		entry, status := Log(r), exchangeOf(r.Context()).status
		seen := Observation{r.Method, chi.RouteContext(r.Context()).RoutePattern(), status, time.Since(start), entry.Outcome, entry.Tool, entry.ToolError}
		if seen.Route == "" {
			seen.Method, seen.Route = "any", "unrouted"
		}
		count(seen)

		own := httplog.LogEntry(r.Context()).Handler().(*line)
		own.failed = entry.Failure != nil && (status != http.StatusServiceUnavailable || causes.isNew(entry.Failure.Error()))
		if own.wanted = own.failed || logsAll && !slices.Contains(quietPaths, r.URL.Path); own.wanted {
			own.addEntry(r, entry)
		}
	}
	return func(next http.Handler) http.Handler {
		logged := logRequests(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer finish(r, time.Now()) // Deferred, so that an aborted answer is logged too.
			next.ServeHTTP(w, r)
		}))
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// httplog logs RequestURI, whose query may hold a token or a customer's name. The request is ManageConnection's copy.
			r.RequestURI = r.URL.EscapedPath()
			logged.ServeHTTP(w, r)
		})
	}
}

// A line is the [slog.Handler] of one request. It collects attributes without
// formatting them, so that a line which turns out to be unwanted costs little.
type line struct {
	out            slog.Handler
	attrs          []slog.Attr
	wanted, failed bool
}

func (l *line) addEntry(r *http.Request, entry *Entry) {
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
	const room = 8 // For what addEntry appends.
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
