// Package agents serves the Model Context Protocol. A model retries by its nature, and cannot be
// trusted to keep a key, so the key of each call is made from the call itself.
//
// A tool does no work of its own. It sends requests to the API, and words the answer for a model.
package agents

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"onceward/internal/tokens"
	"onceward/internal/web"
)

// Config is what the tools need.
type Config struct {
	// API serves the routes of openapi.yaml, for the caller of the request whose context it is given.
	API http.Handler
	// Secret goes into every key, so that no argument can be guessed from one.
	Secret  []byte
	Version string
}

// Tools serves the protocol.
type Tools struct {
	config   Config
	handlers sync.Map // From a token's scopes to the http.Handler that has its tools.
}

// New returns the tools. It makes none until the first request.
func New(config Config) *Tools { return &Tools{config: config} }

// sdkCopies is how many times the SDK holds a message, or its answer.
const sdkCopies = 3

type visitKey struct{}

// A visit is the request that carries a message.
type visit struct {
	request *http.Request
	caller  tokens.Caller
}

// Serve answers one message, or returns an error without having written anything.
func (t *Tools) Serve(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
	message, err := web.ReadObject(w, r) // A batch is no object.
	if err != nil {
		return err
	}
	if err := web.Reserve(r.Context(), sdkCopies*len(message.Source())); err != nil {
		return err
	}

	// The SDK would return when the caller hangs up, and leave its tool running without a slot.
	inner := r.WithContext(context.WithValue(context.WithoutCancel(r.Context()), visitKey{}, visit{r, caller}))
	inner.Body = io.NopCloser(strings.NewReader(message.Source()))
	answered := newAnswer()
	t.handlerFor(caller.Scopes).ServeHTTP(answered, inner)
	web.Send(w, r, answered.status, cmp.Or(answered.header.Get("Content-Type"), "text/plain; charset=utf-8"), answered.body.Bytes())
	return nil
}

func (t *Tools) handlerFor(scopes tokens.Scopes) http.Handler {
	handler, ok := t.handlers.Load(scopes)
	if !ok {
		server := t.newServer(scopes)
		handler, _ = t.handlers.LoadOrStore(scopes, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true,
			DisableLocalhostProtection: true, // The API has its own, which lets a proxy on loopback through if there are tokens.
		}))
	}
	return handler.(http.Handler)
}

func (t *Tools) newServer(scopes tokens.Scopes) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "onceward", Version: t.config.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},                               // The list never changes, so there is nothing to subscribe to.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" }, // It depends on the token.
	})
	for _, tool := range allTools() {
		if scopes.HasAny(tool.scope) {
			// The SDK's typed handlers would round large numbers, so this one takes the arguments as they came.
			server.AddTool(tool.describe(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				from := ctx.Value(visitKey{}).(visit)
				return (&call{Config: t.config, visit: from, tool: tool}).run(request.Params.Arguments), nil
			})
		}
	}
	return server
}
