package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/postgres"
	"onceward/internal/store/sqlite"
	"onceward/internal/store/sqlstore"
)

// openStore also says where the data is, in words that hold no password.
func openStore(ctx context.Context, setting string, options sqlstore.Options) (s store.Store, where string, err error) {
	switch path, isSQLite := sqlitePath(setting); {
	case setting == "memory":
		return memory.New(options.Observe), "in memory; a restart forgets everything", nil
	case isSQLite:
		if where, err = filepath.Abs(path); err == nil {
			s, err = sqlite.Open(ctx, where, options)
		}
		return s, "SQLite file " + where, err
	case isPostgres(setting):
		s, err = postgres.Open(ctx, setting, options)
		return s, postgres.Describe(setting), err
	default:
		return nil, "", errors.New(quoteSafely(setting) + " is not a store: use sqlite:PATH, memory, or a postgres:// URL")
	}
}

func sqlitePath(setting string) (string, bool) {
	path, ok := strings.CutPrefix(setting, "sqlite:")
	return path, ok && path != "" && path != ":memory:"
}

func isPostgres(setting string) bool {
	return strings.HasPrefix(setting, "postgres://") || strings.HasPrefix(setting, "postgresql://")
}
