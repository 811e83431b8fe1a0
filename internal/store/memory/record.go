package memory

import (
	"strings"
	"time"

	"onceward/internal/idempotency"
)

// A record is an [idempotency.Record] at half the size. Its six strings are
// joined by NUL, which none of them can hold.
type record struct {
	texts                string
	body                 []byte
	fingerprint          idempotency.Fingerprint
	createdAt, expiresAt int64
	status               int
}

const separator = "\x00"

func pack(r idempotency.Record) *record {
	texts := []string{r.Key.Owner, r.Key.Name, r.Method, r.Path, r.CorrelationID, r.Response.Location}
	return &record{
		texts:       strings.Join(texts, separator),
		body:        r.Response.Body,
		fingerprint: r.Fingerprint,
		createdAt:   r.CreatedAt.UnixMicro(),
		expiresAt:   r.ExpiresAt.UnixMicro(),
		status:      r.Response.Status,
	}
}

func (r *record) key() idempotency.Key {
	owner, rest, _ := strings.Cut(r.texts, separator)
	name, _, _ := strings.Cut(rest, separator)
	return idempotency.Key{Owner: owner, Name: name}
}

func (r *record) unpack() idempotency.Record {
	texts := strings.Split(r.texts, separator)
	return idempotency.Record{
		Key:       idempotency.Key{Owner: texts[0], Name: texts[1]},
		Operation: idempotency.Operation{Fingerprint: r.fingerprint, Method: texts[2], Path: texts[3], CorrelationID: texts[4]},
		Response:  idempotency.Response{Status: r.status, Location: texts[5], Body: r.body},
		CreatedAt: time.UnixMicro(r.createdAt),
		ExpiresAt: time.UnixMicro(r.expiresAt),
	}
}
