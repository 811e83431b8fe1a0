package api

import (
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/fault"
	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/web"
)

var (
	errUnauthorized     = errors.New("unauthorized")
	errForbidden        = errors.New("forbidden")
	errNoRoute          = errors.New("no such route")
	errNoMethod         = errors.New("no such method")
	errOrderNotFound    = errors.New("order not found")
	errRevisionNotFound = errors.New("revision not found")
	errCursorExpired    = errors.New("cursor expired")
	errOrderExists      = errors.New("order exists")
)

type problemType struct {
	is        error
	status    int
	code      string
	retryable bool
	title     string
	detail    string // It is used unless the error has a detail of its own.
}

const (
	writeInDoubt = "The store did not answer, so a write may or may not have taken effect. Send the same request with the same key, or void the key."
	readFailed   = "The store did not answer this read, and nothing was changed. Wait for Retry-After, then ask again."
	// factAdvice goes with the refusals whose usual remedy, a new key, would record a fact twice.
	factAdvice = " But if this reports something that has happened, a new key alone could record it twice:" +
		" send its reference, leave expectedRevision out, and take reference_exists as done."
)

// problemTypes is the one table from error to answer, in order of precedence.
var problemTypes = []problemType{
	{web.ErrAtQuota, 503, "unavailable", true, "Unavailable",
		"Your owner holds its whole share of the server. Wait for Retry-After, then send the same request with the same key."},
	{web.ErrOverloaded, 503, "unavailable", true, "Unavailable",
		"The server is busy. Wait for Retry-After, then send the same request with the same key."},
	{idempotency.ErrUnavailable, 503, "unavailable", true, "Unavailable",
		writeInDoubt},
	{errUnauthorized, 401, "unauthorized", false, "Unauthorized",
		"Send a valid token, as Authorization: Bearer TOKEN."},
	{errForbidden, 403, "forbidden", false, "Forbidden", ""},
	{errNoRoute, 404, "not_found", false, "No such route", ""},
	{errNoMethod, 405, "method_not_allowed", false, "Method not allowed", ""},
	{web.ErrMediaType, 415, "unsupported_media_type", false, "Unsupported media type",
		"Send the header Content-Type: application/json."},
	{web.ErrTooLarge, 413, "body_too_large", false, "Body too large",
		"A body is at most 2 MiB. Split the order, or shorten its text."},
	{web.ErrIncomplete, 400, "malformed_json", true, "Malformed JSON",
		"The body was cut short, or took more than 30 seconds to arrive. Send it again, whole, with the same key."},
	{web.ErrMalformed, 400, "malformed_json", false, "Malformed JSON", ""},
	{idempotency.ErrReused, 409, "request_key_reused", false, "Key reused",
		"This key belongs to a different request. Retry that one unchanged, or use a new key for a new intention."},
	{idempotency.ErrVoided, 409, "request_voided", false, "Request voided",
		"This key was voided, so the request took no effect. To carry it out after all, use a new key."},
	{idempotency.ErrInProgress, 409, "request_in_progress", true, "Request in progress",
		"The same request is still running. Wait for Retry-After, then send it again with the same key."},
	{idempotency.ErrCompleted, 409, "request_completed", false, "Request completed",
		"The request had taken effect, so it cannot be voided. Its answer is in request.response."},
	{orders.ErrUnfit, 422, "invalid_order", false, "Order not fit to be confirmed", ""},
	{fault.ErrInvalid, 422, "invalid_request", false, "Invalid request", ""},
	{errOrderNotFound, 404, "order_not_found", false, "Order not found",
		"You have no order with this ID. Check it, letter case included."},
	{errRevisionNotFound, 404, "revision_not_found", false, "Revision not found", ""},
	{idempotency.ErrNotFound, 404, "request_not_found", false, "Request not found",
		"Nothing is recorded for this key, but the request may still be on its way. To be sure, retry it or void the key."},
	{errCursorExpired, 410, "cursor_expired", false, "Cursor expired",
		"Your feed does not hold this cursor's event; the store may have been restored. Go on from resumeCursor, or from the start if there is none, and skip the steps that you have handled."},
	{errOrderExists, 409, "order_exists", false, "Order exists",
		"An order has this ID already. If it is the one that you meant, go on with it; otherwise use another ID."},
	{orders.ErrReferenceExists, 409, "reference_exists", false, "Reference exists",
		`The order has recorded this already, so there is nothing to do. If it was reversed and should count after all, send "again": true with expectedRevision.`},
	{orders.ErrReferenceReused, 409, "reference_reused", false, "Reference reused",
		"The order has this reference with other lines or another amount. If that movement is wrong, reverse it and report this again. If this is another fact, give it its own reference."},
	{orders.ErrNoMovement, 404, "movement_not_found", false, "Movement not found",
		"The order's list has nothing of this number. It may have been reversed. Read the order, and use the member number, not a place in the list."},
	{orders.ErrChanged, 409, "order_changed", false, "Order changed", ""},
}

