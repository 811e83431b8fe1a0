// Package steps has the one table of the steps that an order can take. The API's
// routes, lists of steps and the agents' tools are all made from it.
package steps

import (
	"net/http"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/tokens"
)

// A Kind is one row of the table.
type Kind struct {
	// Path follows /api/orders/{id}/ in the step's route, and is its name in a list.
	Path  string
	Scope tokens.Scopes
	// IsFact says that a reference can stand in for the revision that was reviewed.
	IsFact bool
	Read   input.StepReader
}

// The paths of the steps that others treat apart.
const (
	edit   = "edit" // Its route is PATCH on the order itself.
	erase  = "erase"
	refund = "return"
)

// All lists every step.
var All = []Kind{
	{Path: edit, Scope: tokens.Write, Read: input.Edit},
	{Path: "confirm", Scope: tokens.Write, Read: input.Confirm},
	{Path: "cancel", Scope: tokens.Write, Read: input.Cancel},
	{Path: "amend", Scope: tokens.Write, Read: input.Amend},
	{Path: "adjust", Scope: tokens.Write, Read: input.Adjust},
	{Path: "reopen", Scope: tokens.Write, Read: input.Reopen},
	{Path: "ship", Scope: tokens.Ship, IsFact: true, Read: input.Ship},
	{Path: "fulfill", Scope: tokens.Ship, Read: input.Fulfill},
	{Path: refund, Scope: tokens.Ship, IsFact: true, Read: input.Return},
	{Path: "shipments/{n}/amend", Scope: tokens.Ship, Read: input.AmendShipment},
	{Path: "shipments/{n}/reverse", Scope: tokens.Ship, Read: input.ReverseShipment},
	{Path: "returns/{n}/reverse", Scope: tokens.Ship, Read: input.ReverseReturn},
	{Path: "pay", Scope: tokens.Pay, IsFact: true, Read: input.Pay},
	{Path: "repay", Scope: tokens.Pay, IsFact: true, Read: input.Repay},
	{Path: "payments/{n}/reverse", Scope: tokens.Pay, Read: input.ReversePayment},
	{Path: erase, Scope: tokens.Erase, Read: input.Erase},
}

// Route returns the method and the pattern of the step's route.
func (k Kind) Route() (method, pattern string) {
	if k.Path == edit {
		return http.MethodPatch, "/api/orders/{id}"
	}
	return http.MethodPost, "/api/orders/{id}/" + k.Path
}

// RefundScopes are those of which a token needs one, besides Ship, to grant a refund or to reverse one.
const RefundScopes = tokens.Write | tokens.Pay

// A Sent is a step as it stands in a request, before its members are read.
type Sent struct {
	Kind
	Movement int // The number in its path.
	Body     jsondoc.Value
}

// Lacks returns the scopes of which the step needs one and a token has none, or 0.
func (s Sent) Lacks(held tokens.Scopes) tokens.Scopes {
	switch {
	case !held.HasAny(s.Scope):
		return s.Scope
	case s.Path == refund && input.Has(s.Body, "refund") && !held.HasAny(RefundScopes):
		return RefundScopes
	default:
		return 0
	}
}

// NeedsReview reports whether the request must name the revision that was reviewed.
func (s Sent) NeedsReview() bool { return !s.IsFact || !input.HasReference(s.Body) }

// Step reads the step's members, but for those named.
func (s Sent) Step(now orders.Time, except ...string) (orders.Step, error) {
	return s.Read(input.Request{Members: s.Body.Members(except...), Movement: s.Movement, Now: now})
}
