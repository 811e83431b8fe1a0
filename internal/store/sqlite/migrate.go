package sqlite

import (
	"context"
	"errors"
	"fmt"

	codes "modernc.org/sqlite/lib"

	"onceward/internal/store/sqlstore"
)

// applicationID marks a file as ours. It spells "ONCE".
const applicationID = 0x4f4e4345

// readFormat returns 0 for a file that holds no store yet. It refuses a file
// that is not ours or is too new, and changes nothing.
func readFormat(ctx context.Context, c *conn) (format int64, err error) {
	var id, tables, migrationTables int
	err = c.query(ctx, sqlstore.Query{
		SQL: `SELECT application_id, (SELECT count(*) FROM sqlite_schema), (SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version')
			FROM pragma_application_id`,
		Dest: []any{&id, &tables, &migrationTables},
	})
	switch {
	case resultCode(err) == codes.SQLITE_READONLY_DIRECTORY:
		return 0, errors.New("its folder is not writable, and SQLite keeps its log there: let this user write to the folder")
	case err != nil:
		return 0, fmt.Errorf("it cannot be opened as a database: %w", classify(err))
	case id != applicationID && (id != 0 || tables > 0):
		return 0, errors.New("it is not an Onceward database, but another program's: name another file")
	case migrationTables == 0:
		return 0, nil
	}
	err = c.query(ctx, sqlstore.Query{SQL: "SELECT coalesce(max(version_id), 0) FROM goose_db_version", Dest: []any{&format}})
	if format > sqlstore.Format {
		return 0, sqlstore.NewerFormatError(format)
	}
	return format, err
}

var dialect = sqlstore.Dialect{
	Types: map[sqlstore.Type]string{sqlstore.Text: "TEXT NOT NULL", sqlstore.Integer: "INTEGER NOT NULL", sqlstore.Bytes: "BLOB"},
	Suffix: func(t *sqlstore.Table) string {
		if t.Wide {
			return " STRICT" // Rows are then only ever appended, and fill their pages.
		}
		return " STRICT, WITHOUT ROWID"
	},
}

// migrate brings the file to the current format, in one transaction.
func migrate(ctx context.Context, c *conn, format int64, options sqlstore.Options) error {
	if format < sqlstore.Format {
		err := c.transact(ctx, func(tx sqlstore.Tx) error {
			// Another server may have done it while this one waited for the lock.
			format, err := readFormat(ctx, c)
			if err != nil || format == sqlstore.Format {
				return err
			}
			createTables(tx)
			if format == 0 {
				return nil
			}
			tx.Exec("CREATE TABLE onceward_vacuum_due (unused INTEGER)")
			return sqlstore.Upgrade(ctx, tx, options)
		})
		if err != nil {
			return fmt.Errorf("it could not be brought to format %d, and is as it was: %w", sqlstore.Format, err)
		}
	}
	// Freed space is zeroed from here on, so that an erasure leaves no copy. Doing
	// it sooner would write all of format 1's pages to the log.
	if _, err := c.session.ExecContext(ctx, "PRAGMA secure_delete = ON"); err != nil {
		return err
	}
	return vacuumIfDue(ctx, c, options)
}

// createTables keeps format 1's migration table, by which its release knows to refuse the file.
func createTables(tx sqlstore.Tx) {
	tx.Exec(fmt.Sprint("PRAGMA application_id = ", applicationID))
	tx.Exec(`CREATE TABLE IF NOT EXISTS goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT, version_id INTEGER NOT NULL, is_applied INTEGER NOT NULL, tstamp TIMESTAMP DEFAULT (datetime('now')))`)
	tx.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (?, 1)", sqlstore.Format)
	sqlstore.CreateTables(tx, dialect)
	createWordIndex(tx)
	guidePlanner(tx)
}

// guidePlanner plants the statistics of a large store. Without any, SQLite takes
// an owner to have about ten rows, and would read them all instead of an index.
// Each figure after the first is how many rows share one more of the index's columns.
func guidePlanner(tx sqlstore.Tx) {
	const loadStatistics = "ANALYZE sqlite_schema" // It also makes their table.
	tx.Exec(loadStatistics)
	tx.Exec(`INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
		('onceward_orders', 'onceward_orders', '1000000 1000000 1'),
		('onceward_orders', 'onceward_orders_by_status', '1000000 1000000 10000 1'),
		('onceward_orders', 'onceward_orders_by_date', '1000000 1000000 2 1'),
		('onceward_orders', 'onceward_orders_by_customer', '1000000 1000000 10 5 1'),
		('onceward_orders', 'onceward_orders_by_email', '1000000 1000000 10 1')`)
	tx.Exec(loadStatistics)
}

// vacuumIfDue rebuilds the file after an upgrade. The pages that format 1 freed
// still hold customers' text, where no erasure would reach it. VACUUM cannot be
// part of a transaction, so a table marks it as due until it is done.
func vacuumIfDue(ctx context.Context, c *conn, options sqlstore.Options) error {
	var due bool
	err := c.query(ctx, sqlstore.Query{SQL: "SELECT count(*) FROM sqlite_schema WHERE name = 'onceward_vacuum_due'", Dest: []any{&due}})
	if err != nil || !due {
		return err
	}
	options.Logger.Info("upgrading the store to format 2: rebuilding the file")
	if _, err = c.checkpoint(ctx, 1000); err == nil {
		_, err = c.session.ExecContext(ctx, "VACUUM")
	}
	if err == nil {
		_, err = c.session.ExecContext(ctx, "DROP TABLE IF EXISTS onceward_vacuum_due")
	}
	if err == nil {
		_, err = c.checkpoint(ctx, 1000)
	}
	if err != nil {
		return fmt.Errorf("it is upgraded but could not be rebuilt, which the next start will try again: %w", classify(err))
	}
	return nil
}
