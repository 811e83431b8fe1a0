package orders

import (
	"errors"
	"fmt"
)

// The ways in which a step can be refused.
var (
	ErrInvalid = errors.New("invalid input")           // Comes in a *FaultError.
	ErrUnfit   = errors.New("not fit to be confirmed") // Comes in a *FaultError.
	ErrChanged = errors.New("order changed")           // Comes in a *ChangedError.

	ErrNoMovement      = errors.New("no such movement")
	ErrReferenceExists = errors.New("the fact is recorded already")
	ErrReferenceReused = errors.New("the reference names another fact")
)

// MaxFaults is how many wrong values are reported together.
const MaxFaults = 50

// A Fault is one wrong value: where it is, and how to mend it.
type Fault struct {
	Pointer string
	Detail  string
}

// Faults collects wrong values, so that a caller hears of all of them at once.
type Faults []Fault

// Full reports whether further faults would be dropped.
func (f Faults) Full() bool { return len(f) == MaxFaults }

// Add notes a wrong value. Its detail is formatted as by [fmt.Sprintf].
func (f *Faults) Add(pointer, format string, values ...any) {
	if !f.Full() {
		*f = append(*f, Fault{pointer, fmt.Sprintf(format, values...)})
	}
}

// Err returns an [ErrInvalid], or nil if there are no faults.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	return &FaultError{ErrInvalid, f}
}

// invalid returns the error for a single wrong value.
func invalid(pointer, format string, values ...any) error {
	return Faults{{pointer, fmt.Sprintf(format, values...)}}.Err()
}

// A FaultError lists all the wrong values that were found.
type FaultError struct {
	Kind   error // ErrInvalid or ErrUnfit.
	Faults Faults
}

func (e *FaultError) Error() string { return fmt.Sprintf("%v: %v", e.Kind, e.Faults) }
func (e *FaultError) Unwrap() error { return e.Kind }

// A Cause is why an order is not as a step needs it.
type Cause string

// The causes of a [ChangedError].
const (
	StaleRevision Cause = "revision" // A fresh review can help.
	WrongStatus   Cause = "status"   // The step is not allowed, whatever the revision.
)

// A ChangedError says whether the revision or the status stands in the way.
type ChangedError struct {
	Cause  Cause
	Detail string
}

func (e *ChangedError) Error() string { return e.Detail }
func (e *ChangedError) Unwrap() error { return ErrChanged }
