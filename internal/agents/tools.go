package agents

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"onceward/internal/orders/input"
	"onceward/internal/steps"
	"onceward/internal/tokens"
)

type tool struct {
	wording
	scope  tokens.Scopes
	schema *schema
	// alsoTakes are the arguments that the schema does not offer, and that a model may send back as it read them.
	alsoTakes []string
	run       func(*call) (jsontext.Value, *refusal)
}

func (t *tool) describe() *mcp.Tool {
	onlyReads := t.scope == tokens.Read
	return &mcp.Tool{
		Name: t.name, Description: t.description, InputSchema: t.schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: onlyReads, IdempotentHint: !onlyReads, OpenWorldHint: new(false)},
	}
}

// allTools makes the tools from the table of steps and from openapi.yaml.
var allTools = sync.OnceValue(func() []*tool {
	c := readContract()
	all := []*tool{getOrderTool(), createTool(c)}
	for path, words := range readWordings {
		all = append(all, &tool{wording: words, scope: tokens.Read, schema: c.parametersOf(path), run: readRoute(path)})
	}
	for _, kind := range steps.All {
		if words, offered := stepWordings[kind.Path]; offered {
			all = append(all, stepTool(c, kind, words))
		}
	}
	return all
})

func getOrderTool() *tool {
	s := &schema{Type: "object", Properties: map[string]*schema{}, Required: []string{"id"}}
	s.add("id", "string", describeID)
	s.add("fromLine", "integer", "The first line to show. The default is 1.")
	return &tool{wording: getOrderWording, scope: tokens.Read, schema: s, run: getOrder}
}

func createTool(c *contract) *tool {
	s := c.bodyOf(http.MethodPost, "/api/orders")
	delete(s.Properties, steps.Member)
	s.add("id", "string", describeNewID)
	s.add("preview", "boolean", describePreview)
	s.require("id")
	return &tool{wording: createWording, scope: tokens.Write, schema: s, run: createOrder}
}

// setByServer are the members that an edit accepts only if they are unchanged.
var setByServer = []string{"status", "revision", "createdAt", "updatedAt", "erasedAt", "payments", "paid", "balance", "reversals", "lineCount"}

func stepTool(c *contract, kind steps.Kind, words wording) *tool {
	s := c.bodyOf(kind.Route())
	t := &tool{wording: words, scope: kind.Scope, schema: s, run: takeStep(kind)}
	if s.Properties["revision"] != nil {
		t.alsoTakes = setByServer
		maps.DeleteFunc(s.Properties, func(name string, _ *schema) bool { return slices.Contains(setByServer, name) })
	}
	s.add("id", "string", describeID)
	s.add("preview", "boolean", describePreview)
	s.require("id", input.RevisionMember, input.UpdatedAtMember)
	if strings.Contains(kind.Path, "{n}") {
		s.add("number", "integer", describeNumber)
		s.require("number")
	}
	if kind.IsFact {
		s.require("reference")
	}
	if words.resembled != "" {
		s.add("inAdditionTo", "array", describeInAdditionTo).Items = &schema{Type: "integer"}
	}
	return t
}
