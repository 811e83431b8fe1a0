package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
)

// Two things about the database can make a replica's commits wrong, so each
// transaction checks them: that the clocks disagree, and that it was restored.

// isRestored compares the view that pg_restore refreshes with its stored copy.
const isRestored = "(SELECT loaded_at FROM onceward_store) <> (SELECT at FROM onceward_loaded)"

var errRestored = errors.New("the database has just been restored from a dump")

// stateQuery adds the checks to a statement that selects so many other columns.
func (e *engine) stateQuery(sql string, columns int) sqlstore.Query {
	var now time.Time
	var restored bool
	return sqlstore.Query{SQL: sql + ", clock_timestamp(), " + isRestored, Dest: append(make([]any, columns), &now, &restored), Each: func() error {
		if restored {
			return errRestored
		}
		return e.compareClock(now)
	}}
}

func (e *engine) compareClock(database time.Time) error {
	if skew := e.options.Now().Sub(database).Abs(); skew > e.options.MaxClockSkew {
		return fmt.Errorf("%w (they are %s apart)", store.ErrClock, skew.Round(time.Minute))
	}
	return nil
}

func (e *engine) CheckClock(ctx context.Context) error {
	var now time.Time
	return e.Query(ctx, probing, sqlstore.Query{SQL: "SELECT clock_timestamp()", Dest: []any{&now}, Each: func() error { return e.compareClock(now) }})
}

func (e *engine) IsRestored(ctx context.Context) (restored bool, err error) {
	err = e.Query(ctx, probing, sqlstore.Query{SQL: "SELECT " + isRestored, Dest: []any{&restored}})
	if isUnpopulated(err) {
		return true, nil
	}
	return restored, err
}

// isUnpopulated reports that the view has no row, as after logical replication, which copies only tables.
func isUnpopulated(err error) bool { return hasCode(err, "55000") }

func hasCode(err error, codes ...string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, failure.Code)
}

// noticeRestore marks the store if pg_restore or logical replication made it. Of several replicas, one does.
func noticeRestore(ctx context.Context, conn *pgx.Conn, options sqlstore.Options) error {
	var restored bool
	err := conn.QueryRow(ctx, "SELECT "+isRestored).Scan(&restored)
	unpopulated := isUnpopulated(err)
	if !unpopulated && (err != nil || !restored) {
		return err
	}
	if err := checkWhole(ctx, conn); err != nil {
		return err
	}
	err = load(ctx, conn, func(tx sqlstore.Tx) error {
		tx.Exec(lockWriters)
		if unpopulated {
			tx.Exec("REFRESH MATERIALIZED VIEW onceward_loaded")
		}
		tx.Query(sqlstore.Query{SQL: "SELECT " + isRestored, Dest: []any{&restored}})
		if restored {
			tx.Exec(sqlstore.MarkRestored)
			tx.Exec("UPDATE onceward_store SET loaded_at = (SELECT at FROM onceward_loaded)")
		}
		return nil
	})
	if err == nil && restored {
		options.Logger.Warn(sqlstore.RestoredNotice)
	}
	return err
}

// MarkRestored makes each order of the store at url skip revision numbers at its next step.
func MarkRestored(ctx context.Context, url string) error {
	e, err := OpenSource(ctx, url)
	if err != nil {
		return err
	}
	err = e.Load(ctx, func(tx sqlstore.Tx) error {
		tx.Exec(sqlstore.MarkRestored)
		return nil
	})
	return errors.Join(err, e.Close())
}
