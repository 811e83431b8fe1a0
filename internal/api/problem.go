package api

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/idempotency"
	"onceward/internal/metrics"
	"onceward/internal/orders"
)

var (
	errUnauthorized  = errors.New("unauthorized")
	errForbidden     = errors.New("forbidden")
	errNoRoute       = errors.New("no such route")
	errNoMethod      = errors.New("no such method")
	errMediaType     = errors.New("unsupported media type")
	errTooLarge      = errors.New("body too large")
	errMalformed     = errors.New("malformed JSON")
	errOrderNotFound = errors.New("order not found")
	errCursorExpired = errors.New("cursor expired")
	errOrderExists   = errors.New("order exists")
)

type problemType struct {
	is        error
	status    int
	code      string
	retryable bool
	outcome   metrics.Outcome
	title     string
	detail    string // Unless the error has a better one.
}

// problemTypes is the one table from error to answer, in order of precedence.
var problemTypes = []problemType{
	{errOverloaded, 503, "unavailable", true, metrics.Failed, "Unavailable",
		"The server is busy. Wait for Retry-After, then send the same request with the same key."},
	{idempotency.ErrUnavailable, 503, "unavailable", true, metrics.Failed, "Unavailable",
		"The store did not answer, so a write may or may not have taken effect. Send the same request with the same key, or void the key."},
	{errUnauthorized, 401, "unauthorized", false, metrics.Refused, "Unauthorized",
		"Send a valid token, as Authorization: Bearer TOKEN."},
	{errForbidden, 403, "forbidden", false, metrics.Refused, "Forbidden", ""},
	{errNoRoute, 404, "not_found", false, metrics.Refused, "No such route",
		"Check the path against /openapi.yaml."},
	{errNoMethod, 405, "method_not_allowed", false, metrics.Refused, "Method not allowed", ""},
	{errMediaType, 415, "unsupported_media_type", false, metrics.Refused, "Unsupported media type",
		"Send the header Content-Type: application/json."},
	{errTooLarge, 413, "body_too_large", false, metrics.Refused, "Body too large",
		"A body is at most 2 MiB. Split the order, or shorten its text."},
	{errMalformed, 400, "malformed_json", false, metrics.Refused, "Malformed JSON", ""},
	{idempotency.ErrReused, 409, "request_key_reused", false, metrics.Reused, "Key reused",
		"This key belongs to a different request. Retry that one unchanged, or use a new key for a new intention."},
	{idempotency.ErrVoided, 409, "request_voided", false, metrics.Voided, "Request voided",
		"This key was voided, so the request took no effect. To carry it out after all, use a new key."},
	{idempotency.ErrInProgress, 409, "request_in_progress", true, metrics.InProgress, "Request in progress",
		"The same request is still running. Wait for Retry-After, then send it again with the same key."},
	{idempotency.ErrCompleted, 409, "request_completed", false, metrics.Refused, "Request completed",
		"The request had taken effect, so it cannot be voided. Its answer is in request.response."},
	{orders.ErrInvalid, 422, "invalid_request", false, metrics.Refused, "Invalid request", ""},
	{errOrderNotFound, 404, "order_not_found", false, metrics.Refused, "Order not found",
		"You have no order with this ID. Check it, letter case included."},
	{idempotency.ErrNotFound, 404, "request_not_found", false, metrics.Refused, "Request not found",
		"Nothing is recorded for this key, but the request may still be on its way. To be sure, retry it or void the key."},
	{errCursorExpired, 410, "cursor_expired", false, metrics.Refused, "Cursor expired",
		"Your feed does not hold this cursor's event; the store may have been restored. Read the feed from its start, and reconcile by order ID."},
	{errOrderExists, 409, "order_exists", false, metrics.Refused, "Order exists",
		"An order has this ID already. If it is the one that you meant, go on with it; otherwise use another ID."},
	{orders.ErrChanged, 409, "order_changed", false, metrics.Refused, "Order changed", ""},
	{orders.ErrUnfit, 422, "invalid_order", false, metrics.Refused, "Order not fit to be confirmed", ""},
}

var internalError = problemType{nil, 500, "internal_error", true, metrics.Failed, "Internal error",
	"The server has a bug, and nothing was changed. Retry with the same key, and report the correlationId."}

// A problem is an error as RFC 9457 has it.
type problem struct {
	Type          string         `json:"type"`
	Title         string         `json:"title"`
	Status        int            `json:"status"`
	Detail        string         `json:"detail"`
	Code          string         `json:"error"`
	Retryable     bool           `json:"retryable"`
	CorrelationID string         `json:"correlationId"`
	Errors        faults         `json:"errors,omitzero"`
	Original      original       `json:"original,omitzero"`
	Request       requestView    `json:"request,omitzero"`
	Order         jsontext.Value `json:"order,omitzero"`
}

type original struct {
	Method        string `json:"method"`
	Path          string `json:"path"`
	CorrelationID string `json:"correlationId"`
}

// A detailedError gives a row of the table the particulars of one case.
type detailedError struct {
	error
	detail string
	order  []byte // As it is now.
}

func (e *detailedError) Unwrap() error { return e.error }

func because(err error, detail string) error { return &detailedError{error: err, detail: detail} }

func fail(w http.ResponseWriter, r *http.Request, err error) {
	t := internalError
	if row := slices.IndexFunc(problemTypes, func(t problemType) bool { return errors.Is(err, t.is) }); row >= 0 {
		t = problemTypes[row]
	}
	c := callOf(r)
	if c.outcome != "" {
		c.outcome = t.outcome
	}
	if t.status >= 500 {
		c.failure = err
	}
	if t.retryable && t.status != http.StatusInternalServerError && w.Header().Get("Retry-After") == "" {
		w.Header().Set("Retry-After", "1")
	}
	if t.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="onceward"`)
	}
	p := problem{
		Type: "urn:onceward:error:" + t.code, Title: t.title, Status: t.status, Detail: t.detail,
		Code: t.code, Retryable: t.retryable, CorrelationID: c.correlationID,
	}
	p.addParticulars(err)
	// A path or a parameter's name may be any bytes; with that allowed, this cannot fail.
	body, _ := json.Marshal(&p, jsontext.AllowInvalidUTF8(true))
	send(w, r, t.status, "application/problem+json", body)
}

func (p *problem) addParticulars(err error) {
	if e, ok := errors.AsType[*detailedError](err); ok {
		p.Detail, p.Order = cmp.Or(e.detail, p.Detail), e.order
	}
	if e, ok := errors.AsType[*idempotency.ReusedError](err); ok {
		p.Original = original{e.Original.Method, e.Original.Path, e.Original.CorrelationID}
	}
	if e, ok := errors.AsType[*idempotency.CompletedError](err); ok {
		p.Request = viewOf(e.Record)
	}
	if found := faultsIn(err); found != nil {
		p.Errors = found[:min(len(found), orders.MaxFaults)]
		p.Detail = p.Errors.Error()
	}
}
