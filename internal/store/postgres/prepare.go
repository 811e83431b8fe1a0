package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store/sqlstore"
)

// A prepared plan outlives the size that its tables had. These have no choice to
// get wrong: each reads no table, or reads it by the one index that fits.
var (
	preparedToWrite  = []string{transactionSettings, lockOwners, readStanding, insertRequests, insertOrders, insertEvents, advanceOwners}
	preparedToLookUp = []string{findRequests}
)

// preparing returns a hook that has a new connection plan statements once, and
// not for every batch. pgx then runs them by name.
func preparing(statements []string) func(context.Context, *pgx.Conn) error {
	return func(ctx context.Context, conn *pgx.Conn) error {
		// The pool sets no deadline here, and a frozen server would keep its place for good.
		ctx, cancel := context.WithTimeout(ctx, sqlstore.DefaultDeadline)
		defer cancel()
		if own, err := hasOwnSession(ctx, conn); err != nil || !own {
			return err
		}
		// Keep each plan, and never one that scans a table because it is small today.
		_, err := conn.Exec(ctx, "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off")
		for i := 0; err == nil && i < len(statements); i++ {
			_, err = conn.Prepare(ctx, statements[i], statements[i])
		}
		return err
	}
}

// hasOwnSession is false behind a pooler, which greets a client with a process ID
// of its own making, and may run each transaction in another session.
func hasOwnSession(ctx context.Context, conn *pgx.Conn) (bool, error) {
	var pid int64
	err := conn.QueryRow(ctx, "SELECT pg_backend_pid()").Scan(&pid)
	return pid == int64(conn.PgConn().PID()), err
}
