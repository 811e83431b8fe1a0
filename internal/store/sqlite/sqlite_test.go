package sqlite

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
)

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "orders #1 100%.db") }

func openAt(t testing.TB, path string, options sqlstore.Options) store.Store {
	t.Helper()
	s, err := Open(t.Context(), path, options)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func execute(t *testing.T, path, statements string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_CREATE, 0o600)
	testkit.Must(t, errors.Join(err, file.Close()))
	db := connect(path, 1)
	_, err = db.Exec(statements)
	testkit.Must(t, errors.Join(err, db.Close()))
}

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (a, b store.Store) {
		path := newPath(t)
		return openAt(t, path, sqlstore.Options{}), openAt(t, path, sqlstore.Options{})
	})
}

func BenchmarkCommits(b *testing.B) {
	storetest.BenchmarkCommits(b, func(b testing.TB, options sqlstore.Options) store.Store { return openAt(b, newPath(b), options) })
}

// Killing a process cannot show a missing flush, so this asks the connection itself.
func TestTheWriterFlushesEveryCommit(t *testing.T) {
	db, err := open(t.Context(), newPath(t))
	testkit.Must(t, err)
	defer func() { testkit.Must(t, db.Close()) }()
	for pragma, want := range map[string]string{"synchronous": "2", "journal_mode": "wal"} {
		var got string
		testkit.Must(t, db.conn.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got))
		testkit.Equal(t, pragma, got, want)
	}
}

func TestARefusedFileIsLeftAsItWas(t *testing.T) {
	for says, prepare := range map[string]func(path string){
		"not a database": func(path string) {
			testkit.Must(t, os.WriteFile(path, []byte(strings.Repeat("id,total\n", 99)), 0o600))
		},
		"another program's": func(path string) { execute(t, path, "CREATE TABLE recipes (name)") },
		"newer release": func(path string) {
			testkit.Must(t, openAt(t, path, sqlstore.Options{}).Close())
			execute(t, path, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
		},
	} {
		path := newPath(t)
		prepare(path)
		before, _ := os.ReadFile(path)
		_, err := Open(t.Context(), path, sqlstore.Options{})
		if err == nil || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want an error that names the file and says %q", err, says)
		}
		after, _ := os.ReadFile(path)
		files, _ := os.ReadDir(filepath.Dir(path))
		if !bytes.Equal(before, after) || len(files) != 1 {
			t.Errorf("%s: the file or its folder was changed: %v", says, files)
		}
	}
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent", "x.db")} {
		if _, err := Open(t.Context(), path, sqlstore.Options{}); err == nil || !strings.Contains(err.Error(), "not writable") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestAFailureAtTheLastRowLeavesNoRow(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, sqlstore.Options{})
	execute(t, path, "CREATE TRIGGER broken BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'broken'); END")
	storetest.FailsWhole(t, s, func() { execute(t, path, "DROP TRIGGER broken") })
}

func TestAFullDiskRefusesWritesUntilThereIsRoom(t *testing.T) {
	db, err := open(t.Context(), newPath(t))
	testkit.Must(t, err)
	s := sqlstore.New(db, sqlstore.Options{})
	defer func() { testkit.Must(t, s.Close()) }()
	limitPages := func(pages int) {
		_, err := db.conn.ExecContext(t.Context(), fmt.Sprint("PRAGMA max_page_count = ", pages))
		testkit.Must(t, err)
	}
	limitPages(1)
	storetest.FailsWhole(t, s, func() { limitPages(1 << 20) })
}

func TestACommitThatTimedOutNeverLandsLater(t *testing.T) {
	path := newPath(t)
	impatient, patient := openAt(t, path, sqlstore.Options{Deadline: 200 * time.Millisecond}), openAt(t, path, sqlstore.Options{})
	other := connect(path, 1)
	_, err := other.Exec("BEGIN IMMEDIATE")
	testkit.Must(t, err)
	if won, err := impatient.Commit(t.Context(), storetest.Record("key"), storetest.Create("A", "")); won || err == nil {
		t.Fatalf("got %v, %v while the file was locked", won, err)
	}
	testkit.Must(t, patient.Ping(t.Context()))
	testkit.Must(t, errors.Join(other.Close(), impatient.Close()))
	storetest.Win(t, patient, storetest.Record("key"), storetest.Create("A", ""))
}

