package api

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"onceward/internal/fault"
	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/steps"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

// A write is a request to change an order, read as far as it can be before its key is looked up.
type write struct {
	review orders.Review
	steps  []steps.Sent
	isList bool
	decide func(context.Context) (decision, error)
}

type writeReader func(*http.Request, jsondoc.Value) (write, error)

// write serves a route that changes an order: inside the key middleware, or as a preview.
// A token needs one of the scopes, and those of each step, unless it only previews.
func (s *server) write(scopes tokens.Scopes, read writeReader) http.HandlerFunc {
	middleware := idempotency.Middleware[store.Change]{Guard: s.guard, Owner: func(r *http.Request) string { return callOf(r).Owner }, Fail: s.fail}
	keyed, previewed := s.require(scopes)(middleware.Serve(s.planner(read))), s.handle(preview(read))

	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" && r.URL.Query().Get("preview") == "true" {
			callOf(r).isPreview = true
			previewed(w, r)
		} else {
			keyed.ServeHTTP(w, r)
		}
	}
}

// planner checks the steps' scopes here, because a replay needs them too.
func (s *server) planner(read writeReader) idempotency.Planner {
	return func(r *http.Request, body jsondoc.Value) (idempotency.Plan, error) {
		sent, err := read(r, body)
		for _, step := range sent.steps {
			if lacking := step.Lacks(callOf(r).Scopes); lacking != 0 {
				return idempotency.Plan{}, missingScope(lacking)
			}
		}
		plan := idempotency.Plan{Handler: s.handle(sent.stage)}
		// Facts about one order take turns, since each of them is to be recorded.
		// Decisions need not: of those on one revision, all but the first are refused.
		if sent.review.Revision == 0 {
			plan.Queue = web.PathParam(r, "id")
		}
		return plan, err
	}
}

// stage hands the change to the middleware, and writes the answer that is sent once it is committed.
func (sent write) stage(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
	d, err := sent.decide(r.Context())
	if err != nil {
		return err
	}
	if d.change.ReversesRefund() && !caller.Scopes.HasAny(steps.RefundScopes) { // Reversing a refund needs another scope, and only the order shows whether the return had a refund.
		return missingScope(steps.RefundScopes)
	}
	staged, err := sent.encode(d, caller.Name)
	if err != nil {
		return err
	}
	idempotency.Stage(r, staged)
	if d.location != "" {
		w.Header().Set("Location", d.location)
	}
	w.WriteHeader(d.status)
	_, err = w.Write(staged.Body())
	return err
}

func (sent write) encode(d decision, actor string) (store.Change, error) {
	if !sent.isList {
		return store.NewChange(d.before, d.change, actor)
	}
	change, err := store.NewChangeWithin(steps.MaxBytes, d.before, d.change, actor)
	if errors.Is(err, store.ErrTooLarge) {
		err = fault.New("/"+steps.Member, "Each step stores the whole order, and together these would store more than %d MiB. Send fewer steps in one request.", steps.MaxBytes>>20)
	}
	return change, err
}

// preview answers with the order as the write would leave it. It stages nothing, and looks at no key.
func preview(read writeReader) handler {
	return func(w http.ResponseWriter, r *http.Request, _ tokens.Caller) error {
		body, err := web.ReadObject(w, r)
		if err != nil {
			return err
		}
		sent, err := read(r, body)
		if err != nil {
			return err
		}
		ctx, cancel := web.WorkContext(r.Context())
		defer cancel()
		d, err := sent.decide(ctx)
		if err != nil {
			return err
		}
		change, err := sent.encode(d, "")
		if err == nil {
			err = web.Reserve(ctx, change.Size()+(copies-1)*len(change.Document()))
		}
		if err == nil {
			web.Send(w, r, http.StatusOK, "application/json", slices.Concat([]byte(`{"preview":`), change.Document(), []byte(`}`)))
		}
		return err
	}
}

// withRequestFaults adds to a body's error what is wrong with a write's parameters and headers.
func withRequestFaults(r *http.Request, bodyErr error) error {
	q := web.ReadQuery(r, "preview")
	q.OneOf("preview", "true", "false")
	if q.Has("preview") && q.Get("preview") == "" { // An empty value may come from an unset variable, and must not turn a preview into a write.
		q.AddFault("preview", "Must be true or false. You can also leave it out.")
	}
	if r.Header["If-Match"] != nil {
		q.Faults = append(q.Faults, fault.Fault{Header: "If-Match", Detail: "It is not checked, so remove it. Send the revision that you reviewed as expectedRevision in the body."})
	}
	if q.Faults != nil {
		return append(q.Faults, fault.In(bodyErr)...)
	}
	return bodyErr
}
