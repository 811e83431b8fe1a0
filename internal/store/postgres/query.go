package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"onceward/internal/idempotency"
	"onceward/internal/store/sqlstore"
)

// withConn runs use on a pooled connection. A database that has restarted
// leaves the pool full of dead ones, so if the connection broke and use says
// that it may be repeated, it runs once more on a new one.
func withConn(ctx context.Context, pool *pgxpool.Pool, use func(*pgx.Conn) (repeatable bool, err error)) error {
	for first := true; ; first = false {
		again := false
		err := pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
			repeatable, err := use(conn.Conn())
			again = err != nil && first && repeatable && conn.Conn().IsClosed() && ctx.Err() == nil
			return err
		})
		if !again {
			return err
		}
		pool.Reset()
	}
}

func query(ctx context.Context, pool *pgxpool.Pool, sql string, args []any, each func(sqlstore.Row) error) error {
	return withConn(ctx, pool, func(conn *pgx.Conn) (repeatable bool, err error) {
		rows, err := conn.Query(ctx, sql, args...)
		if err != nil {
			return true, err
		}
		defer rows.Close()
		for repeatable = true; rows.Next(); repeatable = false {
			if err := each(rows); err != nil {
				return false, err
			}
		}
		return repeatable, rows.Err()
	})
}

func (d *database) Query(ctx context.Context, sql string, args []any, each func(sqlstore.Row) error) error {
	return query(ctx, d.readers, sql, args, each)
}

// The LIMIT only keeps the planner to one index probe for each key.
const findRequests = `SELECT found.* FROM unnest($1::text[], $2::text[]) AS wanted (who, name),
	LATERAL (SELECT ` + sqlstore.RequestColumns + ` FROM requests WHERE owner = who AND key = name LIMIT 1) AS found`

func (d *database) QueryRequests(ctx context.Context, keys []idempotency.Key, each func(sqlstore.Row) error) error {
	owners, names := make([]string, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		owners[i], names[i] = key.Owner, key.Name
	}
	return query(ctx, d.lookups, findRequests, []any{owners, names}, each)
}

// Sweep skips rows that a commit holds, and checks the expiry on the row that
// it deletes, since a replica may have just recorded the key anew.
func (d *database) Sweep(ctx context.Context, now time.Time, limit int) (int, error) {
	swept := 0
	err := d.Query(ctx, `WITH swept AS (
			DELETE FROM requests WHERE expires_at <= $1 AND ctid = ANY (ARRAY (
				SELECT ctid FROM requests WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2 FOR UPDATE SKIP LOCKED))
			RETURNING 1)
		SELECT count(*) FROM swept`, []any{now.UnixMicro(), limit}, func(row sqlstore.Row) error { return row.Scan(&swept) })
	return swept, err
}

func (d *database) Ping(ctx context.Context) error {
	return query(ctx, d.probe, "SELECT 1 FROM owners LIMIT 1", nil, func(sqlstore.Row) error { return nil })
}
