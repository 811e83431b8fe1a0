package orders

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"onceward/internal/jsondoc"
)

// serverMembers are set by the server. An edit may hold them unchanged, so that
// an order that was read can be sent back.
var serverMembers = []string{"id", "status", "revision", "createdAt", "updatedAt", "erasedAt"}

// ReadEdit reads the step that replaces some members of a draft. It checks each
// member by itself. Whether they suit the order is known only when the step runs.
func ReadEdit(members jsondoc.Members) (Step, error) {
	var r reader
	var sent Contents
	changesSomething := false
	for name, v := range members {
		if slices.Contains(serverMembers, name) {
			continue
		}
		if !r.content(&sent, name, v) {
			r.unknown(name, v, contentMembers)
		}
		changesSomething = true
	}
	if !changesSomething {
		r.faultAt("", "Send at least one member to change: "+strings.Join(contentMembers, ", ")+".")
	}
	return func(o Order, now Time, _ History) (Change, error) { return edit(o, members, now) }, r.err()
}

func edit(o Order, members jsondoc.Members, now Time) (Change, error) {
	if err := o.allow("be edited", Draft); err != nil {
		return nil, err
	}
	var r reader
	old, sent := o.Contents, map[string]bool{}
	for name, v := range members {
		sent[name] = true
		if !r.content(&o.Contents, name, v) {
			r.unchanged(&o, name, v)
		}
	}

	digits := old.Total.digits // The currency may have been retired since the order was made.
	if o.Currency != old.Currency {
		digits = currencyDigits(o.Currency)
	}
	if sent["items"] && !sent["tax"] {
		o.Tax = followLines(old.Tax, old.Items, o.Items, lineTax, digits)
	}
	if sent["items"] && !sent["discount"] {
		o.Discount = followLines(old.Discount, old.Items, o.Items, lineDiscount, digits)
	}
	r.price(&o.Contents, digits)
	if err := r.err(); err != nil {
		return nil, err
	}
	return o.advance(Draft, OrderUpdated, now), nil
}

// unchanged refuses one of the serverMembers unless it is empty or equals the stored one.
func (r *reader) unchanged(o *Order, name string, v jsondoc.Value) {
	stored := map[string]string{
		"id": o.ID, "status": string(o.Status), "revision": strconv.FormatInt(o.Revision, 10),
		"createdAt": o.CreatedAt.String(), "updatedAt": o.UpdatedAt.String(),
	}
	if o.ErasedAt != nil {
		stored["erasedAt"] = o.ErasedAt.String()
	}
	sent, isCode := codeOf(v)
	// A client may write the same time with another offset, or without trailing zeros.
	if t, _, err := ParseTime(sent); err == nil && strings.HasSuffix(name, "At") {
		sent = t.String()
	}
	if !blank(v) && (!isCode || sent != stored[name]) {
		r.fault(v, fmt.Sprintf("An edit cannot change %s, which is %q. Leave it out, or send it back unchanged.", name, stored[name]))
	}
}
