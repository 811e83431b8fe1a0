package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"onceward/internal/store"
)

// statements are the writer's, prepared once. Each also enforces its own
// condition, as a backstop to [store.Decide]: an insert by its primary key, and
// an update by setting NULL where that is not allowed.
type statements struct {
	lastPosition, standing       *sql.Stmt
	deleteExpired, insertRequest *sql.Stmt
	insertOrder, updateOrder     *sql.Stmt
	insertEvent, sweep           *sql.Stmt
}

func (s *statements) texts() map[**sql.Stmt]string {
	return map[**sql.Stmt]string{
		&s.lastPosition: `SELECT coalesce(max(position), 0) FROM events WHERE owner = ?`,
		&s.standing: `SELECT (SELECT expires_at FROM requests WHERE owner = ?1 AND key = ?2),
			coalesce((SELECT revision FROM orders WHERE owner = ?1 AND id = ?3), 0)`,
		&s.deleteExpired: `DELETE FROM requests WHERE owner = ? AND key = ? AND expires_at <= ?`,
		&s.insertRequest: `INSERT OR FAIL INTO requests (owner, key, fingerprint, method, path, correlation_id, status, location, created_at, expires_at, body)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		&s.insertOrder: `INSERT OR FAIL INTO orders (owner, id, revision, status, customer_id, summary, document, position)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		&s.updateOrder: `UPDATE OR FAIL orders SET revision = CASE revision WHEN ?8 THEN ?3 END, status = ?4, customer_id = ?5, summary = ?6, document = ?7
			WHERE owner = ?1 AND id = ?2`,
		&s.insertEvent: `INSERT OR FAIL INTO events (owner, position, id, type, order_id, revision, status, at, idempotency_key, correlation_id)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		&s.sweep: `DELETE FROM requests WHERE rowid IN (SELECT rowid FROM requests WHERE expires_at <= ? LIMIT ?)`,
	}
}

func (s *statements) prepare(ctx context.Context, conn *sql.Conn) (err error) {
	for statement, text := range s.texts() {
		if *statement, err = conn.PrepareContext(ctx, text); err != nil {
			return err
		}
	}
	return nil
}

func (s *statements) closeStatements() (err error) {
	for statement := range s.texts() {
		if *statement != nil {
			err = errors.Join(err, (*statement).Close())
		}
	}
	return err
}

func (w *writer) Write(ctx context.Context, batch []*store.Commit) error {
	return w.transact(ctx, func(ctx context.Context) error {
		last, err := w.readStanding(ctx, batch)
		if err != nil {
			return err
		}
		now := time.Now()
		store.Decide(batch, last, now)
		for _, c := range batch {
			if !c.Won {
				continue
			}
			if err := w.writeRecord(ctx, c, now); err != nil {
				return err
			}
			if err := w.writeChange(ctx, c); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *writer) readStanding(ctx context.Context, batch []*store.Commit) (last map[string]int64, err error) {
	last = map[string]int64{}
	for _, c := range batch {
		if _, known := last[c.Owner()]; !known {
			var position int64
			if err := w.lastPosition.QueryRowContext(ctx, c.Owner()).Scan(&position); err != nil {
				return nil, err
			}
			last[c.Owner()] = position
		}
		var expiresAt sql.NullInt64
		if err := w.standing.QueryRowContext(ctx, c.Owner(), c.Record.Key.Name, c.Change.OrderID).Scan(&expiresAt, &c.Standing.Revision); err != nil {
			return nil, err
		}
		if expiresAt.Valid {
			c.Standing.KeyExpiresAt = time.UnixMicro(expiresAt.Int64)
		}
	}
	return last, nil
}

func (w *writer) writeRecord(ctx context.Context, c *store.Commit, now time.Time) error {
	if !c.HasRecord() {
		return nil
	}
	r := &c.Record
	if c.ReplacesRecord() {
		if _, err := w.deleteExpired.ExecContext(ctx, r.Key.Owner, r.Key.Name, now.UnixMicro()); err != nil {
			return err
		}
	}
	_, err := w.insertRequest.ExecContext(ctx, r.Key.Owner, r.Key.Name, r.Fingerprint[:], r.Method, r.Path, r.CorrelationID,
		int64(r.Response.Status), r.Response.Location, r.CreatedAt.UnixMicro(), r.ExpiresAt.UnixMicro(), r.Response.Body)
	return err
}

func (w *writer) writeChange(ctx context.Context, c *store.Commit) error {
	if !c.HasChange() {
		return nil
	}
	change := &c.Change
	statement, positionOrFrom := w.insertOrder, c.Position
	if change.From != 0 {
		statement, positionOrFrom = w.updateOrder, change.From
	}
	customerID := sql.NullString{String: change.CustomerID, Valid: change.CustomerID != ""}
	_, err := statement.ExecContext(ctx, c.Owner(), change.OrderID, change.Revision, string(change.Status), customerID,
		change.Summary, change.Document, positionOrFrom)
	for i := 0; err == nil && i < len(change.Events); i++ {
		e := c.Event(i)
		_, err = w.insertEvent.ExecContext(ctx, c.Owner(), e.Position, e.ID.String(), string(e.Type), e.OrderID, e.Revision,
			string(e.Status), int64(e.At), e.IdempotencyKey, e.CorrelationID)
	}
	return err
}

func (w *writer) Sweep(ctx context.Context, now time.Time, limit int) (int, error) {
	var swept int64
	err := w.transact(ctx, func(ctx context.Context) error {
		result, err := w.sweep.ExecContext(ctx, now.UnixMicro(), limit)
		if err == nil {
			swept, err = result.RowsAffected()
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return int(swept), nil
}