var internalError = problemType{nil, 500, "internal_error", true, "Internal error",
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
	Step          *int           `json:"step,omitzero"`
	Cause         orders.Cause   `json:"cause,omitzero"`
	Errors        fault.Faults   `json:"errors,omitzero"`
	Original      original       `json:"original,omitzero"`
	Request       requestView    `json:"request,omitzero"`
	Order         jsontext.Value `json:"order,omitzero"`
	ResumeCursor  string         `json:"resumeCursor,omitzero"`
}

type original struct {
	Method        string `json:"method"`
	Path          string `json:"path"`
	CorrelationID string `json:"correlationId"`
}

// A conflictError comes with the order as it is now.
type conflictError struct {
	error
	order []byte
}

// conflictWith adds to err the order that is in the way, as a read would give it.
func conflictWith(document []byte, err error) error {
	order, unreadable := orders.WithBalance(document)
	if unreadable != nil {
		return unreadable
	}
	return &conflictError{err, order}
}

func (e *conflictError) Unwrap() error { return e.error }

// problemFor returns what the table has for err, with what err adds to that.
func problemFor(err error) problem {
	t := internalError
	if row := slices.IndexFunc(problemTypes, func(t problemType) bool { return errors.Is(err, t.is) }); row >= 0 {
		t = problemTypes[row]
	}
	p := problem{Type: "urn:onceward:error:" + t.code, Title: t.title, Status: t.status, Detail: t.detail, Code: t.code, Retryable: t.retryable}
	p.addParticulars(err)
	return p
}

// fail answers with the problem for err.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	p := problemFor(err)
	p.CorrelationID = web.CorrelationID(r)
	p.advise(r, err)
	if p.Status >= http.StatusInternalServerError {
		web.Log(r).Failure = err
	}
	if errors.Is(err, web.ErrAtQuota) {
		s.config.Metrics.OwnerAtQuota()
	}
	waits := p.Status == http.StatusServiceUnavailable || errors.Is(err, idempotency.ErrInProgress)
	if waits && w.Header().Get("Retry-After") == "" {
		w.Header().Set("Retry-After", "1")
	}
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="onceward"`)
	}
	// A path or a parameter's name may be any bytes; with that allowed, this cannot fail.
	body, _ := json.Marshal(&p, jsontext.AllowInvalidUTF8(true))
	web.Send(w, r, p.Status, "application/problem+json", body)
}

// advise fits the detail to the kind of request.
func (p *problem) advise(r *http.Request, err error) {
	call := callOf(r)
	onlyReads := r.Method == http.MethodGet || r.Method == http.MethodHead || call.isPreview
	_, isExplained := errors.AsType[*web.ExplainedError](err)
	switch {
	case onlyReads && errors.Is(err, idempotency.ErrUnavailable) && !errors.Is(err, web.ErrOverloaded) && !isExplained:
		p.Detail = readFailed
	case call.isFact && (errors.Is(err, idempotency.ErrReused) || p.Cause == orders.StaleRevision):
		p.Detail += factAdvice
	case call.isFact && p.Cause == orders.WrongStatus:
		p.Detail += " Nothing was recorded, so its reference is still free: report it again once the status allows."
	}
}

func (p *problem) addParticulars(err error) {
	if e, ok := errors.AsType[*web.ExplainedError](err); ok {
		p.Detail = e.Detail
	}
	if e, ok := errors.AsType[*orders.StepError](err); ok {
		p.Step = &e.Index
	}
	if e, ok := errors.AsType[*conflictError](err); ok {
		p.Order = e.order
	}
	if e, ok := errors.AsType[*orders.ChangedError](err); ok {
		p.Detail, p.Cause = e.Detail, e.Cause
	}
	if e, ok := errors.AsType[*idempotency.ReusedError](err); ok {
		p.Original = original{e.Original.Method, e.Original.Path, e.Original.CorrelationID}
	}
	if e, ok := errors.AsType[*idempotency.CompletedError](err); ok {
		p.Request = viewOf(e.Record)
	}
	if e, ok := errors.AsType[*expiredError](err); ok {
		p.ResumeCursor = e.resume
	}
	if found := fault.In(err); found != nil {
		p.Errors = found[:min(len(found), fault.Max)]
		p.Detail = p.Errors.Error()
	}
}
