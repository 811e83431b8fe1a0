package orders

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"onceward/internal/jsondoc"
)

var amendMembers = []string{"note", "metadata", "customer", "billingAddress", "shippingAddress"}

// ReadAmend reads the step that changes the details which do not affect what was agreed.
func ReadAmend(members jsondoc.Members) (Step, error) {
	var r reader
	var sent Contents
	var metadata map[string]string
	count := 0
	for name, v := range members {
		switch {
		case name == "metadata":
			metadata = r.metadata(v, 2*maxMetadata) // Enough to remove every name and add as many.
		case slices.Contains(amendMembers, name):
			r.content(&sent, name, v)
		default:
			r.unknown(name, v, amendMembers)
		}
		count++
	}
	if count == 0 {
		r.faultAt("", "Send at least one member to amend: "+strings.Join(amendMembers, ", ")+".")
	}
	return func(o Order, now Time, _ History) (Change, error) { return amend(o, members, metadata, now) }, r.err()
}

func amend(o Order, members jsondoc.Members, metadata map[string]string, now Time) (Change, error) {
	var r reader
	for name, v := range members {
		if name == "shippingAddress" {
			if err := o.allow("have its shipping address amended", Draft, Confirmed); err != nil {
				return nil, err
			}
		}
		if name != "metadata" {
			r.content(&o.Contents, name, v)
		}
	}

	// Metadata is merged by name, so that two programs keep each other's names.
	merged := map[string]string{}
	maps.Copy(merged, o.Metadata)
	maps.Copy(merged, metadata)
	o.Metadata = withoutEmptyValues(merged)
	if len(o.Metadata) > maxMetadata {
		r.faultAt("/metadata", fmt.Sprintf("The order would have %d names; keep %d or fewer. An empty value removes a name.", len(o.Metadata), maxMetadata))
		return nil, r.err()
	}
	return o.advance(o.Status, OrderAmended, now), nil
}
