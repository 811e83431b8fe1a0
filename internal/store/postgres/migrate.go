package postgres

import (
	"context"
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
		err = conn.QueryRow(ctx, "SELECT max(version_id) FROM onceward_migrations").Scan(&format)
	} else if hasFormat1 {
		known = 1 // Only another release could have left these tables at a later version.
		err = conn.QueryRow(ctx, "SELECT max(version_id) FROM goose_db_version").Scan(&format)
	}
	if format > known {
		return 0, sqlstore.NewerFormatError(format)
	}
	return format, err
}

var dialect = sqlstore.Dialect{
	Types:         map[sqlstore.Type]string{sqlstore.Text: `text COLLATE "C" NOT NULL`, sqlstore.Integer: "bigint NOT NULL", sqlstore.Bytes: "bytea"},
	Suffix:        func(*sqlstore.Table) string { return "" },
	GuidesPlanner: true,
}

// lockSpace is the first half of Onceward's advisory locks. It spells "ONCE".
const lockSpace = "1330529093"

// migrate brings the database to the current format, in one transaction.
func migrate(ctx context.Context, conn *pgx.Conn, format int64, options sqlstore.Options) error {
	if format == sqlstore.Format {
		return nil
	}
	err := load(ctx, conn, func(tx sqlstore.Tx) error {
		tx.Exec("SELECT pg_advisory_xact_lock(" + lockSpace + "::bigint)")
		if err := tx.Flush(); err != nil {
			return err
		}
		// Another replica may have done it while this one waited for the lock.
		format, err := readFormat(ctx, conn)
		if err != nil || format == sqlstore.Format {
			return err
		}
		tx.Exec("CREATE TABLE onceward_migrations (version_id bigint PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())")
		tx.Exec("INSERT INTO onceward_migrations (version_id) VALUES ($1)", sqlstore.Format)
		sqlstore.CreateTables(tx, dialect)
		createWordIndex(tx)
		if format == 0 {
			return nil
		}
		return upgrade(ctx, tx, options)
	})
	if err != nil {
		return fmt.Errorf("it could not be brought to format %d, and nothing is lost: %w", sqlstore.Format, err)
	}
	return nil
}

func upgrade(ctx context.Context, tx sqlstore.Tx, options sqlstore.Options) error {
	// Format 1's writers lock owners first, so this order cannot deadlock with them.
	tx.Exec("LOCK owners, requests, orders, events")
	tx.Exec("SET LOCAL enable_seqscan = off") // The old tables may have no statistics.
	if err := sqlstore.Upgrade(ctx, tx, options); err != nil {
		return err
	}
	tx.Exec("DROP TABLE owners")
	// Format 1's release reads this table, and so refuses to start.
	tx.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES ($1, true)", sqlstore.Format)
	tx.Exec(analyze)
	return nil
}

// analyze gives the planner the sizes of tables that were filled at once.
const analyze = "ANALYZE onceward_revisions, onceward_keys, onceward_orders, onceward_words"
