package sqlstore

import (
	"context"
	"time"

	"onceward/internal/idempotency"
)

const recordColumns = "owner, key, fingerprint, method, path, correlation_id, status, location, created_at, expires_at"

// RequestColumns is what a batch of look-ups reads. It leaves large answers out,
// or it could load hundreds of them at once.
const RequestColumns = recordColumns + ", CASE WHEN length(body) <= 16384 THEN body END"

type lookup struct {
	key    idempotency.Key
	record idempotency.Record
}

// Lookup implements [store.Store].
func (s *Store) Lookup(ctx context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	l := &lookup{key: key}
	err := s.lookups.do(ctx, l, 0)
	if err == nil && !l.record.Voided() && l.record.Response.Body == nil {
		l.record = idempotency.Record{}
		err = s.query(ctx, "SELECT "+recordColumns+", body FROM requests WHERE owner = $1 AND key = $2",
			[]any{key.Owner, key.Name}, func(row Row) error { return scanRecord(row, &l.record) })
	}
	if err != nil || !time.Now().Before(l.record.ExpiresAt) {
		return idempotency.Record{}, false, err
	}
	return l.record, true, nil
}

func (s *Store) lookUp(ctx context.Context, batch []*lookup) error {
	keys := make([]idempotency.Key, len(batch))
	for i, l := range batch {
		keys[i] = l.key
	}
	found := map[idempotency.Key]idempotency.Record{}
	err := s.db.QueryRequests(ctx, keys, func(row Row) error {
		var record idempotency.Record
		err := scanRecord(row, &record)
		found[record.Key] = record
		return err
	})
	for _, l := range batch {
		l.record = found[l.key]
	}
	return err
}

func scanRecord(row Row, r *idempotency.Record) error {
	var fingerprint []byte
	var createdAt, expiresAt int64
	err := row.Scan(&r.Key.Owner, &r.Key.Name, &fingerprint, &r.Method, &r.Path, &r.CorrelationID,
		&r.Response.Status, &r.Response.Location, &createdAt, &expiresAt, &r.Response.Body)
	copy(r.Fingerprint[:], fingerprint)
	r.CreatedAt, r.ExpiresAt = time.UnixMicro(createdAt), time.UnixMicro(expiresAt)
	return err
}
