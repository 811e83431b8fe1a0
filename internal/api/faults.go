package api

import (
	"cmp"
	"errors"
	"fmt"

	"onceward/internal/orders"
)

// A fault is one wrong value, in the body, a header or a parameter.
type fault struct {
	Pointer   *string `json:"pointer,omitzero"` // "" is the body itself.
	Header    string  `json:"header,omitzero"`
	Parameter string  `json:"parameter,omitzero"`
	Detail    string  `json:"detail"`
}

func atPointer(pointer, detail string) fault { return fault{Pointer: &pointer, Detail: detail} }

// faults are the error of an invalid request.
type faults []fault

func (faults) Unwrap() error { return orders.ErrInvalid }

// Error tells of the first fault, for callers that show only a problem's detail.
func (f faults) Error() string {
	place := cmp.Or(f[0].Header, f[0].Parameter)
	if f[0].Pointer != nil {
		place = cmp.Or(*f[0].Pointer, "The body")
	}
	text := fmt.Sprintf("%.100s: %s", place, f[0].Detail)
	if len(f) > 1 {
		text += fmt.Sprintf(" See errors for %d more.", len(f)-1)
	}
	return text
}

func (f faults) orNil() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

func faultsIn(err error) faults {
	found, _ := errors.AsType[faults](err)
	if e, ok := errors.AsType[*orders.FaultError](err); ok {
		for _, f := range e.Faults {
			found = append(found, atPointer(f.Pointer, f.Detail))
		}
	}
	return found
}
