package api

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"

	"onceward/internal/agents"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

const agentsPath = "/mcp"

// serveAgents serves the tools, whose calls become requests to the same routes as any caller's.
// Those requests use the slot, the memory and the log line of the request that carries the call.
func (s *server) serveAgents() http.HandlerFunc {
	resources := chi.NewRouter()
	resources.Use(web.Recover(s.fail))
	s.routeResources(resources)
	inward := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := context.WithValue(r.Context(), callKey{}, &call{Caller: callOf(r).Caller})
		resources.ServeHTTP(w, r.WithContext(context.WithValue(ctx, chi.RouteCtxKey, nil))) // Otherwise chi would go on from the outer route.
	})
	tools := agents.New(agents.Config{API: inward, Secret: s.config.Store.Secret(), Version: s.config.Version})

	return s.handle(func(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
		if crossOrigin.Check(r) != nil {
			return web.Explain(errForbidden, "A web page of another origin cannot call the tools. Call them from a program.")
		}
		return tools.Serve(w, r, caller)
	})
}
