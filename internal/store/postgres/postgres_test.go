package postgres

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
)

func TestMain(m *testing.M) {
	defer pgtest.StopShared()
	m.Run()
}

func openAt(t testing.TB, url string, options sqlstore.Options) store.Store {
	t.Helper()
	s, err := Open(t.Context(), url, options)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func replicas(t *testing.T, url string) (a, b store.Store) {
	return openAt(t, url, sqlstore.Options{}), openAt(t, url, sqlstore.Options{})
}

func TestSuite(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T) (a, b store.Store) { return replicas(t, pgtest.Database(t)) })
}

func TestSuiteThroughPgBouncer(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T) (a, b store.Store) { return replicas(t, pgtest.PgBouncer(t, pgtest.Database(t), 3)) })
}

func BenchmarkCommits(b *testing.B) {
	storetest.BenchmarkCommits(b, func(b testing.TB, options sqlstore.Options) store.Store {
		return openAt(b, pgtest.Database(b), options)
	})
}

func TestAPoolOfOneConnection(t *testing.T) {
	t.Parallel()
	url := pgtest.WithParameter(t, pgtest.PgBouncer(t, pgtest.Database(t), 1), "pool_max_conns", "1")
	s := openAt(t, url, sqlstore.Options{})
	testkit.Together(20, func(i int) bool {
		storetest.Live(t, s, fmt.Sprint(i))
		return storetest.Commit(t, s, storetest.Record(fmt.Sprint(i)), storetest.Create("", ""))
	})
	testkit.Equal(t, "events", len(storetest.Events(t, s)), 20)
}

func TestReplicasStartTogether(t *testing.T) {
	t.Parallel()
	startFour := func(url string) {
		testkit.Must(t, errors.Join(testkit.Together(4, func(i int) error {
			s, err := Open(t.Context(), url, sqlstore.Options{})
			if err != nil {
				return err
			}
			storetest.Win(t, s, storetest.Record(fmt.Sprint(i)), storetest.Create("", ""))
			return s.Close()
		})...))
	}
	direct := pgtest.Database(t)
	startFour(direct)
	startFour(pgtest.PgBouncer(t, pgtest.Database(t), 2))

	// On an empty database they first race for goose's own table, which spreads
	// them out. In an upgrade, they all come to a slow migration at once.
	pgtest.Exec(t, direct, `DROP TABLE owners, requests, orders, events; DELETE FROM goose_db_version WHERE version_id > 0;
		CREATE FUNCTION slowly() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(1); RETURN NULL; END $$;
		CREATE TRIGGER slowly AFTER INSERT ON goose_db_version EXECUTE FUNCTION slowly()`)
	startFour(direct)
}

// atCommit runs a PL/pgSQL statement for each new event, as its transaction commits.
func atCommit(t *testing.T, url, statement string) {
	pgtest.Exec(t, url, `CREATE FUNCTION at_commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN `+statement+`; RETURN NULL; END $$;
		CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION at_commit()`)
}

func TestTheFeedHasNoGapWhenSomeCommitsAreSlow(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	a, b := replicas(t, url)
	atCommit(t, url, "IF NEW.position % 17 = 0 THEN PERFORM pg_sleep(0.05); END IF")
	storetest.FollowFeed(t, a, b)
}

func TestAFailureAtTheLastMomentLeavesNoRow(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	s := openAt(t, url, sqlstore.Options{})
	atCommit(t, url, "RAISE 'disk full'")
	storetest.FailsWhole(t, s, func() { pgtest.Exec(t, url, "DROP FUNCTION at_commit CASCADE") })
}

func TestTheServersDefaultsCannotWeakenACommit(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	a, b := replicas(t, pgtest.WithParameter(t, pgtest.WithParameter(t, url, "synchronous_commit", "off"), "default_transaction_isolation", "serializable"))
	atCommit(t, url, "ASSERT current_setting('synchronous_commit') = 'on' AND current_setting('transaction_isolation') = 'read committed'")
	storetest.FollowFeed(t, a, b)
}

func TestTheSQLConditionsAreABackstop(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	s := openAt(t, url, sqlstore.Options{})
	draft := storetest.Create("A", "")
	storetest.Win(t, s, storetest.Record("create"), draft)
	storetest.Win(t, s, storetest.Record("confirm"), storetest.Confirm(draft))
	conn, err := pgx.Connect(t.Context(), url)
	testkit.Must(t, err)
	defer func() { _ = conn.Close(t.Context()) }()

	for key, change := range map[string]store.Change{"create": storetest.Create("B", ""), "stale": storetest.Confirm(draft), "taken": storetest.Create("A", "")} {
		wrong := []*store.Commit{{Record: storetest.Record(key), Change: change, Won: true, Position: 3}}
		if err := conn.SendBatch(t.Context(), queueWrites(wrong, nil, time.Now())).Close(); err == nil {
			t.Errorf("%s got through", key)
		}
	}
}

func TestAFrozenReplicaDoesNotKeepAnOwnersLock(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	proxy := pgtest.NewProxy(t, url)
	patient := sqlstore.Options{Deadline: time.Minute}
	frozen, healthy := openAt(t, proxy.URL, patient), openAt(t, url, patient)
	proxy.FreezeOnWrite.Store(true)
	thawed := testkit.Start(func() bool {
		won, _ := frozen.Commit(t.Context(), storetest.Record("key"), storetest.Create("A", ""))
		return won
	})
	testkit.Eventually(t, "the replica freezes", proxy.Frozen.Load)

	storetest.Win(t, healthy, storetest.Record("key"), storetest.Create("B", ""))
	proxy.Frozen.Store(false)
	testkit.Equal(t, "the frozen replica won", thawed(), false)
	testkit.Equal(t, "events", len(storetest.Events(t, healthy)), 1)
}

func TestABadStartSaysWhyWithoutThePassword(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).Database(t)
	newer := pgtest.Database(t)
	openAt(t, newer, sqlstore.Options{})
	pgtest.Exec(t, newer, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)")
	closedPort, err := testkit.FreePort()
	testkit.Must(t, err)

	for url, says := range map[string]string{
		strings.Replace(url, pgtest.Password, "hush", 1):     "password authentication failed",
		strings.Replace(url, "/onceward_", "/absent_", 1):    "does not exist",
		"postgres://u:hush@127.0.0.1:" + closedPort + "/db":  "that the database is running",
		"postgres://u:hush@127.0.0.1:port/db":                "URL is not valid",
		"postgres://u:hu%sh-hush@127.0.0.1/db":               "URL is not valid",
		"postgres://127.0.0.1:1/hush@127.0.0.1/db":           "URL is not valid",
		"postgres://127.0.0.1/db?password=hush&sslmode=what": "URL is not valid",
		newer: "newer release",
	} {
		_, err := Open(t.Context(), url, sqlstore.Options{})
		if message := fmt.Sprint(err); !strings.Contains(message, says) || strings.Contains(message, "hush") || strings.Contains(message, pgtest.Password) {
			t.Errorf("got %q, want it to say %q and hold no password", message, says)
		}
	}
}
