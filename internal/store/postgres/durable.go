package postgres

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
)

// A commit waits for the synchronous standby. If that wait is cancelled, or the
// primary restarts during it, the commit's rows become visible although no
// standby may have them. So seeing a row does not prove that it is durable.

// durableCommit makes the transaction's commit wait for the disk and the standby,
// whatever the server's defaults, and lets the warning of a cancelled wait through.
const durableCommit = `set_config('client_min_messages', 'warning', true),
	CASE WHEN current_setting('synchronous_commit') IN ('off', 'local') THEN set_config('synchronous_commit', 'on', true) END`

// proof makes a read write to the WAL, so that its commit waits for the standby.
// The WAL is sequential, so the standby then has every row that was read. It runs
// only if the read finds a row and there is a synchronous standby. It is a
// column of the read, since another statement could reach another server.
const proof = `(SELECT CASE WHEN current_setting('synchronous_standby_names') <> ''
	THEN concat(pg_logical_emit_message(true, 'onceward', ''), ` + durableCommit + `) END)`

// errUnproved is a bug: a read that a caller relies on could show what a failover then loses.
var errUnproved = errors.New("a statement that must prove durability lacks the proof")

const waitWasCancelled = "onceward.waitWasCancelled"

// noteCancelledWait is needed because PostgreSQL reports a commit whose wait was
// cancelled as a success, with only a warning. Its text depends on the server's
// language, but the name of the routine does not.
func noteCancelledWait(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[waitWasCancelled] = true
	}
}

// takeCancelledWait reports whether a wait was cancelled since it was last called.
func takeCancelledWait(conn *pgconn.PgConn) bool {
	_, cancelled := conn.CustomData()[waitWasCancelled]
	delete(conn.CustomData(), waitWasCancelled)
	return cancelled
}
