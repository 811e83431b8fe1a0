package postgres

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store/sqlstore"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
)

var everyPrepared = slices.Concat(preparedToLookUp, preparedToWrite)

func connectPreparing(t *testing.T, url string) (*pgx.Conn, error) {
	config, err := parse(url)
	testkit.Must(t, err)
	conn, err := pgx.ConnectConfig(t.Context(), config.ConnConfig)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	return conn, preparing(everyPrepared)(t.Context(), conn)
}

func texts(t *testing.T, conn *pgx.Conn, sql string) []string {
	t.Helper()
	rows, _ := conn.Query(t.Context(), sql, pgx.QueryExecModeSimpleProtocol)
	found, err := pgx.CollectRows(rows, pgx.RowTo[string])
	testkit.Must(t, err)
	return found
}

func TestAPoolersSessionsAreLeftAsTheyWere(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	openAt(t, url, sqlstore.Options{})
	conn, err := connectPreparing(t, pgtest.PgBouncer(t, url, 1))
	testkit.Must(t, err)

	testkit.Equal(t, "prepared statements", len(texts(t, conn, "SELECT name FROM pg_prepared_statements")), 0)
	testkit.Equal(t, "enable_seqscan", texts(t, conn, "SHOW enable_seqscan")[0], "on")
}

func TestPlansMadeOnSmallTablesSuitLargeOnes(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	storetest.Win(t, openAt(t, url, sqlstore.Options{}), storetest.Record("key"), storetest.Create("A", ""))
	pgtest.Exec(t, url, "ANALYZE")
	conn, err := connectPreparing(t, url)
	testkit.Must(t, err)

	explains := texts(t, conn, `SELECT format('EXPLAIN EXECUTE %I', name) ||
		coalesce('(' || nullif(array_to_string(array_fill('NULL'::text, ARRAY[cardinality(parameter_types)]), ', '), '') || ')', '')
		FROM pg_prepared_statements`)
	testkit.Equal(t, "prepared statements", len(explains), len(everyPrepared))
	for _, explain := range explains {
		plan := texts(t, conn, explain)
		for _, step := range plan {
			readsATable := strings.Contains(step, "Scan") && !strings.Contains(step, "Function Scan") && !strings.Contains(step, "Subquery Scan")
			if readsATable && !strings.Contains(step, "_pkey on") {
				t.Errorf("this plan would slow down as its table grows:\n%s", strings.Join(plan, "\n"))
			}
		}
	}
}

func TestAServerThatStallsDoesNotKeepANewConnectionWaiting(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	openAt(t, url, sqlstore.Options{})
	holder, err := connectPreparing(t, url)
	testkit.Must(t, err)
	_, err = holder.Exec(t.Context(), "BEGIN; LOCK requests")
	testkit.Must(t, err)

	_, err = connectPreparing(t, url)
	testkit.Equal(t, "it gave up", errors.Is(err, context.DeadlineExceeded), true)
}

func TestListsCanUseTheirPartialIndexes(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	openAt(t, url, sqlstore.Options{})
	conn, err := connectPreparing(t, url)
	testkit.Must(t, err)

	for index, filter := range map[string]string{"orders_by_status": "", "orders_by_customer_status": "AND customer_id = 'C'"} {
		plan := strings.Join(texts(t, conn, "EXPLAIN SELECT summary FROM orders WHERE owner = 'a' AND status = 'draft' "+filter+" ORDER BY position DESC LIMIT 1"), "\n")
		testkit.Equal(t, plan, strings.Contains(plan, "Backward using "+index), true)
	}
}
