package sqlite

import (
	"context"
	"strings"

	"onceward/internal/store/sqlstore"
)

// A tx implements [sqlstore.Tx]. It runs each statement at once, until one fails.
type tx struct {
	ctx  context.Context
	conn *conn
	err  error
}

// LockOwners always obtains them, because the transaction has locked the whole file.
func (t *tx) LockOwners(owners []string, locked func(owner string, lastPosition int64)) {
	t.LookUp(sqlstore.LastPositionsOf(owners, locked))
}

func (t *tx) Query(q sqlstore.Query) {
	if t.err == nil {
		t.err = t.conn.query(t.ctx, q)
	}
}

func (t *tx) LookUp(l sqlstore.Lookup) {
	if t.err == nil {
		t.err = t.conn.lookUp(t.ctx, l)
	}
}

func (t *tx) Exec(sql string, args ...any) {
	if t.err == nil {
		t.err = t.conn.exec(t.ctx, sql, args...)
	}
}

func (t *tx) Insert(table *sqlstore.Table, rows []sqlstore.Row) {
	if len(rows) > 0 {
		t.execEach(insertInto(table), rows)
	}
}

func (t *tx) Upsert(table *sqlstore.Table, rows []sqlstore.Row) {
	if len(rows) > 0 {
		t.execEach(insertInto(table)+table.OnConflict(), rows)
	}
}

func (t *tx) execEach(sql string, rows []sqlstore.Row) {
	for _, row := range rows {
		t.Exec(sql, row...)
	}
}

// insertInto says OR FAIL, which spares SQLite a journal for each statement.
// After any failure the whole transaction is rolled back.
func insertInto(table *sqlstore.Table) string {
	return "INSERT OR FAIL INTO " + table.Name + " (" + table.ColumnNames() + ") VALUES (?" + strings.Repeat(", ?", len(table.Columns)-1) + ")"
}

func (t *tx) Flush() error { return t.err }
