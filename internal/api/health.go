package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"onceward/internal/idempotency"
)

// readyTimeout is short, so that a prober hears 503 rather than nothing.
const readyTimeout = 2 * time.Second

// probes come every few seconds, so they are logged only when they fail.
var probes = []string{"/healthz", "/readyz"}

func isProbe(r *http.Request) bool { return slices.Contains(probes, r.URL.Path) }

func alive(*http.Request) ([]byte, error) { return []byte(`{"status":"ok"}`), nil }

func (s *server) ready(r *http.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	if err := s.Store.Ping(ctx); err != nil {
		return nil, because(idempotency.Unavailable(err), "The store does not answer. The server's log has the cause.")
	}
	return alive(r)
}
