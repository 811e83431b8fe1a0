package main

import (
	"context"
	"errors"

	"onceward/internal/store/sqlite"
)

func backUp(ctx context.Context, args []string, p process) error {
	flags := newFlagSet()
	setting := flags.String("store", defaultStore, "the store to copy, as sqlite:PATH")
	to := flags.String("to", "", "the file to write, which must not exist")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	switch path, isSQLite := sqlitePath(*setting); {
	case !isSQLite:
		return badSetting("store", errors.New("backup copies a sqlite:PATH store; for PostgreSQL, use pg_dump"))
	case *to == "":
		return badSetting("to", errors.New("name the file to write"))
	default:
		return sqlite.Backup(ctx, path, *to)
	}
}
