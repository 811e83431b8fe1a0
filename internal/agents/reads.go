package agents

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/orders"
)

// These keep a result small enough for a model to read.
const (
	defaultRows = 20
	maxRows     = 100
	shownLines  = 50
)

// readRoute returns the tool's work for a route whose parameters are its arguments.
func readRoute(path string) func(*call) (jsontext.Value, *refusal) {
	return func(c *call) (jsontext.Value, *refusal) {
		query := url.Values{}
		for name := range c.arguments {
			query.Set(name, c.arguments.text(name))
		}
		if c.tool.schema.Properties["limit"] != nil {
			limit, refused := c.wholeNumber("limit", maxRows, defaultRows)
			if refused != nil {
				return nil, refused
			}
			query.Set("limit", strconv.Itoa(limit))
		}
		answered, refused := c.send(http.MethodGet, path+"?"+query.Encode(), "", nil)
		if refused != nil {
			return nil, refused
		}
		return answered.body.Bytes(), nil
	}
}

func getOrder(c *call) (jsontext.Value, *refusal) {
	fromLine, refused := c.wholeNumber("fromLine", orders.MaxItems, 1)
	if refused != nil {
		return nil, refused
	}
	answered, refused := c.send(http.MethodGet, c.orderPath(), "", nil)
	if refused != nil {
		return nil, refused
	}
	return encode(object{"order": shown(answered.member("order"), fromLine)}), nil
}

// shown returns an order with some of its items, each with its line's number.
func shown(document jsontext.Value, fromLine int) jsontext.Value {
	order := decode[object](document)
	items := decode[[]object](order["items"])
	order["lineCount"] = encode(len(items))
	items = items[min(fromLine-1, len(items)):]
	items = items[:min(shownLines, len(items))]
	for i, item := range items {
		item["line"] = encode(fromLine + i)
	}
	order["items"] = encode(items)
	return encode(order)
}
