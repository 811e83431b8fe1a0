package onceward

import (
	"errors"
	"fmt"
)

// Refused is the server's final no. The attempt changed nothing.
type Refused struct {
	Code   string // What to branch on, such as "order_changed".
	Status int
	Detail string
	Errors []Fault // Each has a Code if the server asks a question.
	Step   *int    // In a list of steps, the index of the one that was refused.
	Order  *Order  // As it is now, in a conflict.
	// Changed names, for a stale revision, the members that differ from the reviewed order.
	Changed []string
	// ResumeCursor is, in "cursor_expired", where to go on from. It is empty for the start of the feed.
	ResumeCursor string
	Problem      Problem // The whole answer.
}

func (e *Refused) Error() string { return fmt.Sprintf("onceward: %s: %s", e.Code, e.Detail) }

// ErrUnavailable means that no final answer came in time. A read that fails so has changed nothing.
var ErrUnavailable = errors.New("no final answer")

// OutcomeUnknown means that a write may or may not have taken effect. Pass its
// intention to [Client.Resume] or [Client.GiveUp], in any process.
type OutcomeUnknown struct {
	Intention Intention
	Cause     error // It never holds a *Refused, since this is no refusal.
}

func (e *OutcomeUnknown) Error() string {
	return fmt.Sprintf("onceward: the outcome of %s %s is unknown: %v", e.Intention.Method, e.Intention.Path, e.Cause)
}

func (e *OutcomeUnknown) Unwrap() error { return e.Cause }
