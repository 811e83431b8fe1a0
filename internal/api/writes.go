package api

import (
	"net/http"
	"slices"

	"onceward/internal/fault"
	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders/input"
	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

// A writeKind says what a write needs to know of the order that it changes.
type writeKind int

const (
	aCreate   writeKind = iota + 1
	aDecision           // It needs the revision that was reviewed.
	aFact               // It needs that, or a reference.
)

// write serves a route that changes an order: inside the key middleware, or as a preview.
func (s *server) write(kind writeKind, decide decider) http.HandlerFunc {
	keyed := idempotency.Middleware[store.Change]{
		Guard: s.guard, Owner: func(r *http.Request) string { return callOf(r).Owner }, Check: readReview, Queue: queueOf, Fail: s.fail,
	}.Wrap(s.handle(stage(decide)))
	previewed := s.handle(preview(decide))

	return func(w http.ResponseWriter, r *http.Request) {
		call := callOf(r)
		if call.kind = kind; r.URL.RawQuery != "" && r.URL.Query().Get("preview") == "true" {
			call.isPreview = true
			previewed(w, r)
		} else {
			keyed.ServeHTTP(w, r)
		}
	}
}

// stage hands the change to the middleware, and writes the answer that is sent once it is committed.
func stage(decide decider) handler {
	return func(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
		d, err := decide(r.Context(), r, idempotency.Body(r))
		if err != nil {
			return err
		}
		staged, err := store.NewChange(d.before, d.change, caller.Name)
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
}

// preview answers with the order as the write would leave it. It stages nothing, and looks at no key.
func preview(decide decider) handler {
	return func(w http.ResponseWriter, r *http.Request, _ tokens.Caller) error {
		body, err := web.ReadObject(w, r)
		if err != nil {
			return err
		}
		if err := readReview(r, body).Err(); err != nil {
			return err
		}
		ctx, cancel := web.WorkContext(r.Context())
		defer cancel()
		d, err := decide(ctx, r, body)
		if err != nil {
			return err
		}
		document, err := d.change.Order().Encode()
		if err == nil {
			err = web.Reserve(ctx, copies*len(document))
		}
		if err == nil {
			web.Send(w, r, http.StatusOK, "application/json", slices.Concat([]byte(`{"preview":`), document, []byte(`}`)))
		}
		return err
	}
}

// readReview is the one place that reads expectedRevision. The handler checks it against the order.
func readReview(r *http.Request, body jsondoc.Value) fault.Faults {
	call := callOf(r)
	if call.kind == aCreate {
		return nil
	}
	var err error
	call.review, err = input.Review(body, call.kind == aFact)
	return fault.In(err)
}

// queueOf has the facts about one order take turns. Each of them is to be recorded,
// whereas of the decisions on one revision all but the first are refused.
func queueOf(r *http.Request) string {
	if callOf(r).review.Revision == 0 {
		return web.PathParam(r, "id")
	}
	return ""
}

// withRequestFaults adds to a body's error what is wrong with a write's parameters and headers.
func withRequestFaults(r *http.Request, bodyErr error) error {
	q := web.ReadQuery(r, "preview")
	q.OneOf("preview", "true", "false")
	if q.Has("preview") && q.Get("preview") == "" { // It may come from an unset variable, and must not make a preview a write.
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
