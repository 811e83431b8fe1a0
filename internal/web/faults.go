package web

import (
	"cmp"
	"fmt"
	"strings"
)

// MaxFaults is how many wrong values one answer names.
const MaxFaults = 50

// A Fault is one wrong value, in the body, a header or a parameter.
type Fault struct {
	Pointer   *string `json:"pointer,omitzero"` // "" is the body itself.
	Header    string  `json:"header,omitzero"`
	Parameter string  `json:"parameter,omitzero"`
	Detail    string  `json:"detail"`
}

// AtPointer returns a fault in the body. The pointer is cut short, so that a
// refusal does not grow with its input.
func AtPointer(pointer, detail string) Fault {
	return Fault{Pointer: new(fmt.Sprintf("%.300s", pointer)), Detail: detail}
}

// AtParameter returns a fault in the path or the query. The name is cut short.
func AtParameter(name, detail string) Fault {
	return Fault{Parameter: fmt.Sprintf("%.100s", name), Detail: detail}
}

// Faults are the error of an invalid request.
type Faults []Fault

func (Faults) Unwrap() error { return ErrInvalid }

// Error describes the first fault, for callers that show only one sentence.
func (f Faults) Error() string {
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

// Err returns nil if there are no faults.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

// Sentence turns an error's text into a fault's detail.
func Sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
