package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// pg_restore makes the tables, then their rows, and then their indexes. One that
// stopped half-way leaves a database that would fail later, or would store a key twice.

var relations = []string{
	"onceward_migrations", "onceward_store", "onceward_loaded", "onceward_feeds", "onceward_revisions", "onceward_keys", "onceward_pending_scrubs",
	"onceward_orders", "onceward_former_customers", "onceward_words", "onceward_ledger",
	"onceward_feeds_pkey", "onceward_revisions_pkey", "onceward_revisions_by_order", "onceward_keys_pkey", "onceward_keys_by_expiry",
	"onceward_pending_scrubs_pkey", "onceward_orders_pkey", "onceward_orders_by_status", "onceward_orders_by_date", "onceward_orders_by_customer",
	"onceward_orders_by_email", "onceward_former_customers_pkey", "onceward_former_customers_by_order", "onceward_words_pkey",
	"onceward_words_by_term", "onceward_ledger_pkey", "onceward_ledger_by_order",
}

func errHalfMade(missing string) error {
	return fmt.Errorf("it holds only part of a store, as a pg_restore that failed leaves it (%s): restore it again, into a new, empty database", missing)
}

// checkWhole takes a database of the current format.
func checkWhole(ctx context.Context, conn *pgx.Conn) error {
	var missing []string
	err := conn.QueryRow(ctx, "SELECT ARRAY (SELECT name FROM unnest($1::text[]) AS name WHERE to_regclass(name) IS NULL)", relations).Scan(&missing)
	if err != nil {
		return err
	}
	if len(missing) > 0 {
		return errHalfMade("it lacks " + strings.Join(missing, ", "))
	}

	var emptyTable string
	err = conn.QueryRow(ctx, `SELECT CASE
		WHEN NOT EXISTS (SELECT FROM onceward_store) THEN 'onceward_store'
		WHEN EXISTS (SELECT FROM onceward_revisions) AND NOT EXISTS (SELECT FROM onceward_feeds) THEN 'onceward_feeds'
		WHEN NOT EXISTS (SELECT FROM onceward_feeds WHERE last_position > 0) THEN ''
		WHEN NOT EXISTS (SELECT FROM onceward_revisions) THEN 'onceward_revisions'
		WHEN NOT EXISTS (SELECT FROM onceward_orders) THEN 'onceward_orders'
		ELSE '' END`).Scan(&emptyTable)
	if err == nil && emptyTable != "" {
		return errHalfMade("it lacks the rows of " + emptyTable)
	}
	return err
}

// explainHalfMade explains a migration's failure to find, or to make, a table or an index.
func explainHalfMade(err error) error {
	const undefinedTable, undefinedObject, duplicateTable = "42P01", "42704", "42P07"
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && hasCode(err, undefinedTable, undefinedObject, duplicateTable) {
		return errHalfMade(failure.Message)
	}
	return err
}
