package main

import (
	"encoding/json"
	"fmt"
	"regexp"
)

// A step is one thing that happened to an order after it was placed.
type step struct {
	name string
	key  string // Empty if the step has its own requestId.
	body []byte
	// standsAlone marks a fact with a reference, and with no decision after it.
	// It is true whatever else has happened to the order, so it needs no revision.
	standsAlone bool
}

var stepName = regexp.MustCompile(`^(edit|confirm|cancel|amend|adjust|reopen|fulfill|erase|ship|return|pay|repay|shipments/\d+/amend|(shipments|returns|payments)/\d+/reverse)$`)

// readSteps makes each key from the order's key and the step's content, so steps can be added later.
func readSteps(text []byte, orderKey string) (steps []step, fault string) {
	var objects []map[string]json.RawMessage
	if json.Unmarshal(text, &objects) != nil {
		return nil, `"/steps": Send a list of objects, such as [{"step": "confirm"}].`
	}
	steps, copies := make([]step, len(objects)), copyCounter{}
	for i, object := range objects {
		s := &steps[i]
		if json.Unmarshal(object["step"], &s.name) != nil || !stepName.MatchString(s.name) {
			return nil, fmt.Sprintf(`"/steps/%d/step": Name a step as the API's path does, such as "ship" or "payments/1/reverse".`, i)
		}
		s.body = without(object, "step")
		if !has(object, "requestId") {
			s.key = "import:step:" + copies.name(fmt.Appendf(nil, "%s\n%s\n%s", orderKey, s.name, canonical(s.body)))
		}
	}
	for i := len(steps) - 1; i >= 0 && has(objects[i], "reference"); i-- {
		steps[i].standsAlone = true
	}
	for i, object := range objects {
		if !steps[i].standsAlone { // It is taken on the order that the step before returned, whatever revision it names.
			steps[i].body = without(object, "step", "expectedRevision", "expectedUpdatedAt")
		}
	}
	return steps, ""
}
