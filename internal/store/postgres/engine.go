package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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
	options   sqlstore.Options
	pools     map[*sqlstore.Pool]*pgxpool.Pool
	contended contendedOwners // Only the holder of the one writing connection uses it.
}

// The engine's own pools.
var (
	writing = &sqlstore.Pool{Connections: 1, Prepares: true}
	probing = &sqlstore.Pool{Connections: 2}
)

func newEngine(ctx context.Context, config *pgxpool.Config, options sqlstore.Options) (e *engine, err error) {
	e = &engine{config: config.ConnConfig, options: options, pools: map[*sqlstore.Pool]*pgxpool.Pool{}, contended: contendedOwners{}}
	for _, pool := range append([]*sqlstore.Pool{writing, probing}, sqlstore.Pools...) {
		own := config.Copy()
		if pool.Connections > 0 {
			own.MaxConns, own.MinConns, own.MinIdleConns = int32(pool.Connections), 0, 0
		}
		if pool.Prepares {
			own.AfterConnect = allowPreparing
		}
		if e.pools[pool], err = pgxpool.NewWithConfig(ctx, own); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// withConn runs use on one of a pool's connections. If that broke and use says
// that it may be repeated, it runs once more on a new one.
func (e *engine) withConn(ctx context.Context, pool *sqlstore.Pool, use func(*pgx.Conn) (repeatable bool, err error)) error {
	for first := true; ; first = false {
		pooled, err := e.pools[pool].Acquire(ctx)
		if err != nil {
			return err
		}
		repeatable, err := use(pooled.Conn())
		err = classify(pooled.Conn(), err)
		broke := pooled.Conn().IsClosed()
		if broke {
			pooled.Hijack() // The pool would keep its slot for as long as it takes to close.
		} else {
			pooled.Release()
		}

		// After a restart or a failover every connection is dead, or leads to the
		// wrong server. A list that merely took too long says nothing about that.
		slowList := (pool == sqlstore.ListReads || pool == sqlstore.LongReads) && ctx.Err() != nil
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
	failure, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok || failure.SeverityUnlocalized != "ERROR" && failure.Code != "53100":
		return err
	case failure.Code == "53100":
		return fmt.Errorf("%w (%w)", store.ErrNoRoom, err)
	case failure.Code == "42501":
		return fmt.Errorf("%w; it needs its tables, and EXECUTE on the function pg_logical_emit_message: grant what this names (%w)", store.ErrPrivilege, err)
	case failure.Code == "XX001", failure.Code == "XX002":
		return fmt.Errorf("%w (%w)", store.ErrDamaged, err)
	case failure.Code == "25006":
		return fmt.Errorf("%w (%w)", store.ErrReadOnly, err)
	case failure.Code == "55P03":
		return fmt.Errorf("%w (%w: %w)", sqlstore.ErrLocked, sqlstore.ErrRejected, err)
	case slices.Contains(unrelatedClasses, failure.Code[:2]):
		return err
	default:
		return fmt.Errorf("%w: %w", sqlstore.ErrRejected, err)
	}
}

func (e *engine) Dialect() sqlstore.Dialect {
	return sqlstore.Dialect{
		Proof: proof,
		Positions: func(list string) string {
			return "SELECT unnest(string_to_array(" + list + ", ',')::bigint[]) AS position"
		},
		ListConnections: int(e.pools[sqlstore.ListReads].Config().MaxConns),
		HasLateral:      true,
	}
}

func (e *engine) Query(ctx context.Context, pool *sqlstore.Pool, q sqlstore.Query) error {
	if pool.Proves && !strings.Contains(q.SQL, proof) {
		return errUnproved
	}
	return e.withConn(ctx, pool, func(conn *pgx.Conn) (repeatable bool, err error) {
		if err := prepareIfAllowed(ctx, conn, q.SQL); err != nil {
			return true, err
		}
		rows, _ := conn.Query(ctx, q.SQL, q.Args...) // Its error comes with the rows.
		found, err := scanEach(rows, q)
		return !found, err
	})
}

func (e *engine) LookUp(ctx context.Context, pool *sqlstore.Pool, l sqlstore.Lookup) error {
	if len(l.Keys) == 0 {
		return nil
	}
	return e.Query(ctx, pool, asQuery(l))
}

// The idle timeout ends the transaction of a frozen replica. The lock timeout is
// how long one locked owner can hold up a batch.
const writeSettings = `SELECT set_config('idle_in_transaction_session_timeout', '3s', true),
	set_config('lock_timeout', '100ms', true), set_config('statement_timeout', '5s', true), ` + durableCommit

const writeSettingsColumns = 5

// Write takes two round trips for a batch: one to lock and read, one to write
// and commit. After a lock timeout it tries once more, and then skips the locked owners.
func (e *engine) Write(ctx context.Context, work func(sqlstore.Tx) error) error {
	write := func(conn *pgx.Conn) (repeatable bool, err error) {
		t := &tx{ctx: ctx, conn: conn, contended: e.contended}
		err = t.run(e.stateQuery(writeSettings, writeSettingsColumns), work)
		return !t.sentCommit, err
	}
	err := e.withConn(ctx, writing, write)
	if errors.Is(err, sqlstore.ErrLocked) {
		err = e.withConn(ctx, writing, write)
	}
	if errors.Is(err, errRestored) || isUnpopulated(err) { // The batch was decided without the mark, so it still fails.
		err = errors.Join(err, e.withConn(ctx, probing, func(conn *pgx.Conn) (bool, error) { return false, noticeRestore(ctx, conn, e.options) }))
	}
	return err
}

// lockWriters stops every commit, since each locks a row of this table.
const lockWriters = "LOCK onceward_feeds IN EXCLUSIVE MODE"

func (e *engine) Load(ctx context.Context, work func(sqlstore.Tx) error) error {
	conn, err := pgx.ConnectConfig(ctx, e.config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	return load(ctx, conn, func(tx sqlstore.Tx) error {
		tx.Exec(lockWriters)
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
					SELECT ctid FROM onceward_keys WHERE expires_at <= $1 AND ` + sqlstore.Expiring + ` ORDER BY expires_at LIMIT $2 FOR UPDATE SKIP LOCKED))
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
		var now time.Time
		err = conn.QueryRow(ctx, `SELECT clock_timestamp(), current_setting('transaction_read_only')::boolean, current_setting('synchronous_standby_names') <> '',
			(SELECT 1 FROM onceward_feeds LIMIT 1)`).Scan(&now, &readOnly, &hasStandby, nil)
		if readOnly {
			return false, store.ErrReadOnly
		}
		if err != nil {
			return true, err
		}
		if err := e.compareClock(now); err != nil {
			return false, err
		}
		// The proof runs even without a standby, since every look-up needs the privilege to run it.
		ctx, cancel := context.WithTimeout(ctx, standbyTimeout)
		defer cancel()
		if _, err = conn.Exec(ctx, "SELECT "+proof); err != nil && hasStandby && ctx.Err() != nil {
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
