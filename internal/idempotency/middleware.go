package idempotency

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"onceward/internal/fault"
	"onceward/internal/jsondoc"
	"onceward/internal/web"
)

// Middleware makes a handler safe to retry, if the handler has no effect but the change
// that it hands to [Stage], and answers with that change's body. The package's example shows one.
//
// The handler writes to a buffer. A 2xx is committed with the staged change, and
// only then sent. Any other answer is a refusal, and leaves the key free. The
// handler runs again, with a new buffer, if another request commits first.
type Middleware[C Change] struct {
	Guard *Guard[C]
	// Owner says whose keys a request uses.
	Owner func(*http.Request) string
	Fail  web.ErrorWriter
}

// RequestBudget is the Budget for a Guard behind the middleware: each request's own.
var RequestBudget = Budget{WorkContext: web.WorkContext, Postpone: web.PostponeDeadline, MarkMemory: web.MarkMemory}

// A Plan is how one request is to be carried out.
type Plan struct {
	Handler http.Handler
	Queue   string // As in an [Attempt].
}

// A Planner reads a body before its key is looked up, so its error is reported even if the key is in use.
type Planner func(*http.Request, jsondoc.Value) (Plan, error)

// Wrap returns the guarded handler.
func (m Middleware[C]) Wrap(next http.Handler) http.Handler {
	return m.Serve(func(*http.Request, jsondoc.Value) (Plan, error) { return Plan{Handler: next}, nil })
}

// Serve is like Wrap, for a handler that depends on the request's body.
func (m Middleware[C]) Serve(planner Planner) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, body, plan, err := read(w, r, planner)
		if err != nil {
			m.writeError(w, r, err)
			return
		}
		attempt := Attempt{
			Key:       Key{m.Owner(r), key},
			Operation: Operation{FingerprintOf(r.Method, r.URL.Path, body), r.Method, web.CanonicalPath(r), web.CorrelationID(r)},
			Queue:     plan.Queue,
		}

		var last *buffer[C]
		result, err := m.Guard.Run(r.Context(), attempt, func(ctx context.Context) (Response, C, error) {
			last = runHandler[C](ctx, plan.Handler, r, body)
			return last.result()
		})
		if err != nil {
			m.writeError(w, r, err)
			return
		}
		if !result.Replayed {
			maps.Copy(w.Header(), last.header)
		}
		send(w, r, result)
	})
}

// read reports what is wrong with the key together with the planner's faults.
func read(w http.ResponseWriter, r *http.Request, planner Planner) (key string, body jsondoc.Value, plan Plan, err error) {
	// The header is read first, so that the log names the key even if the body is refused.
	headerKey, headerErr := HeaderKey(r.Header[KeyHeader])
	logAttempt(r, headerKey)
	if body, err = web.ReadObject(w, r); err != nil {
		return "", body, plan, err
	}
	memberKey, memberErr := MemberKey(body.Member(KeyMember))
	key = cmp.Or(headerKey, memberKey)
	logAttempt(r, key)

	var faults fault.Faults
	if headerErr != nil {
		faults = append(faults, fault.Fault{Header: KeyHeader, Detail: fault.Sentence(headerErr)})
	}
	switch {
	case memberErr != nil:
		faults = append(faults, fault.AtPointer("/"+KeyMember, fault.Sentence(memberErr)))
	case key == "" && headerErr == nil:
		faults = append(faults, fault.Fault{Header: KeyHeader, Detail: missingKeyDetail(r.Header)})
	case memberKey != "" && !sameKey(memberKey, key):
		faults = append(faults, fault.AtPointer("/"+KeyMember, "It differs from the Idempotency-Key header. Send one of the two, or the same key in both."))
	}
	plan, err = planner(r, body)
	if err != nil && fault.In(err) == nil {
		return key, body, plan, err
	}
	return key, body, plan, append(faults, fault.In(err)...).Err()
}

