package api

import (
	"errors"
	"net/http"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/store"
)

// The handlers here decide and stage. They write nothing: the middleware commits
// what they return, if the order still stands at the revision that they read.

func (s *server) createOrder(r *http.Request, attempt idempotency.Request) (idempotency.Response, store.Change, error) {
	input, err := orders.ReadInput(attempt.Body.Members(idempotency.KeyMember))
	if err := withNoQuery(r, err); err != nil {
		return refuse(err)
	}
	if input.ID != "" {
		switch existing, err := s.loadOrder(r, input.ID); {
		case err == nil:
			return refuse(&detailedError{error: errOrderExists, order: existing})
		case !errors.Is(err, errOrderNotFound):
			return refuse(err)
		}
	}
	change, err := orders.Create(input, orders.At(time.Now()))
	if err != nil {
		return refuse(err)
	}
	return s.stage(r, idempotency.Response{Status: http.StatusCreated, Location: "/api/orders/" + change.Order.ID}, change)
}

// A step takes an order to its next revision.
type step func(orders.Order, orders.Time) (orders.Change, error)

func (s *server) reviseOrder(read func(jsondoc.Members) (step, error)) keyedHandler {
	return func(r *http.Request, attempt idempotency.Request) (idempotency.Response, store.Change, error) {
		apply, err := read(attempt.Body.Members(idempotency.KeyMember, revisionMember))
		if err := withNoQuery(r, err); err != nil {
			return refuse(err)
		}
		document, err := s.loadOrder(r, pathParam(r, "id"))
		if err == nil {
			err = s.draw(r, 2*len(document)) // For the order once it is decoded.
		}
		if err != nil {
			return refuse(err)
		}
		order, err := store.Decode(document)
		if err != nil {
			return refuse(err)
		}

		var change orders.Change
		if err = order.Expect(expectedRevision(attempt.Body)); err == nil {
			change, err = apply(order, orders.At(time.Now()))
		}
		if errors.Is(err, orders.ErrChanged) {
			return refuse(&detailedError{err, err.Error(), document})
		}
		if err != nil {
			return refuse(err)
		}
		return s.stage(r, idempotency.Response{Status: http.StatusOK}, change)
	}
}

func readEdit(members jsondoc.Members) (step, error) {
	edit, err := orders.ReadEdit(members)
	return func(o orders.Order, now orders.Time) (orders.Change, error) { return o.Edit(edit, now) }, err
}

func readConfirm(members jsondoc.Members) (step, error) {
	return orders.Order.Confirm, orders.ReadNothing(members)
}

func readFulfill(members jsondoc.Members) (step, error) {
	return orders.Order.Fulfill, orders.ReadNothing(members)
}

func readCancel(members jsondoc.Members) (step, error) {
	reason, err := orders.ReadReason(members)
	return func(o orders.Order, now orders.Time) (orders.Change, error) { return o.Cancel(reason, now) }, err
}

func (s *server) stage(r *http.Request, response idempotency.Response, change orders.Change) (idempotency.Response, store.Change, error) {
	staged := store.Stage(change)
	response.Body = orderAnswer(staged.Document)
	// The answer holds the document, so one copy serves as both.
	staged.Document = response.Body[len(answerPrefix) : len(response.Body)-len(answerSuffix)]
	return response, staged, s.draw(r, len(response.Body))
}

func refuse(err error) (idempotency.Response, store.Change, error) {
	return idempotency.Response{}, store.Change{}, err
}
