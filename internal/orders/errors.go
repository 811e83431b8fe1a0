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
)

// MaxFaults is how many wrong values are reported together.
const MaxFaults = 50

// A Fault is one wrong value: where it is, and how to mend it.
type Fault struct {
	Pointer string
	Detail  string
}

// A FaultError lists all the wrong values that were found.
type FaultError struct {
	Kind   error // ErrInvalid or ErrUnfit.
	Faults []Fault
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
