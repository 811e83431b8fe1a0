package input

import (
	"strings"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

// A Request is what a step is read from.
type Request struct {
	// Members are those of the body, but for the key and the review.
	Members jsondoc.Members
	// Movement is the number of the shipment, return or payment that the path names.
	Movement int
	Now      orders.Time
}

// A StepReader reads one kind of step, as [Confirm] and [Ship] do.
type StepReader func(Request) (orders.Step, error)

// A stepBody is the members of a step that takes "at".
type stepBody struct {
	reader
	members map[string]jsondoc.Value
	at      *orders.Time
}

// readBody reads "at", and refuses any other member that is not known.
func readBody(request Request, known ...string) *stepBody {
	b := readUndated(request, append(known, "at")...)
	b.at = b.timeOrDate(b.members["at"])
	if b.at != nil && *b.at > request.Now+orders.Day {
		b.Add("/at", "Must be at most a day ahead of now, which is %s. Check the year and the offset.", request.Now)
	}
	return b
}

func readUndated(request Request, known ...string) *stepBody {
	b := &stepBody{members: make(map[string]jsondoc.Value, len(known))}
	for _, name := range known {
		b.members[name] = jsondoc.Value{}
	}
	for name, v := range request.Members {
		if _, isKnown := b.members[name]; isKnown {
			b.members[name] = v
		} else {
			b.unknown(name, v, known)
		}
	}
	return b
}

func (b *stepBody) step(command orders.Command) (orders.Step, error) {
	return orders.Step{Command: command, At: b.at}, b.Err()
}

func (b *stepBody) reason() string { return b.text(b.members["reason"], maxLongText) }

// Confirm reads [orders.Confirm].
func Confirm(request Request) (orders.Step, error) { return readBody(request).step(orders.Confirm{}) }

// Fulfill reads [orders.Fulfill].
func Fulfill(request Request) (orders.Step, error) { return readBody(request).step(orders.Fulfill{}) }

// Reopen reads [orders.Reopen].
func Reopen(request Request) (orders.Step, error) { return readBody(request).step(orders.Reopen{}) }

// Erase reads [orders.Erase].
func Erase(request Request) (orders.Step, error) {
	const example = `["billingAddress", "metadata.invoice"]`
	b := readUndated(request, "keep")
	var c orders.Erase
	keep := b.members["keep"]
	if !blank(keep) && keep.Kind() != jsondoc.Array || keep.Len() > 1+orders.MaxMetadata {
		b.fault(keep, "Must be an array of at most %d names, such as %s.", 1+orders.MaxMetadata, example)
		return b.step(c)
	}
	for _, v := range keep.Elements() {
		if name := v.Text(); name != orders.KeepBillingAddress && !strings.HasPrefix(name, orders.KeepMetadata) {
			b.fault(v, "Only the billing address and names of the metadata can be kept, as in %s.", example)
		}
		c.Keep = append(c.Keep, v.Text())
	}
	return b.step(c)
}

// Cancel reads [orders.Cancel].
func Cancel(request Request) (orders.Step, error) {
	b := readBody(request, "reason", "keepRefunds")
	return b.step(orders.Cancel{Reason: b.reason(), KeepRefunds: b.flag(b.members["keepRefunds"])})
}

// Review reads expectedRevision and expectedUpdatedAt. isFact says that a reference would do in their place.
func Review(body jsondoc.Value, isNeeded, isFact bool) (orders.Review, error) {
	const maxRevision = 1<<53 - 1 // The largest that every JSON reader keeps exact.
	var r reader
	sent := body.Member(RevisionMember)
	revision, ok := sent.WholeNumber(1, maxRevision)
	if !ok && (isNeeded || !blank(sent)) {
		advice := ""
		if isFact {
			advice = " To report a fact without one, send its reference: its name in the system where it happened."
		}
		r.Add("/"+RevisionMember, "Send the revision of the order that you reviewed: a whole number from 1 to 2^53-1, without quotes.%s", advice)
	}
	review := orders.Review{Revision: revision, UpdatedAt: r.instant(body.Member(UpdatedAtMember))}
	return review, r.Err()
}

// The members that [Review] reads.
const (
	RevisionMember  = "expectedRevision"
	UpdatedAtMember = "expectedUpdatedAt"
)
