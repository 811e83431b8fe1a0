package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

// The handlers here decide and stage, and store nothing. The key middleware
// commits their change, if the order is still at the revision that they read.

const (
	revisionMember = "expectedRevision"
	maxRevision    = 1<<53 - 1 // The largest that every JSON reader keeps exact.
)

func (s *server) keyed(check func(jsondoc.Value) web.Faults) web.Middleware {
	owner := func(r *http.Request) string { return callerOf(r).Owner }
	return idempotency.Middleware[store.Change]{Guard: s.guard, Owner: owner, Check: check, Fail: s.fail}.Wrap
}

func (s *server) createOrder(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
	input, err := orders.ReadInput(idempotency.Body(r).Members(idempotency.KeyMember))
	if err := withNoQuery(r, err); err != nil {
		return err
	}
	if input.ID != "" {
		if err := s.checkIDIsFree(r.Context(), caller.Owner, input.ID); err != nil {
			return err
		}
	}
	change, err := orders.Create(input, orders.At(s.config.Now()))
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/api/orders/"+url.PathEscape(change.Order().ID))
	return stage(w, r, http.StatusCreated, nil, change, caller)
}

func (s *server) checkIDIsFree(ctx context.Context, owner, id string) error {
	existing, err := s.store.Order(ctx, owner, id)
	if err == nil && existing != nil {
		// A caller takes order_exists to mean that its order is safely stored.
		existing, err = s.store.DurableOrder(ctx, owner, id)
	}
	if err == nil && existing != nil {
		return &conflictError{errOrderExists, existing}
	}
	return err
}

// A stepReader is one of the functions of package orders, such as [orders.ReadConfirm].
type stepReader func(jsondoc.Members) (orders.Step, error)

func (s *server) reviseOrder(read stepReader) handler {
	return func(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
		ctx, body := r.Context(), idempotency.Body(r)
		step, err := read(body.Members(idempotency.KeyMember, revisionMember))
		if err := withNoQuery(r, err); err != nil {
			return err
		}
		document, err := s.loadOrder(ctx, caller.Owner, web.PathParam(r, "id"))
		if err != nil {
			return err
		}
		order, err := orders.Decode(document)
		if err != nil {
			return err
		}

		var change orders.Change
		if err = order.Expect(expectedRevision(body)); err == nil {
			happened := func(what orders.EventType) (bool, error) { return s.store.Happened(ctx, caller.Owner, order.ID, what) }
			change, err = step(order, orders.At(s.config.Now()), happened)
		}
		if errors.Is(err, orders.ErrChanged) {
			return &conflictError{err, document}
		}
		if err != nil {
			return err
		}
		return stage(w, r, http.StatusOK, &order, change, caller)
	}
}

// stage hands the change to the middleware, and writes the answer that is sent once it is committed.
func stage(w http.ResponseWriter, r *http.Request, status int, before *orders.Order, change orders.Change, caller tokens.Caller) error {
	staged, err := store.NewChange(before, change, caller.Name)
	if err != nil {
		return err
	}
	idempotency.Stage(r, staged)
	w.WriteHeader(status)
	_, err = w.Write(staged.Answer())
	return err
}

// expectedRevision returns 0 if the body has no valid one.
func expectedRevision(body jsondoc.Value) int64 {
	revision, _ := body.Member(revisionMember).WholeNumber(1, maxRevision)
	return revision
}

func checkRevision(body jsondoc.Value) web.Faults {
	if expectedRevision(body) != 0 {
		return nil
	}
	return web.Faults{web.AtPointer("/"+revisionMember, "Send the revision of the order that you reviewed: a whole number from 1 to 2^53-1, without quotes.")}
}

// withNoQuery adds to a body's error any parameters, on a route that takes none.
func withNoQuery(r *http.Request, bodyErr error) error {
	if unwanted := web.ReadQuery(r).Faults; unwanted != nil {
		return append(unwanted, faultsIn(bodyErr)...)
	}
	return bodyErr
}
