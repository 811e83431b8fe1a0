package agents

import (
	"bytes"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"onceward/internal/fault"
	"onceward/internal/idempotency"
	"onceward/internal/web"
)

// A call is one use of a tool.
type call struct {
	Config
	visit
	tool      *tool
	arguments object
}

// run returns the tool's result, or its refusal.
func (c *call) run(arguments []byte) *mcp.CallToolResult {
	entry := web.Log(c.request)
	entry.Tool = c.tool.name
	content, refused := c.attempt(arguments)
	if refused != nil {
		entry.ToolError, content = refused.Code, encode(refused.forModel(c))
	}
	return &mcp.CallToolResult{IsError: refused != nil, StructuredContent: content, Content: []mcp.Content{&mcp.TextContent{Text: string(content)}}}
}

func (c *call) attempt(arguments []byte) (content jsontext.Value, refused *refusal) {
	defer func() {
		if cause := recover(); cause != nil { // The SDK runs a tool in a goroutine of its own, where a panic would end the server.
			web.Log(c.request).Failure = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			refused = &refusal{Code: "internal_error", Retryable: true}
		}
	}()
	var faults fault.Faults
	c.arguments, faults = c.tool.readArguments(arguments)
	if faults != nil {
		return nil, invalid(faults)
	}
	return c.tool.run(c)
}

// An answer is what a handler wrote.
type answer struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func newAnswer() *answer { return &answer{status: http.StatusOK, header: http.Header{}} }

func (a *answer) Header() http.Header            { return a.header }
func (a *answer) WriteHeader(status int)         { a.status = status }
func (a *answer) Write(part []byte) (int, error) { return a.body.Write(part) }

// send makes a request of the API. An empty key is left out.
func (c *call) send(method, target, key string, body jsontext.Value) (*answer, *refusal) {
	request, err := http.NewRequestWithContext(c.request.Context(), method, target, bytes.NewReader(body))
	if err != nil {
		panic(err) // Every part of the target has been escaped.
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set(idempotency.KeyHeader, key)
	}
	answered := newAnswer()
	c.API.ServeHTTP(answered, request)
	if answered.status >= http.StatusBadRequest {
		return nil, new(decode[refusal](answered.body.Bytes()))
	}
	return answered, nil
}

// member returns one member of a successful answer.
func (a *answer) member(name string) jsontext.Value { return decode[object](a.body.Bytes())[name] }

// decode and encode take only JSON that has been checked, or that the API wrote, so an error is a bug.

func decode[T object | []object | refusal](text []byte) (value T) {
	if err := json.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}

func encode[T object | []object | *refusal | string | int | bool](value T) jsontext.Value {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return text
}
