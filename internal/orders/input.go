package orders

import "onceward/internal/jsondoc"

// Input is a valid, priced order that has not been created yet.
type Input struct {
	ID        string // Empty for the server to choose one.
	Confirmed bool
	Contents  Contents
}

var newOrderMembers = append([]string{"id", "status"}, contentMembers...)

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
	id, isCode := codeOf(v)
	if !blank(v) && (!isCode || !ValidID(id)) {
		r.fault(v, "Must be a string of "+IDRule+".")
	}
	return id
}

func (r *reader) confirmed(v jsondoc.Value) bool {
	status := Status(v.Text())
	if !blank(v) && status != Draft && status != Confirmed {
		r.fault(v, `A new order's status is "draft" or "confirmed".`)
	}
	return status == Confirmed
}
