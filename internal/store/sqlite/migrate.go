package sqlite

import (
	"context"
	"embed"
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
		return 0, errors.New("its folder is not writable, and SQLite keeps its WAL there: let this user write to the folder")
	case err != nil:
		return 0, fmt.Errorf("it cannot be opened as a database: %w", err)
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

//go:embed migrations
var migrations embed.FS

// migrate brings the file to the current format, in one transaction.
func migrate(ctx context.Context, c *conn, format int64, options sqlstore.Options) error {
	// Freed space is zeroed, so that an erasure leaves no copy. That would write
	// all of format 1's pages to the WAL, so those are left to vacuumIfDue.
	if _, err := c.session.ExecContext(ctx, fmt.Sprint("PRAGMA secure_delete = ", format != 1)); err != nil {
		return err
	}
	if format < sqlstore.Format {
		err := c.transact(ctx, func(tx sqlstore.Tx) (err error) {
			// Another server may have done it while this one waited for the lock.
			if format, err = readFormat(ctx, c); err != nil || format == sqlstore.Format {
				return err
			}
			return sqlstore.Migrate(ctx, tx, format, migrations, options)
		})
		if err != nil {
			return fmt.Errorf("it could not be brought to format %d, and is as it was: %w", sqlstore.Format, err)
		}
	}
	if format == 0 {
		options.Created()
	}
	_, err := c.session.ExecContext(ctx, "PRAGMA secure_delete = ON")
	return err
}

// vacuumIfDue rebuilds the file after an upgrade from format 1, whose freed pages
// still hold customers' text, where no erasure would reach it.
func vacuumIfDue(ctx context.Context, c *conn, options sqlstore.Options) error {
	var due bool
	err := c.query(ctx, sqlstore.Query{SQL: "SELECT count(*) FROM sqlite_schema WHERE name = 'onceward_vacuum_due'", Dest: []any{&due}})
	if err != nil || !due {
		return err
	}
	options.Logger.Info("upgrading the store: rebuilding the file")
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
