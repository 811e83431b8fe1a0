package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"onceward/internal/api"
	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/postgres"
	"onceward/internal/store/sqlite"
	"onceward/internal/store/sqlstore"
)

// openStore also says where the data is, in words that hold no password.
func openStore(ctx context.Context, setting string, observe store.Observer) (s store.Store, where string, err error) {
	options := sqlstore.Options{Observe: observe}
	switch path, isSQLite := sqlitePath(setting); {
	case setting == "memory":
		return memory.New(observe), "in memory; a restart forgets everything", nil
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

const demoOrder = `{
	"id": "ORDER-1",
	"currency": "GBP",
	"customer": {"id": "C-100", "name": "Example Stationers", "email": "orders@example.com"},
	"items": [
		{"sku": "NOTEBOOK-A5", "name": "A5 notebook, dotted", "quantity": 12, "unitPrice": "4.20"},
		{"sku": "PENCIL-HB", "name": "HB pencil", "quantity": 48, "unitPrice": "0.35"}
	]
}`

// createDemoOrder commits with no key. If the order exists, the commit just loses.
func createDemoOrder(ctx context.Context, s store.Store) error {
	body, err := jsondoc.Parse([]byte(demoOrder))
	if err != nil {
		return err
	}
	input, err := orders.ReadInput(body.Members())
	if err != nil {
		return err
	}
	change, err := orders.Create(input, orders.At(time.Now()))
	if err != nil {
		return err
	}
	_, err = s.Commit(ctx, idempotency.Record{Key: idempotency.Key{Owner: api.DefaultOwner}}, store.Stage(change))
	return err
}
