package sqlite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

func connectTo(t *testing.T, path string) *conn {
	t.Helper()
	c, err := connect(t.Context(), path, readWrite)
	testkit.Must(t, err)
	return c
}

func execute(t *testing.T, path, statements string) {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		testkit.Must(t, os.WriteFile(path, nil, 0o600))
	}
	c := connectTo(t, path)
	_, err := c.session.ExecContext(t.Context(), statements)
	testkit.Must(t, errors.Join(err, c.close()))
}

// openEngine returns a store with its engine, and the engine's writing connection.
func openEngine(t *testing.T, path string, options sqlstore.Options) (store.Store, *engine, *conn) {
	t.Helper()
	e, err := open(t.Context(), path, options.WithDefaults(), true)
	testkit.Must(t, err)
	s, err := sqlstore.New(t.Context(), e, options)
	testkit.Must(t, err)
	writer := <-e.writer
	e.writer <- writer
	t.Cleanup(func() { testkit.Must(t, s.Close()) })
	return s, e, writer
}

func TestSuite(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T, now func() time.Time) (a, b store.Store) {
		path, options := newPath(t), sqlstore.Options{Now: now}
		return openAt(t, path, options), openAt(t, path, options)
	})
}

func BenchmarkCommits(b *testing.B) {
	storetest.BenchmarkCommits(b, func(b testing.TB, options sqlstore.Options) store.Store { return openAt(b, newPath(b), options) })
}

// Killing a process cannot show a missing flush, so this asks the connection itself.
func TestTheWriterFlushesEveryCommit(t *testing.T) {
	_, _, writer := openEngine(t, newPath(t), sqlstore.Options{})
	for pragma, want := range map[string]string{"synchronous": "2", "journal_mode": "wal", "secure_delete": "1"} {
		var got string
		testkit.Must(t, writer.session.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got))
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
	execute(t, path, "CREATE TRIGGER broken BEFORE INSERT ON onceward_feeds BEGIN SELECT RAISE(FAIL, 'broken'); END")
	storetest.FailsWhole(t, s, func() { execute(t, path, "DROP TRIGGER broken") })
}

func TestAFullDiskRefusesWritesAndIsNotReadyUntilThereIsRoom(t *testing.T) {
	var clock testkit.Clock
	s, _, writer := openEngine(t, newPath(t), sqlstore.Options{Now: clock.Now})
	limitPages := func(pages int) {
		_, err := writer.session.ExecContext(t.Context(), fmt.Sprint("PRAGMA max_page_count = ", pages))
		testkit.Must(t, err)
	}
	limitPages(1)
	storetest.FailsWhole(t, s, func() {
		testkit.Equal(t, "it says that it has no room", errors.Is(s.Ping(t.Context()), store.ErrNoRoom), true)
		limitPages(1 << 20)
	})
	clock.Advance(10 * time.Second)
	testkit.Must(t, s.Ping(t.Context()))
}

// The commit's batch has begun, and gets the lock only after the caller has given up.
func TestACommitThatTimedOutNeverLandsLater(t *testing.T) {
	path := newPath(t)
	s, e, _ := openEngine(t, path, sqlstore.Options{})
	other := connectTo(t, path)
	testkit.Must(t, other.exec(t.Context(), "BEGIN IMMEDIATE"))
	hurried, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	late := testkit.Start(func() error {
		_, err := s.Commit(hurried, storetest.Record("key"), storetest.Create("late", ""))
		return err
	})
	testkit.Eventually(t, "the batch has begun", func() bool { return len(e.writer) == 0 || hurried.Err() != nil })
	testkit.Equal(t, "it failed while the file was locked", late() != nil, true)
	testkit.Must(t, errors.Join(s.Ping(t.Context()), other.close()))
	storetest.Win(t, s, storetest.Record("key"), storetest.Create("A", ""))
	testkit.Equal(t, "events", len(storetest.Events(t, s)), 1)
}

