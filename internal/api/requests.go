package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/fault"
	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/tokens"
	"onceward/internal/web"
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
		Key: record.Key.Name, State: string(record.State), CorrelationID: record.CorrelationID,
		CreatedAt: orders.At(record.CreatedAt), ExpiresAt: orders.At(record.ExpiresAt),
	}
	if record.State == idempotency.Completed {
		view.Method, view.Path = record.Method, record.Path
		view.Response = responseView{record.Response.Status, record.Response.Body}
	}
	return view
}

func (v requestView) encode() ([]byte, error) {
	return json.Marshal(map[string]requestView{"request": v})
}

func (s *server) getRequest(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	key, err := keyInPath(r, caller)
	if err != nil {
		return nil, err
	}
	switch record, err := s.guard.Find(ctx, key); {
	case errors.Is(err, idempotency.ErrInProgress):
		return requestView{Key: key.Name, State: "processing"}.encode()
	case err != nil:
		return nil, err
	default:
		return viewOf(record).encode()
	}
}

func (s *server) voidRequest(ctx context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	key, err := keyInPath(r, caller)
	if err != nil {
		return nil, err
	}
	record, err := s.guard.Void(ctx, key, web.CorrelationID(r))
	if err != nil {
		return nil, err
	}
	return viewOf(record).encode()
}

func keyInPath(r *http.Request, caller tokens.Caller) (idempotency.Key, error) {
	q := web.ReadQuery(r)
	name, err := idempotency.PathKey(web.PathParam(r, "key"))
	if err != nil {
		q.AddFault("key", fault.Sentence(err))
	}
	web.Log(r).Key = name
	return idempotency.Key{Owner: caller.Owner, Name: name}, q.Faults.Err()
}
