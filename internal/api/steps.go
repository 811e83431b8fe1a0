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

type decider func(ctx context.Context, r *http.Request, body jsondoc.Value) (decision, error)

func (s *server) createOrder(ctx context.Context, r *http.Request, body jsondoc.Value) (decision, error) {
	order, err := input.NewOrder(body.Members(idempotency.KeyMember))
	var change orders.Change
	if err == nil {
		change, err = order.Create(orders.At(s.config.Now()))
	}
	// An order that is only unfit to be confirmed is told first if its ID is taken.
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

func (s *server) reviseOrder(read input.StepReader) decider {
	return func(ctx context.Context, r *http.Request, body jsondoc.Value) (decision, error) {
		owner, id, review, now := callOf(r).Owner, web.PathParam(r, "id"), callOf(r).review, orders.At(s.config.Now())
		step, err := readStep(read, r, body, now)
		if err != nil {
			return decision{}, err
		}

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
			change, err = step.Apply(order, orders.Occasion{Now: now, Restored: current.Restored, LastTime: lastTime})
		}

		if errors.Is(err, orders.ErrChanged) || errors.Is(err, orders.ErrReferenceExists) || errors.Is(err, orders.ErrReferenceReused) {
			err = &conflictError{err, current.Document}
		}
		return decision{before: order, change: change, status: http.StatusOK}, err
	}
}

func readStep(read input.StepReader, r *http.Request, body jsondoc.Value, now orders.Time) (orders.Step, error) {
	// Text that is no number, or too large a one, becomes a number that no movement has.
	movement, _ := strconv.Atoi(web.PathParam(r, "n"))
	members := body.Members(idempotency.KeyMember, input.RevisionMember, input.UpdatedAtMember)
	step, err := read(input.Request{Members: members, Movement: movement, Now: now})
	return step, withRequestFaults(r, err)
}

func loadOrder(ctx context.Context, read orderReader, owner, id string) (*orders.Order, store.Current, error) {
	current, err := findOrder(ctx, read, owner, id)
	if err != nil {
		return nil, current, err
	}
	order, err := orders.Decode(current.Document)
	return &order, current, err
}
