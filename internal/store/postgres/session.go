package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// A prepared plan outlives the size that its tables had. These settings rule out
// every plan that is good only while a table is small.
const keepPlans = `SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
	SET enable_sort = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off`

const setUpTimeout = 5 * time.Second

const preparesStatements = "onceward.preparesStatements"

// allowPreparing has a new connection plan each statement once, and not for
// every batch, unless a pooler is in the way.
func allowPreparing(ctx context.Context, conn *pgx.Conn) error {
	// The pool sets no deadline here, and a frozen server would keep its slot for good.
	ctx, cancel := context.WithTimeout(ctx, setUpTimeout)
	defer cancel()
	if own, err := hasOwnSession(ctx, conn); err != nil || !own {
		return err
	}
	conn.PgConn().CustomData()[preparesStatements] = true
	_, err := conn.Exec(ctx, keepPlans)
	return err
}

// hasOwnSession is false behind a pooler, which greets a client with a process ID
// of its own making, and may run each transaction in another session.
func hasOwnSession(ctx context.Context, conn *pgx.Conn) (bool, error) {
	var pid int64
	err := conn.QueryRow(ctx, "SELECT pg_backend_pid()").Scan(&pid)
	return pid == int64(conn.PgConn().PID()), err
}

// prepareIfAllowed does nothing after its first call for a statement. pgx then runs that by name.
func prepareIfAllowed(ctx context.Context, conn *pgx.Conn, sql string) (err error) {
	if _, allowed := conn.PgConn().CustomData()[preparesStatements]; allowed {
		_, err = conn.Prepare(ctx, sql, sql)
	}
	return err
}
