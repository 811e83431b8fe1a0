package sqlstore

import (
	"context"
	"fmt"
	"io/fs"
)

// Format is the number of the storage format.
const Format = 4

// A migration makes one format from the one before. Once it is released it never
// changes, and uses none of the code that makes today's rows. A new store goes
// through all of them, so it has the same schema as an upgraded one.
type migration struct {
	format int64
	steps  []step
	// rebuilds asks for the derived tables to be made anew, after the last migration.
	rebuilds bool
}

type step func(context.Context, *migrator) error

// migrations begin at 2, which needs no table of format 1. Those have common
// names, and another program may use them in the same database.
var migrations = []migration{
	{format: 2, steps: []step{script("002_revisions.sql"), moveFormat1}, rebuilds: true},
	{format: 3, steps: []step{makeKeysPermanent, script("003_ledger.sql")}, rebuilds: true},
	{format: 4, steps: []step{script("004_balances.sql"), codeCountries, addMethods}, rebuilds: true},
}

type migrator struct {
	tx      Tx
	from    int64
	scripts fs.FS
	options Options
}

// Migrate brings a store from a format, which is 0 for an empty database, to the
// current one. It runs in the caller's transaction, so it is all or nothing.
// scripts holds the engine's folder migrations.
func Migrate(ctx context.Context, tx Tx, from int64, scripts fs.FS, options Options) error {
	if from > 0 {
		options.Logger.Info("upgrading the store", "from", from, "to", Format)
	}
	m, rebuilds := &migrator{tx, from, scripts, options}, false
	for _, next := range migrations {
		if next.format <= from {
			continue
		}
		for _, run := range next.steps {
			if err := run(ctx, m); err != nil {
				return fmt.Errorf("migration %d: %w", next.format, err)
			}
		}
		rebuilds = rebuilds || next.rebuilds
	}
	if rebuilds {
		return rebuild(ctx, tx, options.Logger)
	}
	return nil
}

// script runs a file that each engine has in its own SQL.
func script(name string) step {
	return func(_ context.Context, m *migrator) error {
		sql, err := fs.ReadFile(m.scripts, "migrations/"+name)
		if err != nil {
			return err
		}
		m.tx.Script(string(sql))
		return m.tx.Flush()
	}
}

// makeKeysPermanent is part of migration 3. The index goes first, to spare it the updates.
func makeKeysPermanent(_ context.Context, m *migrator) error {
	m.tx.Exec("DROP INDEX onceward_keys_by_expiry")
	if !m.options.KeysExpire {
		m.tx.Exec("UPDATE onceward_keys SET expires_at = 253370764800000000 WHERE expires_at > $1", m.options.Now().UnixMicro())
	}
	return m.tx.Flush()
}

// NewerFormatError says that a store must be left as it is.
func NewerFormatError(format int64) error {
	return fmt.Errorf("the database is from a newer release (format %d; this release knows up to %d): run that release, or restore a backup", format, Format)
}
