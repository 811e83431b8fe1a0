package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
)

// An engine implements [sqlstore.Engine].
type engine struct {
	config    *pgx.ConnConfig
	pools     map[*sqlstore.Lane]*pgxpool.Pool
	contended contendedOwners // Only the holder of the one writing connection uses it.
}

// The engine's own lanes.
var (
	writing = &sqlstore.Lane{Connections: 1, Prepares: true}
	probing = &sqlstore.Lane{Connections: 2}
)

func newEngine(ctx context.Context, config *pgxpool.Config) (e *engine, err error) {
	e = &engine{config: config.ConnConfig, pools: map[*sqlstore.Lane]*pgxpool.Pool{}, contended: contendedOwners{}}
	for _, lane := range append([]*sqlstore.Lane{writing, probing}, sqlstore.Lanes...) {
		own := config.Copy()
		if lane.Connections > 0 {
			own.MaxConns, own.MinConns, own.MinIdleConns = int32(lane.Connections), 0, 0
		}
		if lane.Prepares {
			own.AfterConnect = allowPreparing
		}
		if e.pools[lane], err = pgxpool.NewWithConfig(ctx, own); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// withConn runs use on one of a lane's connections. If that broke and use says
// that it may be repeated, it runs once more on a new one.
func (e *engine) withConn(ctx context.Context, lane *sqlstore.Lane, use func(*pgx.Conn) (repeatable bool, err error)) error {
	for first := true; ; first = false {
		pooled, err := e.pools[lane].Acquire(ctx)
		if err != nil {
			return err
		}
		repeatable, err := use(pooled.Conn())
		err = classify(pooled.Conn(), err)
		broke := pooled.Conn().IsClosed()
		if broke {
			pooled.Hijack() // The pool would keep its place for as long as it takes to close.
		} else {
			pooled.Release()
		}

		// After a restart or a failover every connection is dead, or leads to the
		// wrong server. A list that merely took too long says nothing about that.
		slowList := lane == sqlstore.ListReads && ctx.Err() != nil
		if broke && !slowList || errors.Is(err, store.ErrReadOnly) {
			for _, pool := range e.pools {
				pool.Reset()
			}
		}
		if err == nil || !broke || !repeatable || !first || ctx.Err() != nil {
			return err
		}
	}
}

// unrelatedClasses are the classes of error that say nothing about a statement's
// values: connection, transaction state, rollback, resources, locks, shutdown, system, internal.
var unrelatedClasses = []string{"08", "25", "40", "53", "55", "57", "58", "XX"}

// classify marks an error with its meaning. It also finds the failure in a
// commit that PostgreSQL reported as a success.
func classify(conn *pgx.Conn, err error) error {
	if takeCancelledWait(conn.PgConn()) {
		return store.ErrNoStandby
	}
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok || refusal.SeverityUnlocalized != "ERROR" && refusal.Code != "53100":
		return err
	case refusal.Code == "53100":
		return fmt.Errorf("%w (%w)", store.ErrNoRoom, err)
	case refusal.Code == "25006":
		return fmt.Errorf("%w (%w)", store.ErrReadOnly, err)
	case refusal.Code == "55P03":
		return fmt.Errorf("%w (%w: %w)", sqlstore.ErrLocked, sqlstore.ErrRefused, err)
	case slices.Contains(unrelatedClasses, refusal.Code[:2]):
		return err
	default:
		return fmt.Errorf("%w: %w", sqlstore.ErrRefused, err)
	}
}

func (e *engine) Query(ctx context.Context, lane *sqlstore.Lane, q sqlstore.Query) error {
	if lane.Proves {
		q.SQL, q.Dest = withProof(q.SQL, q.Dest)
	}
	return e.withConn(ctx, lane, func(conn *pgx.Conn) (repeatable bool, err error) {
		if err := prepareIfAllowed(ctx, conn, q.SQL); err != nil {
			return true, err
		}
		rows, _ := conn.Query(ctx, q.SQL, q.Args...) // Its error comes with the rows.
		found, err := scanEach(rows, q)
		return !found, err
	})
}

func (e *engine) LookUp(ctx context.Context, lane *sqlstore.Lane, l sqlstore.Lookup) error {
	if len(l.Keys) == 0 {
		return nil
	}
	return e.Query(ctx, lane, asQuery(l))
}

// The idle timeout ends the transaction of a frozen replica. The lock timeout is
// how long one locked owner can hold up a batch.
const writeSettings = `SELECT set_config('idle_in_transaction_session_timeout', '3s', true),
	set_config('lock_timeout', '100ms', true), set_config('statement_timeout', '5s', true), ` + durableCommit

// Write takes two round trips for a batch: one to lock and read, one to write
// and commit. After a lock timeout it tries once more, and then skips the locked owners.
func (e *engine) Write(ctx context.Context, work func(sqlstore.Tx) error) error {
	write := func(conn *pgx.Conn) (repeatable bool, err error) {
		t := &tx{ctx: ctx, conn: conn, contended: e.contended}
		err = t.run(writeSettings, work)
		return !t.sentCommit, err
	}
	err := e.withConn(ctx, writing, write)
	if errors.Is(err, sqlstore.ErrLocked) {
		err = e.withConn(ctx, writing, write)
	}
	return err
}

func (e *engine) Load(ctx context.Context, work func(sqlstore.Tx) error) error {
	conn, err := pgx.ConnectConfig(ctx, e.config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	return load(ctx, conn, func(tx sqlstore.Tx) error {
		tx.Exec("LOCK onceward_owners IN EXCLUSIVE MODE") // Every commit locks a row of it.
		err := work(tx)
		if err == nil {
			tx.Exec(analyze)
		}
		return err
	})
}

// Sweep skips rows that a commit holds, and checks the expiry on the row that
// it deletes, since a replica may have just recorded the key anew.
func (e *engine) Sweep(ctx context.Context, now time.Time, limit int) (swept int, err error) {
	err = e.Query(ctx, sqlstore.ListReads, sqlstore.Query{
		SQL: `WITH swept AS (
				DELETE FROM onceward_keys WHERE expires_at <= $1 AND ctid = ANY (ARRAY (
					SELECT ctid FROM onceward_keys WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2 FOR UPDATE SKIP LOCKED))
				RETURNING 1)
			SELECT count(*), set_config('synchronous_commit', 'local', true) FROM swept`, // Losing a sweep loses nothing.
		Args: sqlstore.Row{now.UnixMicro(), limit}, Dest: []any{&swept, nil},
	})
	return swept, err
}

// ForgetOldRows leaves dead rows to autovacuum.
func (*engine) ForgetOldRows(context.Context) error { return nil }

// standbyTimeout is shorter than [store.PingTimeout], so that the cause can be named.
const standbyTimeout = 1500 * time.Millisecond

func (e *engine) Ping(ctx context.Context) error {
	return e.withConn(ctx, probing, func(conn *pgx.Conn) (repeatable bool, err error) {
		var readOnly, hasStandby bool
		err = conn.QueryRow(ctx, `SELECT current_setting('transaction_read_only')::boolean, current_setting('synchronous_standby_names') <> '',
			(SELECT 1 FROM onceward_owners LIMIT 1)`).Scan(&readOnly, &hasStandby, nil)
		if readOnly {
			return false, store.ErrReadOnly
		}
		if err != nil || !hasStandby {
			return true, err
		}
		ctx, cancel := context.WithTimeout(ctx, standbyTimeout)
		defer cancel()
		if _, err = conn.Exec(ctx, "SELECT "+proof); err != nil && ctx.Err() != nil {
			err = store.ErrNoStandby
		}
		return false, err
	})
}

// Close does not wait for long: pgx gives a frozen server 15 seconds, and a
// shutdown has less.
func (e *engine) Close() error {
	closed := make(chan struct{})
	go func() {
		var closing sync.WaitGroup
		for _, pool := range e.pools {
			closing.Go(pool.Close)
		}
		closing.Wait()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
	return nil
}