func missingKeyDetail(header http.Header) string {
	if header["X-Idempotency-Key"] != nil {
		return `The request has X-Idempotency-Key, which is not read. Name the header Idempotency-Key, without the "X-".`
	}
	return "Every write needs a key, such as a UUID. Send it in this header, or as requestId in the body."
}

// send answers with a record's bytes, so a replay cannot differ from the original.
func send(w http.ResponseWriter, r *http.Request, result Result) {
	response, header := result.Record.Response, w.Header()
	header.Set("Idempotency-Expires", result.Record.ExpiresAt.UTC().Format(http.TimeFormat))
	if response.Location != "" {
		header.Set("Location", response.Location)
	}
	web.Log(r).Outcome = OutcomeExecuted
	if result.Replayed {
		header.Set("Idempotent-Replayed", "true")
		header.Set("X-Original-Correlation-Id", result.Record.CorrelationID)
		web.Log(r).Outcome = OutcomeReplayed
	}
	web.Send(w, r, response.Status, "application/json", response.Body)
}

// writeError passes on the handler's own refusal, or has an error written.
func (m Middleware[C]) writeError(w http.ResponseWriter, r *http.Request, err error) {
	if entry := web.Log(r); entry.Key != "" {
		entry.Outcome = outcomeOf(err)
	}
	refused, ok := errors.AsType[*refusal](err)
	if !ok {
		m.Fail(w, r, err)
		return
	}
	maps.Copy(w.Header(), refused.header)
	web.Send(w, r, refused.status, cmp.Or(refused.header.Get("Content-Type"), "text/plain; charset=utf-8"), refused.body)
}

// A buffer is what one run of a handler wrote and staged.
type buffer[C Change] struct {
	header http.Header
	status int
	body   []byte
	change *C
}

type (
	bodyKey   struct{}
	bufferKey struct{}
)

func runHandler[C Change](ctx context.Context, handler http.Handler, r *http.Request, body jsondoc.Value) *buffer[C] {
	b := &buffer[C]{header: http.Header{}}
	r = r.WithContext(context.WithValue(context.WithValue(ctx, bufferKey{}, b), bodyKey{}, body))
	r.Body = io.NopCloser(strings.NewReader(body.Source()))
	handler.ServeHTTP(b, r)
	return b
}

// Body returns the parsed body of a request inside the middleware.
func Body(r *http.Request) jsondoc.Value { return r.Context().Value(bodyKey{}).(jsondoc.Value) }

// Stage hands the middleware the change that the handler's success stands for.
func Stage[C Change](r *http.Request, change C) {
	r.Context().Value(bufferKey{}).(*buffer[C]).change = &change
}

func (b *buffer[C]) Header() http.Header { return b.header }

func (b *buffer[C]) WriteHeader(status int) { b.status = cmp.Or(b.status, status) }

func (b *buffer[C]) Write(part []byte) (int, error) {
	b.WriteHeader(http.StatusOK)
	b.body = append(b.body, part...)
	return len(part), nil
}

func (b *buffer[C]) result() (Response, C, error) {
	var nothing C
	switch status := cmp.Or(b.status, http.StatusOK); {
	case status/100 != 2:
		return Response{}, nothing, &refusal{status, b.header, b.body}
	case b.change == nil:
		return Response{}, nothing, fmt.Errorf("%w: it staged no change", errBadSuccess)
	case !bytes.Equal(b.body, (*b.change).Body()):
		return Response{}, nothing, fmt.Errorf("%w: its body is not the staged change's answer, so a replay would differ", errBadSuccess)
	default:
		return Response{status, b.header.Get("Location"), (*b.change).Body()}, *b.change, nil
	}
}

// A refusal is a handler's answer that is not a success.
type refusal struct {
	status int
	header http.Header
	body   []byte
}

func (r *refusal) Error() string { return fmt.Sprint("the handler answered ", r.status) }

// Is tells the guard that a handler which answered 5xx could not decide.
func (r *refusal) Is(target error) bool {
	return target == ErrUnavailable && r.status >= http.StatusInternalServerError
}