func TestAnOvergrownWALIsTrimmedOnceItsReaderLeaves(t *testing.T) {
	path, link := newPath(t), filepath.Join(t.TempDir(), "link.db")
	testkit.Must(t, os.Symlink(path, link))
	s, e, _ := openEngine(t, link, sqlstore.Options{})
	e.overgrownWAL = 1 << 20
	commits := 0
	logAfterCommit := func() int64 {
		commits++
		storetest.Win(t, s, storetest.Record(fmt.Sprint(commits)), storetest.Create("", ""))
		info, err := os.Stat(path + "-wal")
		testkit.Must(t, err)
		return info.Size()
	}

	reader := connectTo(t, path)
	_, err := reader.session.ExecContext(t.Context(), "BEGIN; SELECT count(*) FROM onceward_orders")
	testkit.Must(t, err)
	testkit.Eventually(t, "the WAL is overgrown", func() bool { return logAfterCommit() > 2<<20 })
	testkit.Must(t, reader.close())
	testkit.Eventually(t, "the WAL is trimmed", func() bool { return logAfterCommit() < 1<<20 })
}

func TestBusyListsHoldUpNoWrite(t *testing.T) {
	s, e, _ := openEngine(t, newPath(t), sqlstore.Options{})
	lists := e.pools[sqlstore.ListReads]
	for range cap(lists) {
		c := <-lists
		defer func() { lists <- c }()
	}
	large := storetest.Large("A")
	storetest.Win(t, s, storetest.Record("create"), large)
	document, err := s.Order(t.Context(), storetest.Owner, "A")
	testkit.Must(t, err)
	testkit.Equal(t, "the order and its key are read", len(document.Document) > 0 && storetest.Live(t, s, "create"), true)
	storetest.Win(t, s, storetest.Record("confirm"), storetest.Confirm(large))
}

func TestARefusedRowFailsAlone(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, sqlstore.Options{})
	execute(t, path, "CREATE TRIGGER picky BEFORE INSERT ON onceward_revisions WHEN NEW.order_id = 'bad' BEGIN SELECT RAISE(ABORT, 'no'); END")
	storetest.FailsAlone(t, s, storetest.Record("bad"), storetest.Create("bad", ""))
}

func TestFirstStartsAtOnceAllSucceed(t *testing.T) {
	for range 10 {
		path := newPath(t)
		testkit.Must(t, errors.Join(testkit.Together(4, func(int) error {
			s, err := Open(t.Context(), path, sqlstore.Options{})
			if err == nil {
				t.Cleanup(func() { _ = s.Close() })
			}
			return err
		})...))
	}
}

func TestNothingIsStoredOrReplayedOnceAFileIsLost(t *testing.T) {
	for name, c := range map[string]struct {
		lose    func(path, backup string) error
		survive string // The suffix of the file that still holds what was acknowledged.
	}{
		"deleted":     {lose: func(path, _ string) error { return os.Remove(path) }},
		"moved":       {lose: func(path, _ string) error { return os.Rename(path, path+".old") }, survive: ".db.old"},
		"replaced":    {lose: func(path, backup string) error { return os.Rename(backup, path) }},
		"WAL deleted": {lose: func(path, _ string) error { return os.Remove(path + "-wal") }, survive: ".db"},
		"overwritten": {lose: func(path, backup string) error { return exec.Command("cp", backup, path).Run() }},
	} {
		t.Run(name, func(t *testing.T) {
			path, backup := newPath(t), newPath(t)
			s, err := Open(t.Context(), path, sqlstore.Options{})
			testkit.Must(t, err)
			testkit.Must(t, Backup(t.Context(), path, backup))
			storetest.Win(t, s, storetest.Record("before"), storetest.Create("", ""))
			testkit.Must(t, c.lose(path, backup))

			_, commitErr := s.Commit(t.Context(), storetest.Record("after"), storetest.Create("", ""))
			_, _, lookupErr := s.Lookup(t.Context(), storetest.Record("before").Key)
			for _, err := range []error{commitErr, lookupErr, s.Ping(t.Context())} {
				if !errors.Is(err, store.ErrFileLost) || !strings.Contains(err.Error(), path) {
					t.Errorf("got %v, want an error that names the lost file", err)
				}
			}
			if c.survive != "" { // The file is copied as a kill would leave it.
				content, err := os.ReadFile(strings.TrimSuffix(path, ".db") + c.survive)
				testkit.Must(t, errors.Join(err, os.WriteFile(backup, content, 0o600)))
				testkit.Equal(t, "events", len(storetest.Events(t, openAt(t, backup, sqlstore.Options{}))), 1)
			}
			_ = s.Close()
		})
	}
}

