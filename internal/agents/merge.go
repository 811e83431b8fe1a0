package agents

import (
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The API replaces a customer or an address whole, and a model sends only what it means to change.
// So a tool fills in the rest, and makes an empty value clear a member in whichever step.

// keepWhatWasLeftOut rewrites a step's body. What it cannot read, it leaves for the API to refuse.
func keepWhatWasLeftOut(body object, step string, reviewed object) {
	for _, name := range []string{"customer", "billingAddress", "shippingAddress", "metadata"} {
		if body[name] != nil && reviewed[name] != nil {
			body[name] = merged(decode[object](reviewed[name]), body[name])
		}
	}

	var items []object
	if json.Unmarshal(body["items"], &items) == nil {
		for i := range items {
			items[i] = items[i].without("line") // get_order has added it.
		}
		body["items"] = encode(items)
	}

	if step == "adjust" { // It takes an empty value for an absent one.
		for name, cleared := range map[string]string{"shipping": "0", "tax": "0", "includedTax": "0", "discount": "0", "calculateTax": "none"} {
			if string(body[name]) == `""` {
				body[name] = encode(cleared)
			}
		}
	}
}

// merged lays the members that were sent over the stored ones. An empty value empties each of them.
func merged(stored object, sent jsontext.Value) jsontext.Value {
	var members object
	switch text := string(sent); {
	case text == `""`, text == "{}", text == "[]":
		for name := range stored {
			stored[name] = encode("")
		}
	case json.Unmarshal(sent, &members) == nil:
		maps.Copy(stored, members)
	default:
		return sent
	}
	return encode(stored)
}
