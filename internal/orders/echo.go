package orders

import (
	"slices"
	"strconv"

	"onceward/internal/fault"
)

// An Echo is the members that the server sets, as an edit sent them back. They
// are allowed so that an order that was read can be sent whole.
type Echo struct {
	Texts         []EchoedText
	Paid, Balance *Amount
	Payments      []Payment
	Reversals     []Reversal
}

// An EchoedText is a member such as id or updatedAt, written as the server writes it.
type EchoedText struct{ Name, Text string }

func (e *Echo) check(o *Order, faults *fault.Faults) {
	stored := map[string]string{
		"id": o.ID, "status": string(o.Status), "revision": strconv.FormatInt(o.Revision, 10),
		"createdAt": o.CreatedAt.String(), "updatedAt": o.UpdatedAt.String(),
	}
	if o.ErasedAt != nil {
		stored["erasedAt"] = o.ErasedAt.String()
	}
	for _, sent := range e.Texts {
		if sent.Text != stored[sent.Name] {
			faults.Add("/"+sent.Name, "An edit cannot change %s, which is %q. Leave it out, or send it back unchanged.", sent.Name, stored[sent.Name])
		}
	}

	mustMatch := func(name string, sent, same bool) {
		if sent && !same {
			faults.Add("/"+name, "An edit cannot change %s. Leave it out, or send it back unchanged. To record money, use pay or repay.", name)
		}
	}
	mustMatch("payments", e.Payments != nil, slices.EqualFunc(e.Payments, o.Payments, Payment.equals))
	mustMatch("paid", e.Paid != nil, sameAmount(e.Paid, o.Paid))
	mustMatch("balance", e.Balance != nil, sameAmount(e.Balance, o.Balance))
	// A draft has had no movement but payments.
	mustMatch("reversals", e.Reversals != nil, slices.EqualFunc(e.Reversals, o.Reversals, func(a, b Reversal) bool {
		return a.Payment != nil && b.Payment != nil && a.Payment.equals(*b.Payment) && a.Reason == b.Reason && a.At == b.At
	}))
}

func sameAmount(a, b *Amount) bool { return (a == nil) == (b == nil) && orZero(a).equals(orZero(b)) }
