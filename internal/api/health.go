package api

import (
	"context"
	"net/http"

	"onceward/internal/idempotency"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

// probes come every few seconds, so they are logged only when they fail.
var probes = []string{"/healthz", "/readyz"}

func alive(context.Context, *http.Request, tokens.Caller) ([]byte, error) {
	return []byte(`{"status":"ok"}`), nil
}

func (s *server) ready(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, store.PingTimeout)
	defer cancel()
	if err := s.config.Store.Ping(ctx); err != nil {
		return nil, web.Explain(idempotency.Unavailable(err), "The store cannot commit. The server's log has the cause.")
	}
	return alive(ctx, r, caller)
}
