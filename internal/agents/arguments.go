package agents

import (
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/fault"
)

// An object is JSON members as they were written, so no number is ever rounded.
type object map[string]jsontext.Value

// text returns a string's text, and any other value as it is written.
func (o object) text(name string) string {
	var text string
	if json.Unmarshal(o[name], &text) != nil {
		return string(o[name])
	}
	return text
}

// without returns a copy that lacks some members.
func (o object) without(names ...string) object {
	rest := maps.Clone(o)
	for _, name := range names {
		delete(rest, name)
	}
	return rest
}

// withoutNulls returns nil for null, and for an object that holds nothing but nulls.
// Models write null for what they have nothing to say about, and that must clear nothing.
func withoutNulls(value jsontext.Value) jsontext.Value {
	var members object
	if value.Kind() == 'n' {
		return nil
	}
	if json.Unmarshal(value, &members) != nil || len(members) == 0 {
		return value
	}
	for name, member := range members {
		members[name] = withoutNulls(member)
	}
	maps.DeleteFunc(members, func(_ string, member jsontext.Value) bool { return member == nil })
	if len(members) == 0 {
		return nil
	}
	return encode(members)
}

// readArguments checks only which arguments there are. The API judges their values.
func (t *tool) readArguments(sent jsontext.Value) (object, fault.Faults) {
	arguments := object{}
	var faults fault.Faults
	if sent = withoutNulls(sent); len(sent) > 0 && json.Unmarshal(sent, &arguments) != nil {
		faults.Add("", "The arguments must be an object.")
		return nil, faults
	}
	known := slices.Sorted(maps.Keys(t.schema.Properties))
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if !slices.Contains(known, name) && !slices.Contains(t.alsoTakes, name) {
			faults.Add(string(jsontext.Pointer("").AppendToken(name)), "%s has no such argument. Remove it, or use one of: %s.", t.name, strings.Join(known, ", "))
		}
	}
	for _, name := range t.schema.Required {
		if strings.TrimSpace(arguments.text(name)) == "" {
			faults.Add("/"+name, "%s", strings.TrimSpace(t.name+" needs this argument. "+t.schema.Properties[name].Description))
		}
	}
	return arguments, faults
}

// wholeNumber returns an argument that must be from 1 to most, or byDefault if it is absent.
func (c *call) wholeNumber(name string, most, byDefault int) (int, *refusal) {
	if c.arguments[name] == nil {
		return byDefault, nil
	}
	n, err := strconv.ParseFloat(c.arguments.text(name), 64)
	if err != nil || n != math.Trunc(n) || n < 1 || n > float64(most) {
		return 0, invalidAt("/"+name, "Must be a whole number from 1 to %d.", most)
	}
	return int(n), nil
}

// orderPath returns the path of the order that the argument id names.
func (c *call) orderPath() string { return "/api/orders/" + url.PathEscape(c.arguments.text("id")) }
