// Package api serves the routes of openapi.yaml.
package api

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"onceward"
	"onceward/internal/export"
	"onceward/internal/idempotency"
	"onceward/internal/metrics"
	"onceward/internal/steps"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

// DefaultMaxInFlight is how many requests are served at once, unless the operator says.
const DefaultMaxInFlight = 1024

// Config is the API's settings. Only Store is required.
type Config struct {
	Store store.Store
	// KeyRetention is how long a recorded key is honoured. Zero means for good.
	KeyRetention time.Duration
	// DuplicateWait is how long a duplicate waits for its original. Zero answers at once.
	DuplicateWait time.Duration
	// Limits that are zero get their defaults.
	Limits web.Limits
	// Tokens names the owners. If nil, every caller is DefaultOwner.
	Tokens *tokens.File
	// LoopbackOnly refuses requests whose Host is not a loopback name or address.
	LoopbackOnly bool
	// Pages are served to anyone, by route pattern.
	Pages map[string]http.Handler
	// Stopping is closed when the server begins to stop, which ends the waits of the feed's readers.
	Stopping <-chan struct{}
	// Logger may be nil, for no logs.
	Logger *slog.Logger
	// Metrics may be nil, for the API to keep its own.
	Metrics *metrics.Metrics
	// Version is told to agents.
	Version string
	// Now may be nil, for the system's clock.
	Now func() time.Time
}

func (c Config) withDefaults() Config {
	c.Limits = web.Limits{
		InFlight: cmp.Or(c.Limits.InFlight, DefaultMaxInFlight),
		Waiting:  cmp.Or(c.Limits.Waiting, 4096),
		Memory:   cmp.Or(c.Limits.Memory, 128<<20),
		Deadline: cmp.Or(c.Limits.Deadline, web.DefaultDeadline),
	}
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	if c.Metrics == nil {
		c.Metrics = metrics.New()
	}
	if c.Now == nil {
		c.Now = time.Now
	}
	return c
}

type server struct {
	config  Config
	store   servedStore
	guard   *idempotency.Guard[store.Change]
	limiter *web.Limiter
}

// New returns the router.
func New(config Config) *chi.Mux {
	config = config.withDefaults()
	s := &server{config: config, store: servedStore{config.Store, store.NewWatcher(config.Store)}, limiter: web.NewLimiter(config.Limits)}
	s.guard = idempotency.New(idempotency.Config[store.Change]{
		Store:         s.store,
		Retention:     config.KeyRetention,
		DuplicateWait: config.DuplicateWait,
		MaxWaiting:    max(1, config.Limits.InFlight/4), // One stalled key must not take every slot.
		Now:           config.Now,
		Budget:        idempotency.RequestBudget,
	})
	config.Metrics.Watch(s.guard.Claims, s.store.watcher.Readers)
	return s.routes()
}

func (s *server) routes() *chi.Mux {
	r := chi.NewRouter()
	r.Use(web.ManageConnection, web.Correlate, web.Observe(s.config.Logger, probes, s.config.Metrics.Request), web.Recover(s.fail))
	r.Use(s.authenticate, s.admit, middleware.GetHead)
	r.NotFound(s.notRouted(r))
	r.MethodNotAllowed(s.notRouted(r))

	s.routeResources(r)
	r.Post(agentsPath, s.serveAgents())

	r.Get("/healthz", s.serveJSON(alive))
	r.Get("/readyz", s.serveJSON(s.ready))
	r.Method(http.MethodGet, "/metrics", s.config.Metrics.Handler())
	r.Get("/openapi.yaml", func(w http.ResponseWriter, r *http.Request) {
		web.Send(w, r, http.StatusOK, "application/yaml", onceward.OpenAPI)
	})
	for pattern, page := range s.config.Pages {
		r.Method(http.MethodGet, pattern, page)
	}
	return r
}

func (s *server) routeResources(r chi.Router) {
	r.Post("/api/orders", s.write(tokens.Write, s.readCreate))
	for _, kind := range steps.All {
		method, pattern := kind.Route()
		r.Method(method, pattern, s.write(kind.Scope, s.readStep(kind)))
	}
	r.Post("/api/orders/{id}/steps", s.write(anyWrite, s.readList))
	r.With(s.require(anyWrite)).Post("/api/requests/{key}/void", s.serveJSON(s.voidRequest))

	r.Get("/api/orders", s.serveJSON(s.listOrders))
	r.Get("/api/orders/{id}", s.serveJSON(s.getOrder))
	r.Get("/api/orders/{id}/revisions/{n}", s.serveJSON(s.getRevision))
	r.Get("/api/requests/{key}", s.serveJSON(s.getRequest))
	r.Get("/api/events", s.handle(s.listEvents))
	r.Get("/api/ledger", s.serveJSON(s.listEntries))
	r.Get("/api/ledger/totals", s.handle(s.totalEntries))
	for _, format := range []export.Format{export.CSV, export.XLSX} {
		r.Get("/api/orders."+format.Extension, s.exportTable(s.orderTable, format))
		r.Get("/api/ledger."+format.Extension, s.exportTable(s.ledgerTable, format))
	}
	r.Get("/api/me", s.serveJSON(getCaller))
}

// A handler writes a success, or returns an error without having written anything.
type handler func(http.ResponseWriter, *http.Request, tokens.Caller) error

// handle gives a handler its caller, and turns its error into an answer.
func (s *server) handle(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := h(w, r, callOf(r).Caller); err != nil {
			s.fail(w, r, err)
		}
	}
}

// serveJSON adapts a handler that returns JSON. Its context ends at the request's deadline.
func (s *server) serveJSON(h func(context.Context, *http.Request, tokens.Caller) ([]byte, error)) http.HandlerFunc {
	return s.handle(func(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
		ctx, cancel := web.WorkContext(r.Context())
		defer cancel()
		body, err := h(ctx, r, caller)
		if err == nil {
			web.Send(w, r, http.StatusOK, "application/json", body)
		}
		return err
	})
}

// notRouted works out Allow itself, as chi keeps that from a custom handler.
func (s *server) notRouted(router *chi.Mux) http.HandlerFunc {
	return s.handle(func(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
		if caller.Scopes == tokens.Read && r.Method != http.MethodGet && r.Method != http.MethodHead {
			return missingScope(anyWrite)
		}
		path := cmp.Or(r.URL.RawPath, r.URL.Path)
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch} {
			if router.Match(chi.NewRouteContext(), method, path) {
				allowed = append(allowed, method)
			}
		}
		if allowed == nil {
			return web.Explain(errNoRoute, likelyMistakeIn(path))
		}
		allow := strings.Replace(strings.Join(allowed, ", "), "GET", "GET, HEAD", 1)
		w.Header().Set("Allow", allow)
		return web.Explain(errNoMethod, "This route takes "+allow+".")
	})
}

func likelyMistakeIn(path string) string {
	switch {
	case strings.Contains(path, "//"):
		return "The path has a doubled slash. Remove one; a base URL may end with a slash, or an ID may be empty."
	case strings.HasSuffix(path, "/"):
		return "The path has a trailing slash. Remove it, or add the ID that should follow it."
	case strings.HasPrefix(path, "/api/orders/"), strings.HasPrefix(path, "/api/requests/"):
		return "Check the path against /openapi.yaml. If an ID or a key holds /, write that as %2F."
	default:
		return "Check the path against /openapi.yaml."
	}
}
