package agents

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"onceward"
	"onceward/internal/idempotency"
)

// A schema is JSON Schema with one type for each value, and nothing that refers or combines, which many hosts refuse.
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Minimum     *int64             `json:"minimum,omitempty"`
	Maximum     *int64             `json:"maximum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Values      *schema            `json:"additionalProperties,omitempty"`
}

// A contract is the parts of openapi.yaml that tools are made from.
type contract struct {
	Paths      map[string]map[string]operation
	Components struct {
		Schemas    map[string]contractSchema
		Parameters map[string]parameter
	}
}

type operation struct {
	Parameters  []parameter
	RequestBody struct {
		Content map[string]struct{ Schema contractSchema }
	} `yaml:"requestBody"`
}

type parameter struct {
	Ref                   string `yaml:"$ref"`
	Name, In, Description string
	Schema                contractSchema
}

type contractSchema struct {
	Ref              string    `yaml:"$ref"`
	Type             yaml.Node // A name, or a name and "null".
	Pattern          string
	Enum             []string
	Minimum, Maximum *int64
	Items            *contractSchema
	Properties       map[string]contractSchema
	Required         []string
	Values           yaml.Node `yaml:"additionalProperties"`
}

func readContract() *contract {
	var c contract
	if err := yaml.Unmarshal(onceward.OpenAPI, &c); err != nil {
		panic(err) // The file is part of the binary, and tests read it.
	}
	return &c
}

// choices matches the pattern by which the contract allows some words, or nothing.
var choices = regexp.MustCompile(`^\^\(([a-z|]+)\)\?\$$`)

// flatten resolves references, and gives each member the description that was written for a model.
func (c *contract) flatten(from contractSchema) *schema {
	if from.Ref != "" {
		return c.flatten(c.Components.Schemas[path.Base(from.Ref)])
	}
	s := &schema{Type: from.Type.Value, Enum: from.Enum, Minimum: from.Minimum, Maximum: from.Maximum, Required: slices.Clone(from.Required)}
	if from.Type.Kind == yaml.SequenceNode {
		s.Type = from.Type.Content[0].Value
	}
	if words := choices.FindStringSubmatch(from.Pattern); words != nil {
		s.Enum = strings.Split(words[1], "|")
	}
	if from.Items != nil {
		s.Items = c.flatten(*from.Items)
	}
	if from.Values.Kind == yaml.MappingNode { // Only metadata has this.
		s.Values = &schema{Type: "string"}
	}
	if from.Properties != nil {
		s.Properties = map[string]*schema{}
	}
	for name, property := range from.Properties {
		s.Properties[name] = c.flatten(property)
		s.Properties[name].Description = memberDescriptions[name]
	}
	return s
}

// bodyOf returns the schema of a route's body, without the key.
func (c *contract) bodyOf(method, pattern string) *schema {
	s := c.flatten(c.Paths[pattern][strings.ToLower(method)].RequestBody.Content["application/json"].Schema)
	delete(s.Properties, idempotency.KeyMember)
	return s
}

// parametersOf returns a schema with a read's parameters.
func (c *contract) parametersOf(pattern string) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, p := range c.Paths[pattern]["get"].Parameters {
		if p.Ref != "" {
			p = c.Components.Parameters[path.Base(p.Ref)]
		}
		if p.In == "query" && p.Name != "wait" && p.Name != "expand" {
			s.Properties[p.Name] = c.flatten(p.Schema)
			s.Properties[p.Name].Description = strings.Join(strings.Fields(p.Description), " ")
		}
	}
	if limit := s.Properties["limit"]; limit != nil {
		limit.Maximum, limit.Description = new(int64(maxRows)), fmt.Sprintf("Rows in a page. The default is %d.", defaultRows)
	}
	return s
}

// add gives a schema one of the arguments that only tools have.
func (s *schema) add(name, jsonType, description string) *schema {
	s.Properties[name] = &schema{Type: jsonType, Description: description}
	return s.Properties[name]
}

func (s *schema) require(names ...string) {
	s.Required = slices.Compact(slices.Sorted(slices.Values(append(s.Required, names...))))
}