func TestNoReadScansATable(t *testing.T) {
	path := newPath(t)
	s, e, _ := openEngine(t, path, sqlstore.Options{})
	storetest.ReadInEveryWay(t, s)
	explainer, statements := connectTo(t, path), 0
	defer func() { testkit.Must(t, explainer.close()) }()
	for _, pool := range e.pools {
		for range cap(pool) {
			c := <-pool
			pool <- c
			if c == nil {
				continue
			}
			for text := range c.prepared {
				statements++
				var step string
				testkit.Must(t, explainer.query(t.Context(), sqlstore.Query{
					SQL: "EXPLAIN QUERY PLAN " + text, Args: make(sqlstore.Row, 20), Dest: []any{new(int), new(int), new(int), &step},
					Each: func() error {
						// Only a list with no filter may seek by the owner alone, and it stops at its limit.
						byOwnerAlone := strings.HasSuffix(step, "(owner=?)") && regexp.MustCompile(`o\.(customer|email|date|sign) [=><]|order_id = \$`).MatchString(text)
						if byOwnerAlone && !strings.Contains(step, "_owners") && !strings.Contains(step, "_feeds") || strings.HasPrefix(step, "SCAN onceward_") && !strings.Contains(step, "VIRTUAL") && step != "SCAN onceward_store" {
							t.Errorf("%s\nhas the step %s", text, step)
						}
						return nil
					},
				}))
			}
		}
	}
	testkit.Equal(t, "many statements were checked", statements > 30, true)
}

func TestNoConnectionKeepsMoreThanItsShareOfTheCache(t *testing.T) {
	s, e, writer := openEngine(t, newPath(t), sqlstore.Options{})
	checkShare := func(who string, c *conn, shareKiB int) {
		const orderKiB = 200 // The writer trims before a commit, not after.
		if cached, err := c.cachedBytes(); err != nil || cached>>10 > shareKiB+cacheSlackKiB+orderKiB {
			t.Fatalf("%s caches %d KiB (%v), and its share is %d", who, cached>>10, err, shareKiB)
		}
	}
	// A larger limit lets the writer gather at once what it would take from readers over minutes.
	testkit.Must(t, writer.exec(t.Context(), fmt.Sprint("PRAGMA cache_size = ", -4*writerCacheKiB)))
	for i := range 300 {
		storetest.Win(t, s, storetest.Record(fmt.Sprint(i)), storetest.Large(fmt.Sprint(i)))
		checkShare("the writer", writer, writerCacheKiB)
	}

	var reader *conn
	testkit.Must(t, e.read(t.Context(), e.probe, func(c *conn) error {
		reader = c
		return c.exec(t.Context(), "SELECT max(document) FROM onceward_revisions")
	}))
	checkShare("a reader of every page", reader, readerCacheKiB)
}

func TestTheHeapDoesNotGrowWithTheStore(t *testing.T) {
	s := openAt(t, newPath(t), sqlstore.Options{})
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

func TestAStoreThatSQLiteCallsCorruptIsNotReady(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, sqlstore.Options{})
	storetest.Win(t, s, storetest.Record("key"), storetest.Large("A"))
	testkit.Must(t, s.Close())
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	const pageSize = 4096
	page := bytes.Index(content, []byte("trace-key")) / pageSize * pageSize
	clear(content[page : page+pageSize])
	testkit.Must(t, os.WriteFile(path, content, 0o600))

	s = openAt(t, path, sqlstore.Options{})
	_, err = s.Order(t.Context(), storetest.Owner, "A")
	testkit.Equal(t, "the read and the ping both say so", errors.Is(err, store.ErrDamaged) && errors.Is(s.Ping(t.Context()), store.ErrDamaged), true)
}
