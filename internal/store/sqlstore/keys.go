package sqlstore

import (
	"context"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/store"
)

type keyLookup struct {
	key      idempotency.Key
	record   idempotency.Record // Without its body. Zero if there is none.
	document storedDocument
}

// Lookup implements [store.Store].
func (s *Store) Lookup(ctx context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	l := &keyLookup{key: key}
	err := s.keyLookups.do(ctx, l, 0)
	if err == nil && l.record.State == idempotency.Completed && l.document.bytes == nil {
		l = &keyLookup{key: key}
		err = s.lookUpKeys(ctx, durableReads, []*keyLookup{l}, anySize)
	}
	if err == nil && l.record.State != "" && !s.options.Now().Before(l.record.ExpiresAt) {
		// A replica with a wrong clock must not say that a live key has expired.
		return idempotency.Record{}, false, during("looking up a key", s.engine.CheckClock(ctx))
	}
	if err != nil || l.record.State == "" {
		return idempotency.Record{}, false, during("looking up a key", err)
	}
	if l.record.State == idempotency.Voided {
		return l.record, true, nil
	}
	document, err := l.document.read()
	l.record.Response.Body = store.OrderBody(document)
	return l.record, err == nil, err
}

func (s *Store) lookUpKeyBatch(ctx context.Context, batch []*keyLookup) error {
	return s.lookUpKeys(ctx, keyReads, batch, groupedSize)
}

// findKey reads a key's record, whether or not it has expired. The subquery
// leaves the planner one way to find the revision, however small the table was
// when the statement was planned.
func findKey(proof string) string {
	return `SELECT ` + proof + `, k.expires_at, k.position, coalesce(r.requested_at, k.voided_at), coalesce(r.correlation_id, k.void_correlation_id),
		r.fingerprint, coalesce(r.method, ''), coalesce(r.path, ''), coalesce(r.answer_status, 0), coalesce(r.location, ''), ` + documentUpTo("$3") + `
	FROM onceward_keys k LEFT JOIN onceward_revisions r ON r.owner = $2 AND r.position = (SELECT position FROM onceward_keys WHERE digest = $1)
	WHERE k.digest = $1`
}

func (s *Store) lookUpKeys(ctx context.Context, pool *Pool, batch []*keyLookup, maxDocument int64) error {
	wanted := make([]Row, len(batch))
	for i, l := range batch {
		wanted[i] = Row{keyDigest(l.key), l.key.Owner, maxDocument}
	}
	var r idempotency.Record
	var expiresAt, position, createdAt int64
	var fingerprint []byte
	var document storedDocument
	return s.engine.LookUp(ctx, pool, Lookup{
		SQL: s.findKey, Keys: wanted,
		Dest: []any{
			new(any), &expiresAt, &position, &createdAt, &r.CorrelationID,
			&fingerprint, &r.Method, &r.Path, &r.Response.Status, &r.Response.Location, &document.bytes, &document.erased,
		},
		Found: func(i int) {
			found := r
			found.Key, found.State = batch[i].key, idempotency.Completed
			found.CreatedAt, found.ExpiresAt = time.UnixMicro(createdAt), time.UnixMicro(expiresAt)
			copy(found.Fingerprint[:], fingerprint)
			if position == 0 {
				found.State = idempotency.Voided
			}
			batch[i].record, batch[i].document = found, document
		},
	})
}
