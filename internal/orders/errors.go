package orders

import (
	"errors"

	"onceward/internal/fault"
)

// The ways in which a step can be refused, besides fault.Faults.
var (
	ErrUnfit   = errors.New("not fit to be confirmed") // It is joined with the fault.Faults that say why.
	ErrChanged = errors.New("order changed")           // Comes in a *ChangedError.

	ErrNoMovement      = errors.New("no such movement")
	ErrReferenceExists = errors.New("the fact is recorded already")
	ErrReferenceReused = errors.New("the reference names another fact")
)

// The codes of the faults that ask a question, because a request could mean two amounts.
const (
	RefundUnassigned fault.Code = "refund_unassigned"
	RefundMayOverlap fault.Code = "refund_may_overlap"
	RateNeeded       fault.Code = "rate_needed"
	AmountNeeded     fault.Code = "amount_needed"
	TaxNeeded        fault.Code = "tax_needed"
	TaxMismatch      fault.Code = "tax_mismatch"
	RefundTooLarge   fault.Code = "refund_too_large"
	TaxAboveRate     fault.Code = "tax_above_rate"
	CountryChanges   fault.Code = "country_changes"
)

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
