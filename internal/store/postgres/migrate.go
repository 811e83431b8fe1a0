package postgres

import (
	"context"
	"embed"
	"fmt"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store/sqlstore"
)

// Format 1's tables have common names, so they are recognised by their columns too.
const findTables = `SELECT to_regclass('onceward_migrations') IS NOT NULL, count(*) = 5 FROM pg_attribute, (VALUES
		('goose_db_version', 'version_id'), ('owners', 'last_position'), ('requests', 'fingerprint'), ('orders', 'summary'), ('events', 'idempotency_key')
	) AS format_1 (table_name, column_name)
	WHERE attrelid = to_regclass(table_name) AND attname = column_name`

// readFormat returns 0 for a database that holds no store yet. It refuses one that is too new.
func readFormat(ctx context.Context, conn *pgx.Conn) (format int64, err error) {
	var hasOwnMigrations, hasFormat1 bool
	if err := conn.QueryRow(ctx, findTables).Scan(&hasOwnMigrations, &hasFormat1); err != nil {
		return 0, fmt.Errorf("looking for the store's tables: %w", err)
	}
	known := int64(sqlstore.Format)
	if hasOwnMigrations {
		err = conn.QueryRow(ctx, "SELECT coalesce(max(version_id), 0) FROM onceward_migrations").Scan(&format)
		if err == nil && format == 0 {
			return 0, errHalfMade("it lacks the rows of onceward_migrations")
		}
	} else if hasFormat1 {
		known = 1 // Only another release could have left these tables at a later version.
		err = conn.QueryRow(ctx, "SELECT max(version_id) FROM goose_db_version").Scan(&format)
	}
	if format > known {
		return 0, sqlstore.NewerFormatError(format)
	}
	return format, err
}

//go:embed migrations
var migrations embed.FS

// lockSpace is the first half of Onceward's advisory locks. It spells "ONCE".
const lockSpace = "1330529093"

// releasedWriters locks each earlier format's tables. Its writers lock the first
// of them first, so this order cannot deadlock with them.
var releasedWriters = map[int64]string{
	1: "LOCK owners, requests, orders, events",
	2: "LOCK onceward_owners, onceward_keys, onceward_orders, onceward_revisions, onceward_erasures, onceward_words",
	3: "LOCK onceward_feed_owners, onceward_store, onceward_keys, onceward_orders, onceward_former_customers, onceward_ledger, onceward_words, onceward_scrubs, onceward_revisions",
}

// migrate brings the database to the current format, in one transaction.
func migrate(ctx context.Context, conn *pgx.Conn, format int64, options sqlstore.Options) (err error) {
	if format == sqlstore.Format {
		return checkWhole(ctx, conn)
	}
	// A released replica's read can take its tables in another order, and PostgreSQL may then end this transaction.
	const deadlock, tries = "40P01", 10
	for range tries {
		err = load(ctx, conn, func(tx sqlstore.Tx) (err error) {
			format, err = migrateInTurn(ctx, conn, tx, options)
			return err
		})
		if !hasCode(err, deadlock) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("it could not be brought to format %d, and nothing is lost: %w", sqlstore.Format, explainHalfMade(err))
	}
	if format == 0 {
		options.Created()
	}
	return nil
}

// migrateInTurn returns the format that it found. Another replica may have done the work while it waited.
func migrateInTurn(ctx context.Context, conn *pgx.Conn, tx sqlstore.Tx, options sqlstore.Options) (int64, error) {
	tx.Exec("SELECT pg_advisory_xact_lock(" + lockSpace + "::bigint)")
	if err := tx.Flush(); err != nil {
		return 0, err
	}
	format, err := readFormat(ctx, conn)
	if err != nil || format == sqlstore.Format {
		return format, err
	}
	if format > 0 {
		tx.Exec(releasedWriters[format])
	}
	if err = sqlstore.Migrate(ctx, tx, format, migrations, options); err != nil || format == 0 {
		return format, err
	}
	tx.Exec(analyze)
	if err := tx.Flush(); err != nil {
		return format, err
	}
	return format, checkWhole(ctx, conn)
}

// analyze gives the planner the sizes of tables that were filled at once.
const analyze = "ANALYZE onceward_revisions, onceward_keys, onceward_orders, onceward_words, onceward_ledger, onceward_former_customers"
