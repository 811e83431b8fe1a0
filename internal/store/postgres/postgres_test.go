package postgres

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/search"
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

func replicasAt(t *testing.T, url string, now func() time.Time) (a, b store.Store) {
	options := sqlstore.Options{Now: now, MaxClockSkew: math.MaxInt64} // A test cannot put the database's clock forward.
	return openAt(t, url, options), openAt(t, url, options)
}

func replicas(t *testing.T, url string) (a, b store.Store) { return replicasAt(t, url, time.Now) }

func TestSuite(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T, now func() time.Time) (a, b store.Store) {
		return replicasAt(t, pgtest.Database(t), now)
	})
}

func TestSuiteThroughPgBouncer(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T, now func() time.Time) (a, b store.Store) {
		return replicasAt(t, pgtest.PgBouncer(t, pgtest.Database(t), 3), now)
	})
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
	startFour(pgtest.Database(t))
	startFour(pgtest.PgBouncer(t, pgtest.Database(t), 2))
}

// atCommit runs a PL/pgSQL statement for each new event, as its transaction commits.
func atCommit(t *testing.T, url, statement string) {
	pgtest.Exec(t, url, `CREATE FUNCTION at_commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN `+statement+`; RETURN NULL; END $$;
		CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON onceward_revisions INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION at_commit()`)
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
	for _, weak := range []string{"off", "local"} {
		url := pgtest.Database(t)
		a, b := replicas(t, pgtest.WithParameter(t, pgtest.WithParameter(t, url, "synchronous_commit", weak), "default_transaction_isolation", "serializable"))
		atCommit(t, url, "ASSERT current_setting('synchronous_commit') = 'on' AND current_setting('transaction_isolation') = 'read committed'")
		storetest.FollowFeed(t, a, b)
	}
}

func TestARefusedRowFailsAlone(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	s, _ := replicas(t, url)
	atCommit(t, url, "IF NEW.order_id = 'bad' THEN RAISE 'no'; END IF")
	storetest.FailsAlone(t, s, storetest.Record("bad"), storetest.Create("bad", ""))
}

func TestADatabaseInAnotherEncodingIsServedWithAWarning(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	url := server.Database(t)
	pgtest.Exec(t, url, "CREATE DATABASE japanese ENCODING 'EUC_JP' TEMPLATE template0")
	var log strings.Builder
	s := openAt(t, regexp.MustCompile(`/onceward_\w+`).ReplaceAllString(url, "/japanese"),
		sqlstore.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	testkit.Equal(t, "it warned", strings.Contains(log.String(), "not in UTF8"), true)
	storetest.FailsAlone(t, s, storetest.Record("ключ-😀"), storetest.Create("", ""))

	storetest.Win(t, s, storetest.Record("words"), storetest.Create("", "Жук 😀"))
	found := storetest.List(t, s, store.OrderQuery{Owner: storetest.Owner, OrderFilter: store.OrderFilter{Words: search.Parse("жук")}, Limit: 9})
	testkit.Equal(t, "orders found", len(found), 1)
}

func TestALockedOwnerHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	var waits atomic.Int64
	s := openAt(t, url, sqlstore.Options{Locked: func(string) { waits.Add(1) }})
	create := func(owner, key string) bool {
		record := storetest.Record(key)
		record.Key.Owner = owner
		return storetest.Commit(t, s, record, storetest.Create("", ""))
	}
	create("locked", "first")
	release := pgtest.Hold(t, url, "SELECT FROM onceward_feeds FOR UPDATE")
	stuck := testkit.Start(func() []bool { return testkit.Together(8, func(i int) bool { return create("locked", fmt.Sprint(i)) }) })
	testkit.Eventually(t, "the locked owner's commits wait", func() bool { return waits.Load() > 8 })

	storetest.Fill(t, s, 200, time.Hour) // These would not end while the lock is held.
	testkit.Must(t, s.Ping(t.Context()))
	release()
	testkit.Equal(t, "one of the waiting commits lost", slices.Contains(stuck(), false), false)
}

