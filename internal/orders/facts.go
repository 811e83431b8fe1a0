package orders

import "onceward/internal/fault"

// A fact is something that has happened elsewhere, such as a payment. It needs no review, and may be reported
// many times. Its reference is its ID in the other system, by which an order records it once.
// A movement is a fact as the order keeps it: a shipment, a return or a payment.

// Limits on one order.
const (
	maxMovements = 100 // Of each kind, without the reversed ones.
	MaxReversals = 300
)

// A Report is what the commands that report a fact have in common.
type Report struct {
	Reference string // It may be empty.
	// Again asks to record a fact although it was reversed. That is a decision, so it needs a review.
	Again bool
	// Currency is empty, or is checked against the order's.
	Currency string
}

type fact interface {
	Command
	report() Report
	// compareWith calls found for each movement of the fact's kind that has its reference.
	compareWith(o *Order, found func(same, reversed bool))
}

func (r Report) report() Report { return r }

// Reference returns "" unless the step reports a fact that has one.
func (s Step) Reference() string {
	if f, isFact := s.Command.(fact); isFact {
		return f.report().Reference
	}
	return ""
}

// CheckReference returns [ErrReferenceExists] if the order has the fact that the
// step reports, and [ErrReferenceReused] if it has another by that name.
// A fact in another currency is neither, and is refused.
func (s Step) CheckReference(o *Order, review Review) error {
	f, isFact := s.Command.(fact)
	if !isFact {
		return nil
	}
	if sent := f.report().Currency; sent != "" && sent != o.Currency {
		return fault.New("/currency", "This is in %[1]s, but the order is in %[2]s, and Onceward converts nothing. Check that it is the right order, or send what it came to in %[2]s.", sent, o.Currency)
	}
	if f.report().Reference == "" {
		return nil
	}
	again := f.report().Again && review.Revision != 0
	var exists, reused bool
	f.compareWith(o, func(same, reversed bool) {
		// A late copy of a mistake that was reversed must not bring it back.
		exists = exists || same && (!reversed || !again)
		reused = reused || !same && !reversed
	})
	_, ships := f.(Ship)
	switch {
	case exists:
		return ErrReferenceExists
	case reused:
		return ErrReferenceReused
	case ships && o.ErasedAt != nil && review.Revision == 0:
		return fault.New("/expectedRevision", "The order was erased, which removed its shipments' references. Review its shipments, and send its revision.")
	default:
		return nil
	}
}

// withReversed returns an order's movements of one kind, followed by the reversed ones.
func withReversed[M Shipment | Return | Payment](standing []M, reversals []Reversal, movement func(Reversal) *M) []M {
	all := standing[:len(standing):len(standing)]
	for _, reversal := range reversals {
		if m := movement(reversal); m != nil {
			all = append(all, *m)
		}
	}
	return all
}
