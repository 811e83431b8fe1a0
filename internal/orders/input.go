package orders

import (
	"strings"

	"onceward/internal/jsondoc"
)

// Input is a valid, priced order that has not been created yet.
type Input struct {
	ID        string // Empty for the server to choose one.
	Confirmed bool
	Contents  Contents
}

// ReadInput reads a new order. Its error is a *FaultError.
func ReadInput(members jsondoc.Members) (Input, error) {
	var r reader
	var in Input
	hasCurrency := false
	for name, v := range members {
		switch {
		case name == "id":
			in.ID = r.id(v)
		case name == "status":
			in.Confirmed = r.confirmed(v)
		case !r.content(&in.Contents, name, v):
			r.unknown(name, v, newOrderMembers)
		}
		hasCurrency = hasCurrency || name == "currency"
	}
	if !hasCurrency {
		r.faultAt("/currency", "Every order needs a currency. "+currencyRule)
	}
	if code := in.Contents.Currency; code != "" {
		r.price(&in.Contents, currencyDigits(code))
	}
	return in, r.err()
}

func (r *reader) id(v jsondoc.Value) string {
	if blank(v) {
		return ""
	}
	if v.Kind() != jsondoc.String || !ValidID(v.Text()) {
		r.fault(v, "Must be a string of "+IDRule+".")
	}
	return strings.Clone(v.Text())
}

func (r *reader) confirmed(v jsondoc.Value) bool {
	status := Status(v.Text())
	if !blank(v) && status != Draft && status != Confirmed {
		r.fault(v, `A new order's status is "draft" or "confirmed".`)
	}
	return status == Confirmed
}

// An Edit replaces some members of a draft. Each is valid by itself; whether
// they suit the order is known only when they are merged with it.
type Edit struct{ members jsondoc.Members }

// ReadEdit reads the members to replace. Its error is a *FaultError.
func ReadEdit(members jsondoc.Members) (Edit, error) {
	var r reader
	var sent Contents
	count := 0
	for name, v := range members {
		if !r.content(&sent, name, v) {
			r.unknown(name, v, contentMembers)
		}
		count++
	}
	if count == 0 {
		r.faultAt("", "Send at least one member to change: "+strings.Join(contentMembers, ", ")+".")
	}
	return Edit{members}, r.err()
}

func (e Edit) mergedWith(old Contents) (Contents, error) {
	var r reader
	merged := old
	for name, v := range e.members {
		r.content(&merged, name, v)
	}
	digits := old.Total.digits // The table may have dropped this currency since.
	if merged.Currency != old.Currency {
		digits = currencyDigits(merged.Currency)
	}
	r.price(&merged, digits)
	return merged, r.err()
}

// ReadReason reads a cancellation's optional reason. Its error is a *FaultError.
func ReadReason(members jsondoc.Members) (string, error) {
	var r reader
	var reason string
	for name, v := range members {
		if name == "reason" {
			reason = r.text(v, maxLongText)
		} else {
			r.unknown(name, v, []string{"reason"})
		}
	}
	return reason, r.err()
}

// ReadNothing refuses every member, for the steps that take no input.
func ReadNothing(members jsondoc.Members) error {
	var r reader
	for name, v := range members {
		r.unknown(name, v, nil)
	}
	return r.err()
}
