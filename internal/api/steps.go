package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"onceward/internal/fault"
	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/steps"
	"onceward/internal/store"
	"onceward/internal/web"
)

// The handlers here decide, and store nothing. writes.go stages what they decide,
// and the key middleware commits it if the order is still as they read it.

// A decision is what a write would do.
type decision struct {
	before   *orders.Order // Nil in a create.
	change   orders.Change
	status   int
	location string
}

func (s *server) readCreate(r *http.Request, body jsondoc.Value) (write, error) {
	list := steps.ListIn(body)
	decide := func(ctx context.Context) (decision, error) { return s.createOrder(ctx, r, body, list) }
	return write{steps: list.Steps, isList: len(list.Steps) > 0, decide: decide}, nil
}

func (s *server) createOrder(ctx context.Context, r *http.Request, body jsondoc.Value, list steps.List) (decision, error) {
	now := orders.At(s.config.Now())
	order, err := input.NewOrder(body.Members(idempotency.KeyMember, steps.Member))
	var change orders.Change
	if err == nil {
		change, err = order.Create(now)
	}
	// A taken ID is reported before invalid_order, since mending the order would not help.
	var unfit error
	if errors.Is(err, orders.ErrUnfit) {
		unfit, err = err, nil
	}
	following, listErr := list.Read(now)
	if err == nil {
		err = listErr
	}
	if err := withRequestFaults(r, err); err != nil {
		return decision{}, err
	}

	err = s.checkIDIsFree(ctx, callOf(r).Owner, order.ID)
	if errors.Is(err, errOrderExists) && following != nil {
		err = web.Explain(err, "An order has this ID already, so none of the steps was taken. If it is the one that you meant, "+
			"send those that it lacks to its own route for steps; otherwise use another ID.")
	}
	if err != nil {
		return decision{}, err
	}
	if unfit != nil {
		return decision{}, unfit
	}
	if change, err = following.AfterCreate(change); err != nil {
		return decision{}, asInvalidCreate(err)
	}
	return decision{change: change, status: http.StatusCreated, location: "/api/orders/" + url.PathEscape(change.Order().ID)}, nil
}

// asInvalidCreate rewords a step's 404 or 409. In a create no stored order is in the way, so the request itself is wrong.
func asInvalidCreate(err error) error {
	refused, ok := errors.AsType[*orders.StepError](err)
	if !ok || fault.In(err) != nil {
		return err
	}
	return orders.Step{}.Refusal(refused.Index, fault.New("", "%s", problemFor(err).Detail))
}

func (s *server) checkIDIsFree(ctx context.Context, owner, id string) error {
	if id == "" {
		return nil
	}
	existing, err := s.store.Order(ctx, owner, id)
	if err == nil && existing.Document != nil {
		// A caller relies on order_exists to mean that the order is stored for good, so that is checked with a durable read.
		existing, err = s.store.DurableOrder(ctx, owner, id)
	}
	if err == nil && existing.Document != nil {
		return conflictWith(existing.Document, errOrderExists)
	}
	return err
}

func (s *server) readStep(kind steps.Kind) writeReader {
	return func(r *http.Request, body jsondoc.Value) (write, error) {
		// Text that is no number, or too large a one, becomes a number that no movement has.
		movement, _ := strconv.Atoi(web.PathParam(r, "n"))
		sent := steps.Sent{Kind: kind, Movement: movement, Body: body}
		callOf(r).isFact = kind.IsFact
		review, err := input.Review(body, sent.NeedsReview(), kind.IsFact)

		decide := func(ctx context.Context) (decision, error) {
			step, err := sent.Step(orders.At(s.config.Now()), requestMembers...)
			if err := withRequestFaults(r, err); err != nil {
				return decision{}, err
			}
			return s.reviseOrder(ctx, r, step, review)
		}
		return write{review: review, steps: []steps.Sent{sent}, decide: decide}, err
	}
}

// requestMembers belong to a request, and not to its step.
var requestMembers = []string{idempotency.KeyMember, input.RevisionMember, input.UpdatedAtMember}

func (s *server) readList(r *http.Request, body jsondoc.Value) (write, error) {
	list := steps.ListIn(body)
	callOf(r).isFact = list.AreFacts()
	review, err := input.Review(body, list.NeedsReview(), list.AreFacts())

	decide := func(ctx context.Context) (decision, error) {
		read, err := list.Read(orders.At(s.config.Now()))
		if err == nil && read == nil {
			err = steps.ErrEmpty
		}
		if unknown := input.Only(body.Members(requestMembers...), steps.Member); unknown != nil {
			err = append(unknown, fault.In(err)...)
		}
		if err := withRequestFaults(r, err); err != nil {
			return decision{}, err
		}
		return s.reviseOrder(ctx, r, read, review)
	}
	return write{review: review, steps: list.Steps, isList: true, decide: decide}, err
}

// An intention is one step, or a list of them.
type intention interface {
	CheckReference(*orders.Order, orders.Review) error
	Apply(*orders.Order, orders.Occasion) (orders.Change, error)
}

func (s *server) reviseOrder(ctx context.Context, r *http.Request, step intention, review orders.Review) (decision, error) {
	owner, id := callOf(r).Owner, web.PathParam(r, "id")
	order, current, err := loadOrder(ctx, s.store.Order, owner, id)
	if err == nil && step.CheckReference(order, review) != nil {
		// A caller relies on reference_exists to mean that the fact is stored for good, so that is checked with a durable read.
		if order, current, err = loadOrder(ctx, s.store.DurableOrder, owner, id); err == nil {
			err = step.CheckReference(order, review)
		}
	}
	if err == nil {
		err = order.Expect(review)
	}
	var change orders.Change
	if err == nil {
		lastTime := func(what orders.EventType) (*orders.Time, error) { return s.store.LastTime(ctx, owner, id, what) }
		change, err = step.Apply(order, orders.Occasion{Now: orders.At(s.config.Now()), Review: review, Restored: current.Restored, LastTime: lastTime})
	}

	if errors.Is(err, orders.ErrChanged) || errors.Is(err, orders.ErrReferenceExists) || errors.Is(err, orders.ErrReferenceReused) {
		err = conflictWith(current.Document, err)
	}
	return decision{before: order, change: change, status: http.StatusOK}, err
}

func loadOrder(ctx context.Context, read orderReader, owner, id string) (*orders.Order, store.Current, error) {
	current, err := findOrder(ctx, read, owner, id)
	if err != nil {
		return nil, current, err
	}
	order, err := orders.Decode(current.Document)
	return &order, current, err
}
