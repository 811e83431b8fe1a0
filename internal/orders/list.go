package orders

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"onceward/internal/fault"
)

// AlreadyRecorded is the code for a fact that a list cannot skip.
const AlreadyRecorded fault.Code = "already_recorded"

// A List is several steps that all take effect, or none.
type List []Step

// A StepError is the refusal of one step of a list.
type StepError struct {
	Index int
	Err   error
}

func (e *StepError) Error() string { return fmt.Sprintf("step %d: %v", e.Index, e.Err) }
func (e *StepError) Unwrap() error { return e.Err }

// Refusal returns err as that of the list's step at an index. Its pointers into the step's body get their place in the list.
func (s Step) Refusal(index int, err error) error {
	faults := slices.Clone(fault.In(err))
	if faults == nil || errors.Is(err, ErrUnfit) { // An unfit order's faults are in the order.
		return &StepError{index, err}
	}
	_, adjusts := s.Command.(Adjust)
	for i, f := range faults {
		inOrder := adjusts && (*f.Pointer == "/items" || strings.HasPrefix(*f.Pointer, "/items/"))
		inRequest := s.Reference() != "" && *f.Pointer == "/expectedRevision"
		if !inOrder && !inRequest {
			faults[i].Pointer = new(fmt.Sprint("/steps/", index, *f.Pointer))
		}
	}
	return &StepError{index, faults}
}

// CheckReference returns [ErrReferenceExists] if every step is a fact that the order has.
func (l List) CheckReference(o *Order, review Review) error {
	for _, step := range l {
		if !errors.Is(step.CheckReference(o, review), ErrReferenceExists) {
			return nil
		}
	}
	return ErrReferenceExists
}

// Apply returns the revisions that the steps would make one by one.
func (l List) Apply(o *Order, occasion Occasion) (Change, error) {
	return l.applyAfter(nil, o, occasion)
}

// AfterCreate returns a create's revisions, followed by those of the steps.
func (l List) AfterCreate(created Change) (Change, error) {
	noHistory := func(EventType) (*Time, error) { return nil, nil }
	return l.applyAfter(created, created.Order(), Occasion{Now: created.Order().CreatedAt, LastTime: noHistory})
}

func (l List) applyAfter(change Change, o *Order, occasion Occasion) (Change, error) {
	stored := occasion.LastTime
	occasion.LastTime = func(what EventType) (*Time, error) {
		for i := range slices.Backward(change) {
			if event := &change[i].Event; event.Type == what {
				return new(event.HappenedAt()), nil
			}
		}
		return stored(what)
	}

	onlyFacts := !slices.ContainsFunc(l, func(s Step) bool { return s.Reference() == "" })
	for i, step := range l {
		switch err := step.CheckReference(o, occasion.Review); {
		case errors.Is(err, ErrReferenceExists) && onlyFacts:
			continue
		case errors.Is(err, ErrReferenceExists):
			return nil, step.Refusal(i, alreadyRecorded())
		case err != nil:
			return nil, step.Refusal(i, err)
		}
		made, err := step.Apply(o, occasion)
		if err != nil {
			return nil, step.Refusal(i, err)
		}
		change, o = append(change, made...), made.Order()
	}
	return change, nil
}

// alreadyRecorded cannot be reference_exists, which a caller takes to mean that all is done.
func alreadyRecorded() error {
	var faults fault.Faults
	faults.Ask(AlreadyRecorded, "/reference", `The order has recorded this already, and the other steps may have been taken with it, so none was taken now. `+
		`Review the order, and send the steps that are still needed. If it was reversed and should count after all, send "again": true.`)
	return faults
}
