package api

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
)

// A requestView is what became of a key, as callers see it.
type requestView struct {
	Key           string       `json:"key"`
	State         string       `json:"state"`
	CorrelationID string       `json:"correlationId,omitzero"`
	CreatedAt     orders.Time  `json:"createdAt,omitzero"`
	ExpiresAt     orders.Time  `json:"expiresAt,omitzero"`
	Method        string       `json:"method,omitzero"`
	Path          string       `json:"path,omitzero"`
	Response      responseView `json:"response,omitzero"`
}

type responseView struct {
	Status int            `json:"status"`
	Body   jsontext.Value `json:"body"`
}

func viewOf(record idempotency.Record) requestView {
	view := requestView{
		Key: record.Key.Name, State: "voided", CorrelationID: record.CorrelationID,
		CreatedAt: orders.At(record.CreatedAt), ExpiresAt: orders.At(record.ExpiresAt),
	}
	if !record.Voided() {
		view.State, view.Method, view.Path = "completed", record.Method, record.Path
		view.Response = responseView{record.Response.Status, record.Response.Body}
	}
	return view
}

func (v requestView) answer() ([]byte, error) {
	return json.Marshal(map[string]requestView{"request": v})
}

func (s *server) getRequest(r *http.Request) ([]byte, error) {
	key, err := keyInPath(r)
	if err != nil {
		return nil, err
	}
	switch record, err := s.guard.Find(storeContext(r), key); {
	case errors.Is(err, idempotency.ErrInProgress):
		return requestView{Key: key.Name, State: "processing"}.answer()
	case err != nil:
		return nil, err
	default:
		return viewOf(record).answer()
	}
}

func (s *server) voidRequest(r *http.Request) ([]byte, error) {
	key, err := keyInPath(r)
	if err != nil {
		return nil, err
	}
	record, err := s.guard.Void(r.Context(), key, callOf(r).correlationID)
	if completed, ok := errors.AsType[*idempotency.CompletedError](err); ok {
		err = cmp.Or(s.draw(r, len(completed.Record.Response.Body)), err)
	}
	if err != nil {
		return nil, err
	}
	return viewOf(record).answer()
}

func keyInPath(r *http.Request) (idempotency.Key, error) {
	c, q := callOf(r), readQuery(r)
	name, err := idempotency.PathKey(pathParam(r, "key"))
	if err != nil {
		q.refuse("key", sentence(err))
	}
	c.key = name
	return idempotency.Key{Owner: c.owner, Name: name}, q.faults.orNil()
}
