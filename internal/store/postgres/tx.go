package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store/sqlstore"
)

// A tx implements [sqlstore.Tx]. It sends what is queued in one round trip.
type tx struct {
	ctx        context.Context
	conn       *pgx.Conn
	queued     pgx.Batch
	err        error
	hasFlushed bool
	sentCommit bool // From then on, the transaction may have committed.
	// eager sends each statement by itself, since it may need a table that the one before makes.
	eager     bool
	contended contendedOwners
}

// run runs work between BEGIN and COMMIT. It rolls back after an error.
func (t *tx) run(settings sqlstore.Query, work func(sqlstore.Tx) error) error {
	// At this level each statement takes its snapshot after the locks before it were granted.
	t.Exec("BEGIN ISOLATION LEVEL READ COMMITTED")
	t.Query(settings)
	err := work(t)
	if err == nil && !t.hasFlushed {
		err = t.Flush() // The settings' checks must be read before the commit is sent.
	}
	if err == nil {
		t.Exec("COMMIT")
		t.sentCommit = t.err == nil
		err = t.Flush()
	}
	if err != nil && !t.conn.IsClosed() {
		_, rollbackErr := t.conn.Exec(t.ctx, "ROLLBACK")
		err = errors.Join(err, rollbackErr)
	}
	return err
}

func (t *tx) queue(sql string, args []any, read func(pgx.Rows) error) {
	if t.err == nil {
		t.err = prepareIfAllowed(t.ctx, t.conn, sql)
	}
	if t.err != nil {
		return
	}
	statement := t.queued.Queue(sql, args...)
	if read != nil {
		statement.Query(read)
	}
	if t.eager {
		t.err = t.Flush()
	}
}

func (t *tx) Flush() error {
	if t.err == nil && t.queued.Len() > 0 {
		t.err = t.conn.SendBatch(t.ctx, &t.queued).Close()
		t.queued, t.hasFlushed = pgx.Batch{}, true
	}
	return t.err
}

func (t *tx) Exec(sql string, args ...any) { t.queue(sql, args, nil) }

func (t *tx) Script(sql string) {
	if t.Flush() == nil {
		_, t.err = t.conn.PgConn().Exec(t.ctx, sql).ReadAll()
	}
}

func (t *tx) Query(q sqlstore.Query) {
	t.queue(q.SQL, q.Args, func(rows pgx.Rows) error {
		_, err := scanEach(rows, q)
		return err
	})
}

// scanEach also reports whether there was a row.
func scanEach(rows pgx.Rows, q sqlstore.Query) (found bool, err error) {
	_, err = pgx.ForEachRow(rows, q.Dest, func() error {
		found = true
		if q.Each == nil {
			return nil
		}
		return q.Each()
	})
	return found, err
}

func (t *tx) LookUp(l sqlstore.Lookup) {
	if len(l.Keys) > 0 {
		t.Query(asQuery(l))
	}
}

func (t *tx) Insert(table *sqlstore.Table, rows []sqlstore.Row) {
	if len(rows) > 0 {
		t.Exec(insertInto(table, rows), columnArrays(rows)...)
	}
}

func (t *tx) Upsert(table *sqlstore.Table, rows []sqlstore.Row) {
	if len(rows) > 0 {
		t.Exec(insertInto(table, rows)+table.OnConflict(), columnArrays(rows)...)
	}
}

func insertInto(table *sqlstore.Table, rows []sqlstore.Row) string {
	return "INSERT INTO " + table.Name + " (" + table.ColumnNames() + ") SELECT * FROM " + unnest(rows[0])
}

// contendedOwners are those whose lock was waited for in vain, and has not been
// obtained since. Skipping every locked owner would be simpler, but would slow
// down replicas that take turns on one.
type contendedOwners map[string]bool

// lockOwners adds the owners that are new, waits for those in $1, and skips
// those in $2 that are locked. It waits in sorted order, so two batches cannot
// deadlock. The advisory lock spares it waiting for another replica's insert.
const lockOwners = `WITH added AS (
		INSERT INTO onceward_feeds (owner, last_position) SELECT name, 0 FROM unnest($1::text[] || $2::text[]) AS name
		WHERE CASE WHEN (SELECT 1 FROM onceward_feeds WHERE owner = name) IS NULL THEN pg_try_advisory_xact_lock(` + lockSpace + `, hashtext(name)) END
		ON CONFLICT DO NOTHING RETURNING owner, last_position),
	awaited AS (SELECT owner, last_position FROM onceward_feeds WHERE owner = ANY ($1) ORDER BY owner FOR UPDATE),
	free AS (SELECT owner, last_position FROM onceward_feeds WHERE owner = ANY ($2) FOR UPDATE SKIP LOCKED)
	SELECT * FROM added UNION ALL SELECT * FROM awaited UNION ALL SELECT * FROM free`

func (t *tx) LockOwners(owners []string, locked func(owner string, lastPosition int64)) {
	awaited, skippable := []string{}, []string{}
	for _, owner := range owners {
		if t.contended[owner] {
			skippable = append(skippable, owner)
		} else {
			awaited = append(awaited, owner)
		}
		t.contended[owner] = true // Until it is obtained.
	}
	var owner string
	var last int64
	t.Query(sqlstore.Query{SQL: lockOwners, Args: sqlstore.Row{awaited, skippable}, Dest: []any{&owner, &last}, Each: func() error {
		delete(t.contended, owner)
		locked(owner, last)
		return nil
	}})
}

// loadSettings lift the time limits that an operator may have set for requests.
// They also keep the planner to indexes, since tables that are being filled have no statistics.
const loadSettings = `SELECT set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true),
	set_config('idle_in_transaction_session_timeout', '0', true), set_config('jit', 'off', true),
	set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true), set_config('enable_sort', 'off', true), ` + durableCommit

const loadSettingsColumns = 9

// load runs a long transaction.
func load(ctx context.Context, conn *pgx.Conn, work func(sqlstore.Tx) error) error {
	t := &tx{ctx: ctx, conn: conn, eager: true}
	return classify(conn, t.run(sqlstore.Query{SQL: loadSettings, Dest: make([]any, loadSettingsColumns)}, work))
}
