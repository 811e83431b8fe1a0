package main

import (
	"context"
	"errors"
	"fmt"

	"onceward/internal/store/postgres"
	"onceward/internal/store/sqlite"
)

func restore(ctx context.Context, args []string, p process) (err error) {
	flags := newFlagSet()
	setting := flags.String("store", defaultStore, "the store to replace, as sqlite:PATH; without -from, any store to mark as restored")
	from := flags.String("from", "", "a backup, or any other whole copy of a SQLite store")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	outcome := "The store is marked as restored."
	switch path, isSQLite := sqlitePath(*setting); {
	case *from == "" && isGiven(flags, "from"): // It may come from an unset shell variable.
		return badSetting("from", errors.New("name the backup, or leave -from out to only mark the store"))
	case isSQLite && *from != "":
		var aside string
		if aside, err = sqlite.Restore(ctx, path, *from); aside != "" {
			outcome = fmt.Sprintf("The backup is in place. The store that it replaced is now %s; delete that when you no longer need it.", aside)
		} else {
			outcome = "The backup is in place."
		}
	case *from != "":
		return badSetting("store", errors.New("-from restores a sqlite:PATH store; for PostgreSQL, use pg_restore"))
	case isSQLite:
		err = sqlite.MarkRestored(ctx, path)
	case isPostgres(*setting):
		err = postgres.MarkRestored(ctx, *setting)
	default:
		return badSetting("store", errors.New(quoteSafely(*setting)+" is not a store that can be restored: use sqlite:PATH or a postgres:// URL"))
	}
	if err == nil {
		_, err = fmt.Fprintln(p.stdout, outcome)
	}
	return err
}