func TestTheSQLConditionIsABackstop(t *testing.T) {
	db, err := open(t.Context(), newPath(t))
	testkit.Must(t, err)
	s := sqlstore.New(db, sqlstore.Options{})
	defer func() { testkit.Must(t, s.Close()) }()
	draft := storetest.Create("A", "")
	storetest.Win(t, s, storetest.Record("create"), draft)
	storetest.Win(t, s, storetest.Record("confirm"), storetest.Confirm(draft))

	stale := &store.Commit{Record: storetest.Record("stale"), Change: storetest.Confirm(draft), Position: 3}
	if err := db.writeChange(t.Context(), stale); err == nil {
		t.Error("an update of an old revision got through")
	}
}

func TestAnOvergrownLogIsTrimmedOnceItsReaderLeaves(t *testing.T) {
	path := newPath(t)
	db, err := open(t.Context(), path)
	testkit.Must(t, err)
	db.overgrownLog = 1 << 20
	s := sqlstore.New(db, sqlstore.Options{})
	defer func() { testkit.Must(t, s.Close()) }()
	commits := 0
	logAfterCommit := func() int64 {
		commits++
		storetest.Win(t, s, storetest.Record(fmt.Sprint(commits)), storetest.Create("", ""))
		info, err := os.Stat(path + "-wal")
		testkit.Must(t, err)
		return info.Size()
	}

	reader := connect(path, 1)
	_, err = reader.Exec("BEGIN; SELECT count(*) FROM orders")
	testkit.Must(t, err)
	testkit.Eventually(t, "the log is overgrown", func() bool { return logAfterCommit() > 2<<20 })
	testkit.Must(t, reader.Close())
	testkit.Eventually(t, "the log is trimmed", func() bool { return logAfterCommit() < 1<<20 })
}

func TestEveryListUsesAnIndexForEachOfItsConditions(t *testing.T) {
	path := newPath(t)
	db, err := open(t.Context(), path)
	testkit.Must(t, err)
	s := sqlstore.New(db, sqlstore.Options{})
	defer func() { testkit.Must(t, s.Close()) }()
	for _, filter := range []store.OrderFilter{{}, {Status: "draft"}, {CustomerID: "c"}, {Status: "draft", CustomerID: "c"}} {
		_, err1 := s.Orders(t.Context(), store.OrderQuery{OrderFilter: filter})
		_, err2 := s.Events(t.Context(), store.EventQuery{OrderID: filter.CustomerID})
		testkit.Must(t, errors.Join(err1, err2))
	}
	testkit.Equal(t, "queries", len(db.prepared), 6)
	for query := range db.prepared {
		explain, err := db.probe.Prepare("EXPLAIN QUERY PLAN " + query)
		testkit.Must(t, err)
		searches := 0
		testkit.Must(t, forEachRow(t.Context(), explain, []any{"", 0, 1, ""}, func(row sqlstore.Row) error {
			var step string
			var ignored sql.NullInt64
			err := row.Scan(&ignored, &ignored, &ignored, &step)
			searches += strings.Count(step, "?")
			return err
		}))
		testkit.Equal(t, "conditions that an index serves in "+query, searches, strings.Count(query, " AND ")+strings.Count(query, " WHERE "))
	}
}

func TestTheHeapDoesNotGrowWithTheStore(t *testing.T) {
	s := openAt(t, newPath(t), sqlstore.Options{Deadline: time.Minute})
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The second empties sync.Pools.
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const orders = 3000
	before := heap()
	storetest.Fill(t, s, orders, time.Hour)
	if grown := heap() - before; grown > 50*orders {
		t.Errorf("the heap grew by %d bytes for %d orders", grown, orders)
	}
}
