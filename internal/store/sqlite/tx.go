package sqlite

import (
	"context"
	"slices"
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

func (t *tx) Script(sql string) {
	if t.err == nil {
		_, t.err = t.conn.session.ExecContext(t.ctx, sql)
	}
}

// Insert says OR FAIL, which spares SQLite a journal for each statement. After
// any failure the whole transaction is rolled back.
func (t *tx) Insert(table *sqlstore.Table, rows []sqlstore.Row) {
	if len(rows) > 0 {
		t.insertRows("INSERT OR FAIL INTO "+table.Name+" ("+table.ColumnNames()+")", rows, "")
	}
}

func (t *tx) Upsert(table *sqlstore.Table, rows []sqlstore.Row) {
	if len(rows) > 0 {
		t.insertRows("INSERT OR FAIL INTO "+table.Name+" ("+table.ColumnNames()+")", rows, table.OnConflict())
	}
}

// rowsPerStatement are the sizes of inserts. They are few, since each is prepared once and kept.
var rowsPerStatement = []int{16, 4, 1}

// insertRows puts several rows in each statement, so that SQLite opens the table and its indexes less often.
func (t *tx) insertRows(insert string, rows []sqlstore.Row, suffix string) {
	values := "(?" + strings.Repeat(", ?", len(rows[0])-1) + ")"
	for _, size := range rowsPerStatement {
		sql := insert + " VALUES " + values + strings.Repeat(", "+values, size-1) + suffix
		for ; len(rows) >= size; rows = rows[size:] {
			t.Exec(sql, slices.Concat(rows[:size]...)...)
		}
	}
}

func (t *tx) Flush() error { return t.err }
