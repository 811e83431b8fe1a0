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
	sentCommit bool // From then on, the transaction may have committed.
	// eager sends each statement by itself, since it may need a table that the one before makes.
	eager     bool
	contended contendedOwners
}

// run runs work between BEGIN and COMMIT. It rolls back after an error.
func (t *tx) run(settings string, work func(sqlstore.Tx) error) error {
	// At this level each statement takes its snapshot after the locks before it were granted.
	t.Exec("BEGIN ISOLATION LEVEL READ COMMITTED")
	t.Exec(settings)
	err := work(t)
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
	if statement := t.queued.Queue(sql, args...); read != nil {
		statement.Query(read)
	}
	if t.eager {
		t.err = t.Flush()
	}
}

func (t *tx) Flush() error {
	if t.err == nil && t.queued.Len() > 0 {
		t.err = t.conn.SendBatch(t.ctx, &t.queued).Close()
		t.queued = pgx.Batch{}
	}
	return t.err
}

func (t *tx) Exec(sql string, args ...any) { t.queue(sql, args, nil) }

func (t *tx) Query(q sqlstore.Query) {
	t.queue(q.SQL, q.Args, func(rows pgx.Rows) error {
		_, err := scanEach(rows, q)
		return err
	})
}

// scanEach also reports whether there was a row.
func scanEach(rows pgx.Rows, q sqlstore.Query) (found bool, err error) {
	_, err = pgx.ForEachRow(rows, q.Dest, func() error {
		if found = true; q.Each == nil {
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
		INSERT INTO onceward_owners SELECT name, 0 FROM unnest($1::text[] || $2::text[]) AS name
		WHERE CASE WHEN (SELECT 1 FROM onceward_owners WHERE owner = name) IS NULL THEN pg_try_advisory_xact_lock(` + lockSpace + `, hashtext(name)) END
		ON CONFLICT DO NOTHING RETURNING owner, last_position),
	awaited AS (SELECT owner, last_position FROM onceward_owners WHERE owner = ANY ($1) ORDER BY owner FOR UPDATE),
	free AS (SELECT owner, last_position FROM onceward_owners WHERE owner = ANY ($2) FOR UPDATE SKIP LOCKED)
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
const loadSettings = `SELECT set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true),
	set_config('idle_in_transaction_session_timeout', '0', true), set_config('jit', 'off', true), ` + durableCommit

// load runs a long transaction.
func load(ctx context.Context, conn *pgx.Conn, work func(sqlstore.Tx) error) error {
	t := &tx{ctx: ctx, conn: conn, eager: true}
	return classify(conn, t.run(loadSettings, work))
}
