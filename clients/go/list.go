package onceward

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
)

// Steps takes several steps in one request. All of them take effect, or none.
// With an [ID], each must be a fact with a reference, and it is a success if all are there already.
func (c *Client) Steps(ctx context.Context, order Target, steps []ListedStep, options ...Option) (*Order, error) {
	return step(ctx, c, "steps", order, StepList{Steps: steps}, options)
}

// A ListedStep is one step for [Client.Steps], or for a [NewOrder]. Make it with [PayStep] and its like.
type ListedStep struct {
	members map[string]json.RawMessage
	err     error
}

// MarshalJSON implements [json.Marshaler].
func (s ListedStep) MarshalJSON() ([]byte, error) {
	if s.err != nil {
		return nil, s.err
	}
	return json.Marshal(s.members)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (s *ListedStep) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &s.members) }

func listed[Body any](name string, body Body) ListedStep {
	members, err := membersOf(body)
	if err != nil {
		return ListedStep{err: fmt.Errorf("in the step %s: %w", name, err)}
	}
	if string(members["expectedRevision"]) == "0" { // The body's type has this member, and the list has the review.
		delete(members, "expectedRevision")
	}
	members["step"] = strconv.AppendQuote(nil, name)
	return ListedStep{members: members}
}

// EditStep is [Client.Edit] in a list.
func EditStep(body OrderEdit) ListedStep { return listed("edit", body) }

// ConfirmStep is [Client.Confirm] in a list.
func ConfirmStep(body Step) ListedStep { return listed("confirm", body) }

// CancelStep is [Client.Cancel] in a list.
func CancelStep(body Cancellation) ListedStep { return listed("cancel", body) }

// AmendStep is [Client.Amend] in a list.
func AmendStep(body Amendment) ListedStep { return listed("amend", body) }

// AdjustStep is [Client.Adjust] in a list.
func AdjustStep(body Adjustment) ListedStep { return listed("adjust", body) }

// ReopenStep is [Client.Reopen] in a list.
func ReopenStep(body Step) ListedStep { return listed("reopen", body) }

// FulfillStep is [Client.Fulfill] in a list.
func FulfillStep(body Step) ListedStep { return listed("fulfill", body) }

// ShipStep is [Client.Ship] in a list.
func ShipStep(body NewShipment) ListedStep { return listed("ship", body) }

// ReturnStep is [Client.Return] in a list.
func ReturnStep(body NewReturn) ListedStep { return listed("return", body) }

// PayStep is [Client.Pay] in a list.
func PayStep(body NewPayment) ListedStep { return listed("pay", body) }

// RepayStep is [Client.Repay] in a list.
func RepayStep(body NewPayment) ListedStep { return listed("repay", body) }

// AmendShipmentStep is [Client.AmendShipment] in a list.
func AmendShipmentStep(number int, body ShipmentAmendment) ListedStep {
	return listed(fmt.Sprintf("shipments/%d/amend", number), body)
}

// ReverseShipmentStep is [Client.ReverseShipment] in a list.
func ReverseShipmentStep(number int, body NewReversal) ListedStep {
	return listed(fmt.Sprintf("shipments/%d/reverse", number), body)
}

// ReverseReturnStep is [Client.ReverseReturn] in a list.
func ReverseReturnStep(number int, body NewReversal) ListedStep {
	return listed(fmt.Sprintf("returns/%d/reverse", number), body)
}

// ReversePaymentStep is [Client.ReversePayment] in a list.
func ReversePaymentStep(number int, body NewReversal) ListedStep {
	return listed(fmt.Sprintf("payments/%d/reverse", number), body)
}
