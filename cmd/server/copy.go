package main

import (
	"context"
	"errors"
	"log/slog"

	"onceward/internal/store/postgres"
	"onceward/internal/store/sqlite"
	"onceward/internal/store/sqlstore"
)

func copyStore(ctx context.Context, args []string, p process) (err error) {
	flags := newFlagSet()
	from := flags.String("from", "", "the store to copy: sqlite:PATH or a postgres:// URL")
	to := flags.String("to", "", "the store to fill, which must hold no orders or keys")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	openSource, err := opener(*from, sqlite.OpenSource, postgres.OpenSource)
	if err != nil {
		return badSetting("from", err)
	}
	openTarget, err := opener(*to, sqlite.OpenTarget, postgres.OpenTarget)
	if err != nil {
		return badSetting("to", err)
	}
	if *from == *to {
		return badSetting("to", errors.New("it is the same as -from: name a new file or an empty database"))
	}

	source, err := openSource(ctx)
	if err != nil {
		return badSetting("from", err)
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	target, err := openTarget(ctx)
	if err != nil {
		return badSetting("to", err)
	}
	defer func() { err = errors.Join(err, target.Close()) }()

	logger := slog.New(slog.NewTextHandler(p.stderr, nil))
	if err := sqlstore.Copy(ctx, source, target, logger); err != nil {
		return err
	}
	logger.Info("the copy is complete")
	return nil
}

type openEngine func(ctx context.Context, pathOrURL string) (sqlstore.Engine, error)

// opener picks the way to open the store that a setting names.
func opener(setting string, inSQLite, inPostgres openEngine) (func(context.Context) (sqlstore.Engine, error), error) {
	if path, ok := sqlitePath(setting); ok {
		return func(ctx context.Context) (sqlstore.Engine, error) { return inSQLite(ctx, path) }, nil
	}
	if isPostgres(setting) {
		return func(ctx context.Context) (sqlstore.Engine, error) { return inPostgres(ctx, setting) }, nil
	}
	return nil, errors.New(quoteSafely(setting) + " is not a store that can be copied: use sqlite:PATH or a postgres:// URL")
}
