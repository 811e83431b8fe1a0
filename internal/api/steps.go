package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"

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
	return write{decide: func(ctx context.Context) (decision, error) { return s.createOrder(ctx, r, body) }}, nil
}

func (s *server) createOrder(ctx context.Context, r *http.Request, body jsondoc.Value) (decision, error) {
	order, err := input.NewOrder(body.Members(idempotency.KeyMember))
	var change orders.Change
	if err == nil {
		change, err = order.Create(orders.At(s.config.Now()))
	}
	// A taken ID is reported before invalid_order, since mending the order would not help.
	var unfit error
	if errors.Is(err, orders.ErrUnfit) {
		unfit, err = err, nil
	}
	if err := withRequestFaults(r, err); err != nil {
		return decision{}, err
	}
	if err := s.checkIDIsFree(ctx, callOf(r).Owner, order.ID); err != nil {
		return decision{}, err
	}
	if unfit != nil {
		return decision{}, unfit
	}
	return decision{change: change, status: http.StatusCreated, location: "/api/orders/" + url.PathEscape(change.Order().ID)}, nil
}

func (s *server) checkIDIsFree(ctx context.Context, owner, id string) error {
	if id == "" {
		return nil
	}
	existing, err := s.store.Order(ctx, owner, id)
	if err == nil && existing.Document != nil {
		// A caller takes order_exists to mean that its order is safely stored.
		existing, err = s.store.DurableOrder(ctx, owner, id)
	}
	if err == nil && existing.Document != nil {
		return &conflictError{errOrderExists, existing.Document}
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

		return write{review, []steps.Sent{sent}, func(ctx context.Context) (decision, error) {
			step, err := sent.Step(orders.At(s.config.Now()), idempotency.KeyMember, input.RevisionMember, input.UpdatedAtMember)
			if err := withRequestFaults(r, err); err != nil {
				return decision{}, err
			}
			return s.reviseOrder(ctx, r, step, review)
		}}, err
	}
}

func (s *server) reviseOrder(ctx context.Context, r *http.Request, step orders.Step, review orders.Review) (decision, error) {
	owner, id := callOf(r).Owner, web.PathParam(r, "id")
	order, current, err := loadOrder(ctx, s.store.Order, owner, id)
	if err == nil && step.CheckReference(order, review) != nil {
		// A caller takes reference_exists to mean that its fact is safely stored.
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
		change, err = step.Apply(order, orders.Occasion{Now: orders.At(s.config.Now()), Restored: current.Restored, LastTime: lastTime})
	}

	if errors.Is(err, orders.ErrChanged) || errors.Is(err, orders.ErrReferenceExists) || errors.Is(err, orders.ErrReferenceReused) {
		err = &conflictError{err, current.Document}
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
