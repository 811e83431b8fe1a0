package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/go-json-experiment/json"

	"onceward/internal/idempotency"
	"onceward/internal/store/sqlstore"
)

// readers never wait for the writer, as the file is in WAL mode.
type readers struct {
	pool *sql.DB

	mu       sync.Mutex
	prepared map[string]*sql.Stmt // Queries hold no values, so there are few.
}

func openReaders(path string) *readers {
	return &readers{pool: connect(path, maxReaders, "query_only(1)"), prepared: map[string]*sql.Stmt{}}
}

func (r *readers) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if statement := r.prepared[query]; statement != nil {
		return statement, nil
	}
	statement, err := r.pool.PrepareContext(ctx, query)
	if err == nil {
		r.prepared[query] = statement
	}
	return statement, err
}

func (r *readers) Query(ctx context.Context, query string, args []any, each func(sqlstore.Row) error) error {
	statement, err := r.statement(ctx, query)
	if err != nil {
		return err
	}
	return forEachRow(ctx, statement, args, each)
}

func forEachRow(ctx context.Context, statement *sql.Stmt, args []any, each func(sqlstore.Row) error) error {
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = each(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

// QueryRequests passes the keys as one JSON array. CROSS JOIN makes it the outer loop.
func (r *readers) QueryRequests(ctx context.Context, keys []idempotency.Key, each func(sqlstore.Row) error) error {
	pairs := make([][2]string, len(keys))
	for i, key := range keys {
		pairs[i] = [2]string{key.Owner, key.Name}
	}
	list, err := json.Marshal(pairs)
	if err != nil {
		return err
	}
	return r.Query(ctx, "SELECT "+sqlstore.RequestColumns+` FROM (SELECT value AS pair FROM json_each($1))
		CROSS JOIN requests ON owner = pair ->> 0 AND key = pair ->> 1`, []any{string(list)}, each)
}

func (r *readers) close() error { return r.pool.Close() }
