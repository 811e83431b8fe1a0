package postgres

import (
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store/sqlstore"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
)

func texts(t *testing.T, conn *pgx.Conn, sql string) []string {
	t.Helper()
	rows, _ := conn.Query(t.Context(), sql, pgx.QueryExecModeSimpleProtocol)
	found, err := pgx.CollectRows(rows, pgx.RowTo[string])
	testkit.Must(t, err)
	return found
}

func TestAPoolersSessionsAreLeftAsTheyWere(t *testing.T) {
	t.Parallel()
	pooled := pgtest.PgBouncer(t, pgtest.Database(t), 1)
	storetest.ReadInEveryWay(t, openAt(t, pooled, sqlstore.Options{}))
	const state = "SELECT (SELECT count(*) FROM pg_prepared_statements) || current_setting('enable_seqscan') || current_setting('lock_timeout')"
	testkit.Equal(t, "the session's state", pgtest.Ask(t, pgtest.WithParameter(t, pooled, "default_query_exec_mode", "exec"), state), "0on0")
}

// Each read of a table must seek by a column that narrows it to a few rows.
func TestPlansMadeOnSmallTablesSuitLargeOnes(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	storetest.Win(t, openAt(t, url, sqlstore.Options{}), storetest.Record("key"), storetest.Create("", ""))
	pgtest.Exec(t, url, "ANALYZE")
	opened, err := OpenTarget(t.Context(), url)
	testkit.Must(t, err)
	s, err := sqlstore.New(t.Context(), opened, sqlstore.Options{})
	testkit.Must(t, err)
	defer func() { _ = s.Close() }()
	storetest.ReadInEveryWay(t, s)

	scan := regexp.MustCompile(`Scan.* on (onceward_\w+).*\n(.*)`)
	narrowing := map[string]*regexp.Regexp{
		"onceward_revisions": regexp.MustCompile(`Index Cond: .*(order_id|"position") = `), "onceward_pending_scrubs": regexp.MustCompile(`Index Cond: .*order_id = `),
		"onceward_former_customers": regexp.MustCompile(`Index Cond: .*"position" = `),
		"onceward_store":            regexp.MustCompile(``), "onceward_loaded": regexp.MustCompile(``), // Each has one row.
		"onceward_keys": regexp.MustCompile(`Index Cond: .*digest = `), "onceward_feeds": regexp.MustCompile(`Index Cond: .*owner = `),
	}
	scans := 0
	for kind, pool := range opened.(*engine).pools {
		for _, conn := range pool.AcquireAllIdle(t.Context()) {
			explains := texts(t, conn.Conn(), `SELECT format('EXPLAIN EXECUTE %I', name) ||
				coalesce('(' || nullif(array_to_string(array_fill('NULL'::text, ARRAY[cardinality(parameter_types)]), ', '), '') || ')', '')
				FROM pg_prepared_statements WHERE statement NOT LIKE 'BEGIN%' AND statement <> 'COMMIT'`)
			testkit.Equal(t, "a pool prepares that may not", len(explains) > 0 && !kind.Prepares, false)
			for _, explain := range explains {
				plan := strings.Join(texts(t, conn.Conn(), explain), "\n") + "\n"
				for _, step := range scan.FindAllStringSubmatch(plan, -1) {
					if scans++; !narrowing[step[1]].MatchString(step[2]) {
						t.Errorf("this plan would slow down as %s grows:\n%s", step[1], plan)
					}
				}
			}
			conn.Release()
		}
	}
	testkit.Equal(t, "many scans were checked", scans > 10, true)
}
