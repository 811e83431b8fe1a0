// Package api serves the routes of openapi.yaml.
package api

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"onceward"
	"onceward/internal/idempotency"
	"onceward/internal/metrics"
	"onceward/internal/store"
	"onceward/internal/tokens"
)

// Defaults for the settings that a server's operator can change.
const (
	DefaultKeyRetention = 168 * time.Hour
	DefaultMaxInFlight  = 1024
)

// Config is the API's settings. Only Store is required.
type Config struct {
	Store store.Store
	// KeyRetention is how long a recorded key is honoured. Zero means DefaultKeyRetention.
	KeyRetention time.Duration
	// DuplicateWait is how long a duplicate waits for its original. Zero answers at once.
	DuplicateWait time.Duration
	// MaxInFlight is how many API requests are served at once. Zero means DefaultMaxInFlight.
	MaxInFlight int
	// MemoryBudget is the bytes that large bodies and answers may hold together. Zero means 128 MiB.
	MemoryBudget int
	// Tokens names the owners. If nil, every caller is DefaultOwner.
	Tokens *tokens.File
	// LoopbackOnly refuses requests whose Host is not a loopback name or address.
	LoopbackOnly bool
	// Pages are served to anyone, by route pattern.
	Pages map[string]http.Handler
	// Logger may be nil, for no logs.
	Logger *slog.Logger
	// Metrics may be nil, for the API to keep its own.
	Metrics *metrics.Metrics
}

type server struct {
	Config
	guard *idempotency.Guard[store.Change]

	pacer           pacer
	inFlight        atomic.Int64
	budgetDrawn     atomic.Int64
	lastOverloadLog atomic.Int64
}

type keyedHandler = idempotency.Handler[store.Change]

// New returns the router.
func New(config Config) *chi.Mux {
	config.MaxInFlight = cmp.Or(config.MaxInFlight, DefaultMaxInFlight)
	config.MemoryBudget = cmp.Or(config.MemoryBudget, defaultMemoryBudget)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	if config.Metrics == nil {
		config.Metrics = metrics.New()
	}
	s := &server{Config: config}
	s.guard = idempotency.New(idempotency.Config[store.Change]{
		Store:         config.Store,
		Retention:     cmp.Or(config.KeyRetention, DefaultKeyRetention),
		DuplicateWait: config.DuplicateWait,
		MaxWaiting:    max(1, config.MaxInFlight/4), // One stalled key must not take every place.
		Respond:       s.respond,
	})
	config.Metrics.WatchClaims(s.guard.Claims)
	return s.routes()
}

func (s *server) routes() *chi.Mux {
	r := chi.NewRouter()
	// From admit on, this is the order in which errors take precedence.
	r.Use(startCall, correlate, s.accessLog, s.observe, recoverPanics, s.admit, s.authorize, middleware.GetHead)
	r.NotFound(notRouted(r))
	r.MethodNotAllowed(notRouted(r))

	r.Group(func(r chi.Router) {
		r.Use(s.guard.Middleware(s.parseCreate))
		r.Method(http.MethodPost, "/api/orders", keyedHandler(s.createOrder))
	})
	r.Group(func(r chi.Router) {
		r.Use(s.guard.Middleware(s.parseRevise))
		r.Method(http.MethodPatch, "/api/orders/{id}", s.reviseOrder(readEdit))
		r.Method(http.MethodPost, "/api/orders/{id}/confirm", s.reviseOrder(readConfirm))
		r.Method(http.MethodPost, "/api/orders/{id}/fulfill", s.reviseOrder(readFulfill))
		r.Method(http.MethodPost, "/api/orders/{id}/cancel", s.reviseOrder(readCancel))
	})
	r.Get("/api/orders", s.answer(s.listOrders))
	r.Get("/api/orders/{id}", s.answer(s.getOrder))
	r.Get("/api/requests/{key}", s.answer(s.getRequest))
	r.Post("/api/requests/{key}/void", s.answer(s.voidRequest))
	r.Get("/api/events", s.answer(s.listEvents))

	r.Get("/healthz", s.answer(alive))
	r.Get("/readyz", s.answer(s.ready))
	r.Method(http.MethodGet, "/metrics", s.Metrics.Handler())
	r.Get("/openapi.yaml", func(w http.ResponseWriter, r *http.Request) {
		send(w, r, http.StatusOK, "application/yaml", onceward.OpenAPI)
	})
	for pattern, page := range s.Pages {
		r.Method(http.MethodGet, pattern, page)
	}
	return r
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

// notRouted works out Allow itself, as chi keeps that from a custom handler.
func notRouted(router *chi.Mux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch} {
			if router.Match(chi.NewRouteContext(), method, cmp.Or(r.URL.RawPath, r.URL.Path)) {
				allowed = append(allowed, method)
			}
		}
		if allowed == nil {
			fail(w, r, errNoRoute)
			return
		}
		allow := strings.Replace(strings.Join(allowed, ", "), "GET", "GET, HEAD", 1)
		w.Header().Set("Allow", allow)
		fail(w, r, because(errNoMethod, "This route takes "+allow+"."))
	}
}