func TestItLivesBesideAnotherProgram(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"1", "7"} {
		url := pgtest.Database(t)
		pgtest.Exec(t, url, `CREATE TABLE goose_db_version (version_id bigint, is_applied boolean); INSERT INTO goose_db_version VALUES (`+version+`, true);
			CREATE TABLE orders (summary text); INSERT INTO orders VALUES ('theirs'); CREATE TABLE events (); CREATE TABLE owners (); CREATE TABLE requests ()`)
		storetest.Win(t, openAt(t, url, sqlstore.Options{}), storetest.Record("key"), storetest.Create("", ""))
		testkit.Equal(t, "their rows", pgtest.Ask(t, url, "SELECT string_agg(summary || version_id, ',') FROM orders, goose_db_version"), "theirs"+version)
		testkit.Equal(t, "tables without our prefix", pgtest.Ask(t, url, "SELECT count(*)::text FROM pg_stat_user_tables WHERE relname NOT LIKE 'onceward\\_%'"), "5")
	}
}

func TestAFullDatabaseIsNotReadyForAWhile(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	var clock testkit.Clock
	s := openAt(t, url, sqlstore.Options{Now: clock.Now})
	atCommit(t, url, "RAISE disk_full")
	_, err := s.Commit(t.Context(), storetest.Record("key"), storetest.Create("", ""))
	testkit.Equal(t, "both say so", errors.Is(err, store.ErrNoRoom) && errors.Is(s.Ping(t.Context()), store.ErrNoRoom), true)
	clock.Advance(10 * time.Second)
	testkit.Must(t, s.Ping(t.Context()))
}

func TestAFrozenReplicaDoesNotKeepAnOwnersLock(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	proxy := pgtest.NewProxy(t, url)
	patient := sqlstore.Options{}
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
	pgtest.Exec(t, newer, "INSERT INTO onceward_migrations (version_id) VALUES (999)")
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

func TestAReplicaWithAWrongClockIsNotReadyAndNeitherWritesNorSweeps(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	var clock testkit.Clock
	right, wrong := openAt(t, url, sqlstore.Options{}), openAt(t, url, sqlstore.Options{Now: clock.Now})
	storetest.Win(t, right, storetest.Record("live"), storetest.Create("", ""))
	permanent := storetest.Record("new")
	permanent.ExpiresAt = idempotency.Never

	for _, skew := range []time.Duration{365 * 24 * time.Hour, -2 * time.Minute} {
		clock.Advance(skew)
		_, commitErr := wrong.Commit(t.Context(), permanent, storetest.Create("", ""))
		_, sweepErr := wrong.Sweep(t.Context(), 100)
		_, live, lookupErr := wrong.Lookup(t.Context(), storetest.Record("live").Key)
		for _, err := range []error{commitErr, sweepErr, wrong.Ping(t.Context())} {
			testkit.Equal(t, fmt.Sprint("it blames the clock in ", err), errors.Is(err, store.ErrClock), true)
		}
		testkit.Equal(t, "it says that a live key is gone", !live && lookupErr == nil, false)
		clock.Advance(-skew)
	}
	testkit.Equal(t, "the key is live", storetest.Live(t, right, "live"), true)
	storetest.Win(t, wrong, permanent, storetest.Create("", ""))
}

func TestARoleThatCannotProveDurabilityIsNotReady(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).Database(t)
	pgtest.Exec(t, url, `CREATE ROLE shop LOGIN PASSWORD '`+pgtest.Password+`'; GRANT ALL ON SCHEMA public TO shop;
		DO $$ DECLARE f regprocedure; BEGIN
			FOR f IN SELECT oid FROM pg_proc WHERE proname = 'pg_logical_emit_message' LOOP EXECUTE format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', f); END LOOP;
		END $$`)
	err := openAt(t, strings.Replace(url, "//postgres:", "//shop:", 1), sqlstore.Options{}).Ping(t.Context())
	testkit.Equal(t, fmt.Sprint("it names the function in ", err), errors.Is(err, store.ErrPrivilege) && strings.Contains(err.Error(), "pg_logical_emit_message"), true)
}

func TestAReadThatMustBeDurableFailsWithoutTheProof(t *testing.T) {
	t.Parallel()
	e, err := OpenTarget(t.Context(), pgtest.Database(t))
	testkit.Must(t, err)
	defer func() { _ = e.Close() }()
	proving := 0
	for _, pool := range sqlstore.Pools {
		if pool.Proves {
			proving++
			testkit.Equal(t, "the error", e.Query(t.Context(), pool, sqlstore.Query{SQL: "SELECT 1", Dest: []any{nil}}), errUnproved)
		}
	}
	testkit.Equal(t, "pools that prove", proving, 3)
}
