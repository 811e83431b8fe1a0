package api

import (
	"cmp"
	"net/http"
	"strings"

	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/metrics"
)

const (
	revisionMember = "expectedRevision"
	maxRevision    = 1<<53 - 1 // The largest that every JSON reader keeps exact.
)

func (s *server) parseCreate(r *http.Request) (idempotency.Request, error) {
	return s.parseAttempt(r, func(jsondoc.Value) faults { return nil })
}

// parseRevise checks the revision's shape here, as that error comes before a key's reuse.
func (s *server) parseRevise(r *http.Request) (idempotency.Request, error) {
	return s.parseAttempt(r, func(body jsondoc.Value) faults {
		if expectedRevision(body) != 0 {
			return nil
		}
		return faults{atPointer("/"+revisionMember, "Send the revision of the order that you reviewed: a whole number from 1 to 2^53-1, without quotes.")}
	})
}

// expectedRevision returns 0 if the body has no valid one.
func expectedRevision(body jsondoc.Value) int64 {
	revision, _ := body.Member(revisionMember).WholeNumber(1, maxRevision)
	return revision
}

func (s *server) parseAttempt(r *http.Request, check func(body jsondoc.Value) faults) (idempotency.Request, error) {
	c := callOf(r)
	// The header is read first, so that the log names the key even if the body is refused.
	headerKey, headerErr := idempotency.HeaderKey(r.Header[idempotency.KeyHeader])
	if headerKey != "" {
		c.beginAttempt(headerKey)
	}
	body, err := s.readBody(r)
	if err != nil {
		return idempotency.Request{}, err
	}
	if body.Kind() != jsondoc.Object {
		return idempotency.Request{}, faults{atPointer("", "The body must be a JSON object.")}
	}

	var found faults
	if headerErr != nil {
		found = append(found, fault{Header: idempotency.KeyHeader, Detail: sentence(headerErr)})
	}
	memberKey, memberErr := idempotency.MemberKey(body.Member(idempotency.KeyMember))
	key := cmp.Or(headerKey, memberKey)
	switch {
	case memberErr != nil:
		found = append(found, atPointer("/"+idempotency.KeyMember, sentence(memberErr)))
	case key == "" && headerErr == nil:
		found = append(found, fault{Header: idempotency.KeyHeader, Detail: "Every write needs a key, such as a UUID. Send it in this header, or as requestId in the body."})
	case memberKey != "" && memberKey != key:
		found = append(found, atPointer("/"+idempotency.KeyMember, "It differs from the Idempotency-Key header. Send one of the two, or the same key in both."))
	}
	if key != "" {
		c.beginAttempt(key)
	}
	if found = append(found, check(body)...); found != nil {
		return idempotency.Request{}, found
	}
	return idempotency.Request{Key: idempotency.Key{Owner: c.owner, Name: key}, CorrelationID: c.correlationID, Body: body}, nil
}

// beginAttempt makes the call count as an attempt, which has failed until it is known to have ended otherwise.
func (c *call) beginAttempt(key string) { c.key, c.outcome = key, metrics.Failed }

// respond sends what came of an attempt.
func (s *server) respond(w http.ResponseWriter, r *http.Request, answer idempotency.Answer, err error) {
	outcome := metrics.Executed
	if answer.Replayed {
		outcome, err = metrics.Replayed, s.draw(r, len(answer.Record.Response.Body))
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	callOf(r).outcome = outcome
	answer.Write(w)
}

func sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
