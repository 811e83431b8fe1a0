package steps

import (
	"slices"
	"strconv"
	"strings"

	"onceward/internal/fault"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
)

// Limits on a list.
const (
	MaxSteps = 20
	// MaxBytes bounds the revisions that one request with a list stores.
	MaxBytes = 8 << 20
)

// Member is where a body has its list.
const Member = "steps"

// A List is the steps of one request, as far as they can be told before their members are read.
type List struct {
	Steps []Sent
	err   error
}

// ListIn finds the list in a body. [List.Read] reports what is wrong with it.
func ListIn(body jsondoc.Value) (l List) {
	list := body.Member(Member)
	switch count := list.Len(); {
	case !input.Has(body, Member):
		return l
	case list.Kind() != jsondoc.Array:
		return List{err: fault.New("/"+Member, "Must be an array, such as %s.", example)}
	case count > MaxSteps:
		return List{err: fault.New("/"+Member, "Has %d steps; send %d or fewer in one request.", count, MaxSteps)}
	}
	for i, element := range list.Elements() {
		sent, err := identify(element.AsRoot())
		if err != nil {
			return List{l.Steps, orders.Step{}.Refusal(i, err)}
		}
		l.Steps = append(l.Steps, sent)
	}
	return l
}

const example = `[{"step": "pay", "reference": "ch_7", "amount": "20.00"}]`

// identify finds the kind of step that a member of a list names.
func identify(body jsondoc.Value) (Sent, error) {
	if body.Kind() != jsondoc.Object {
		return Sent{}, fault.New("", "Must be an object with step and that step's members, as in %s.", example)
	}
	sent, name := Sent{Body: body}, body.Member("step").Text()
	if parts := strings.Split(name, "/"); len(parts) == 3 {
		sent.Movement, _ = strconv.Atoi(parts[1]) // As in a path, anything else is a number that no movement has.
		name = parts[0] + "/{n}/" + parts[2]
	}
	var known []string
	for _, kind := range All {
		switch kind.Path {
		case erase:
		case name:
			sent.Kind = kind
			return sent, nil
		default:
			known = append(known, strings.Replace(kind.Path, "{n}", "N", 1))
		}
	}
	return Sent{}, fault.New("/step", "Must be one of: %s. N is the number of the shipment, return or payment. An erasure is a request of its own.", strings.Join(known, ", "))
}

// NeedsReview reports whether the request must name the revision that was reviewed.
func (l List) NeedsReview() bool { return slices.ContainsFunc(l.Steps, Sent.NeedsReview) }

// AreFacts reports whether references could stand in for a review.
func (l List) AreFacts() bool {
	return !slices.ContainsFunc(l.Steps, func(s Sent) bool { return !s.IsFact })
}

// Read reads each step's members.
func (l List) Read(now orders.Time) (orders.List, error) {
	if l.err != nil {
		return nil, l.err
	}
	var read orders.List
	first := map[[2]string]int{}
	for i, sent := range l.Steps {
		step, err := sent.Step(now, "step")
		if err != nil {
			return nil, orders.Step{}.Refusal(i, err)
		}
		fact := [2]string{sent.Path, step.Reference()}
		if earlier, repeated := first[fact]; repeated && step.Reference() != "" {
			return nil, step.Refusal(i, fault.New("/reference", "Step %d has this reference too. Send a fact once, or give each its own reference.", earlier))
		}
		first[fact], read = i, append(read, step)
	}
	return read, nil
}

// ErrEmpty is the refusal of a request that must have steps, and has none.
var ErrEmpty = fault.New("/"+Member, "Send 1 to %d steps, such as %s.", MaxSteps, example)
