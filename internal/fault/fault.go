// Package fault collects what is wrong with a request, so that its caller hears of everything at once.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// ErrInvalid is what every [Faults] error is.
var ErrInvalid = errors.New("invalid request")

// Max is how many wrong values one answer names.
const Max = 50

// A Code lets a program tell a fault without reading its detail. Only a fault that asks a question has one.
type Code string

// A Fault is one wrong value, in the body, a header or a parameter.
type Fault struct {
	Pointer   *string `json:"pointer,omitzero"` // "" is the body itself.
	Header    string  `json:"header,omitzero"`
	Parameter string  `json:"parameter,omitzero"`
	Code      Code    `json:"code,omitzero"`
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

// New returns the error for one wrong value in the body. Its detail is formatted as by [fmt.Sprintf].
func New(pointer, format string, values ...any) error {
	return Ask("", pointer, format, values...)
}

// Ask is like New, for a fault that has a code.
func Ask(code Code, pointer, format string, values ...any) error {
	var faults Faults
	faults.Ask(code, pointer, format, values...)
	return faults
}

// In returns the faults that err holds, if any.
func In(err error) Faults {
	found, _ := errors.AsType[Faults](err)
	return found
}

// Full reports whether further faults would be dropped.
func (f Faults) Full() bool { return len(f) >= Max }

// Add notes a wrong value in the body. Its detail is formatted as by [fmt.Sprintf].
func (f *Faults) Add(pointer, format string, values ...any) { f.Ask("", pointer, format, values...) }

// Ask is like Add, for a fault that has a code.
func (f *Faults) Ask(code Code, pointer, format string, values ...any) {
	if f.Full() {
		return
	}
	found := AtPointer(pointer, fmt.Sprintf(format, values...))
	found.Code = code
	*f = append(*f, found)
}

// Err returns nil if there are no faults.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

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

// Sentence turns an error's text into a fault's detail.
func Sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
