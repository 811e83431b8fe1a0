package input

import (
	"slices"
	"unicode"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

var newOrderMembers = slices.Concat([]string{"id", "status"}, contentMembers, []string{"steps"})

// NewOrder reads the body of a create, but for its steps.
func NewOrder(members jsondoc.Members) (orders.NewOrder, error) {
	var r reader
	var n orders.NewOrder
	var sent orders.Edit
	for name, v := range members {
		switch {
		case name == "id":
			n.ID = r.newID(v)
		case name == "status":
			n.Confirmed = r.confirmed(v)
		case !r.content(&sent, name, v):
			r.unknown(name, v, newOrderMembers)
		}
	}
	if !sent.Currency.Sent {
		r.Add("/currency", "Every order needs a currency. "+currencyRule)
	}
	n.Contents, n.Stated = sent.Over(orders.Contents{}), sent.Stated
	if r.Faults != nil {
		return n, n.AddFaults(r.Faults).Err()
	}
	return n, nil
}

func (r *reader) newID(v jsondoc.Value) string {
	id, isCode := codeOf(v)
	if !blank(v) && (!isCode || !orders.ValidID(id)) {
		r.fault(v, "Must be a string of %s.", orders.IDRule)
	} else if c, found := invisibleIn([]rune(id)); found {
		r.fault(v, "Holds the invisible character %U, so it would look like another order's ID; remove it.", c)
	}
	return id
}

// invisibleIn allows the two joiners between letters, where Persian and Indic spelling needs them.
func invisibleIn(text []rune) (rune, bool) {
	const nonJoiner, joiner = '\u200c', '\u200d'
	isLetter := func(i int) bool { return i >= 0 && i < len(text) && unicode.In(text[i], unicode.L, unicode.M) }
	for i, c := range text {
		joins := (c == nonJoiner || c == joiner) && isLetter(i-1) && isLetter(i+1)
		if unicode.Is(unicode.Cf, c) && !joins {
			return c, true
		}
	}
	return 0, false
}

func (r *reader) confirmed(v jsondoc.Value) bool {
	status := Status(v.Text())
	if !blank(v) && status != orders.Draft && status != orders.Confirmed {
		r.fault(v, `A new order's status is "draft" or "confirmed".`)
	}
	return status == orders.Confirmed
}
