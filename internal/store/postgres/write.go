package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store"
)

// The timeouts keep a frozen replica from holding an owner's row for as long as
// other replicas' requests wait. A server that does not flush commits is overruled.
const transactionSettings = `SELECT
	set_config('idle_in_transaction_session_timeout', '3s', true),
	set_config('lock_timeout', '4s', true),
	set_config('statement_timeout', '5s', true),
	CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`

// Owners are locked in sorted order, so two replicas' batches cannot deadlock.
const lockOwners = `INSERT INTO owners (owner, last_position)
	SELECT DISTINCT owner COLLATE "C", 0 FROM unnest($1::text[]) AS owner ORDER BY 1
	ON CONFLICT (owner) DO UPDATE SET last_position = owners.last_position
	RETURNING owner, last_position`

// The rows exist. As an insert this needs no join, so its plan can be kept.
const advanceOwners = `INSERT INTO owners (owner, last_position) SELECT * FROM unnest($1::text[], $2::bigint[])
	ON CONFLICT (owner) DO UPDATE SET last_position = excluded.last_position`

const readStanding = `SELECT
		(SELECT expires_at FROM requests WHERE owner = who AND key = name),
		coalesce((SELECT revision FROM orders WHERE owner = who AND id = order_id), 0)
	FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY AS batch (who, name, order_id, place)
	ORDER BY place`

// Write takes two round trips: one to lock and read, one to write and commit.
// After an error in the second the batch may have committed, so only the first
// is ever repeated. The pool discards a connection that is left in a transaction.
func (d *database) Write(ctx context.Context, batch []*store.Commit) error {
	return withConn(ctx, d.writer, func(conn *pgx.Conn) (repeatable bool, err error) {
		last, err := lockAndRead(ctx, conn, batch)
		if err != nil {
			return true, err
		}
		now := time.Now()
		store.Decide(batch, last, now)
		writes := queueWrites(batch, last, now)
		writes.Queue("COMMIT")
		return false, conn.SendBatch(ctx, writes).Close()
	})
}

func lockAndRead(ctx context.Context, conn *pgx.Conn, batch []*store.Commit) (last map[string]int64, err error) {
	last = map[string]int64{}
	owners := column(batch, (*store.Commit).Owner)

	var reads pgx.Batch
	// At this level the read below takes its snapshot after the lock is granted.
	reads.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	reads.Queue(transactionSettings)
	reads.Queue(lockOwners, owners).Query(func(rows pgx.Rows) error {
		var owner string
		var position int64
		_, err := pgx.ForEachRow(rows, []any{&owner, &position}, func() error {
			last[owner] = position
			return nil
		})
		return err
	})
	reads.Queue(readStanding, owners, column(batch, keyName), column(batch, orderID)).Query(func(rows pgx.Rows) error {
		for i := 0; rows.Next(); i++ {
			var standing store.Standing
			var expiresAt *int64
			if err := rows.Scan(&expiresAt, &standing.Revision); err != nil {
				return err
			}
			if expiresAt != nil {
				standing.KeyExpiresAt = time.UnixMicro(*expiresAt)
			}
			batch[i].Standing = standing
		}
		return rows.Err()
	})
	return last, conn.SendBatch(ctx, &reads).Close()
}
