package sqlite

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"onceward/internal/orders/input"
	"onceward/internal/search"
	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
)

// The customers' rows share pages and index segments with others that stay.
func TestErasedCustomersLeaveNoBytes(t *testing.T) {
	const customers = 1000
	path := newPath(t)
	s := openAt(t, path, sqlstore.Options{})
	erasures := make([]store.Change, customers)
	testkit.Together(20, func(worker int) bool {
		for i := worker; i < 2*customers; i += 20 {
			name := fmt.Sprintf("%s%04d", []string{"erased", "staying"}[i%2], i)
			person := func(n int) string {
				return fmt.Sprintf(`"customer":{"id":"%[1]sid","name":"%[1]sv%[2]d","email":"%[1]s@example.com"},"note":"%[1]s%[3]s"`, name, n, strings.Repeat(" x", i*n%700))
			}
			changes := []store.Change{storetest.CreateFrom(`{"currency":"GBP","items":[{"sku":"A","quantity":2,"unitPrice":1}],` + person(1) + `}`)}
			next := func(read input.StepReader, members string) {
				changes = append(changes, storetest.Next(changes[len(changes)-1], read, "{"+members+"}"))
			}
			next(input.Edit, person(2)+`,"shippingAddress":{"line1":"`+name+` Street"}`)
			next(input.Confirm, "")
			next(input.Amend, person(3))
			next(input.Ship, `"lines":[{"line":1,"quantity":1}],"trackingNumber":"`+name+`t"`)
			if i%2 == 0 {
				erasures[i/2] = storetest.Next(changes[len(changes)-1], input.Erase, "{}")
			}
			for step, change := range changes {
				storetest.Win(t, s, storetest.Record(fmt.Sprint(i, "-", step)), change)
			}
		}
		return true
	})
	testkit.Together(customers, func(i int) bool {
		return storetest.Commit(t, s, storetest.Record(fmt.Sprint("erase-", i)), erasures[i])
	})
	storetest.Scrub(t, s)
	backup := newPath(t)
	testkit.Must(t, Backup(t.Context(), path, backup))

	for _, file := range []string{path, path + "-wal", backup} {
		content, err := exec.Command("cat", file).Output() // Closing the file in this process would drop SQLite's locks.
		testkit.Must(t, err)
		if strays := regexp.MustCompile(`erased\d{4}`).FindAll(content, -1); len(strays) > 0 {
			t.Errorf("%s holds %d traces of %d customers, such as %s", filepath.Base(file), len(strays), customers, strays[0])
		}
		testkit.Equal(t, "the other customers are in "+file, bytes.Contains(content, []byte("staying1999")), file != path+"-wal")
	}
	execute(t, path, "INSERT INTO onceward_words (onceward_words) VALUES ('integrity-check')")
	for i := 1; i < 2*customers; i += 2 {
		checkFindsOne(t, s, fmt.Sprintf("staying%04dt", i))
	}
}

func checkFindsOne(t *testing.T, s store.Store, word string) {
	t.Helper()
	page, _, err := s.Orders(t.Context(), store.OrderQuery{Owner: storetest.Owner, OrderFilter: store.OrderFilter{Words: search.Parse(word)}, Limit: 2})
	testkit.Equal(t, "the orders that hold "+word, fmt.Sprint(len(page), err), "1 <nil>")
}

func checkIntegrity(t *testing.T, writer *conn) {
	t.Helper()
	var verdict string // This checks the word index too.
	testkit.Must(t, writer.session.QueryRowContext(t.Context(), "PRAGMA integrity_check").Scan(&verdict))
	testkit.Equal(t, "the file's integrity", verdict, "ok")
}

func TestAnErasedWordLeavesNoHashInTheIndex(t *testing.T) {
	s, _, writer := openEngine(t, newPath(t), sqlstore.Options{})
	var key []byte
	testkit.Must(t, writer.session.QueryRowContext(t.Context(), "SELECT hash_key FROM onceward_store").Scan(&key))
	isIndexed := func(word string) (found bool) {
		sum := sha256.Sum256(append(key, "w"+storetest.Owner+"\x00"+word...))
		// FTS5 leaves out the start that a token shares with the one before.
		tail := strings.TrimSpace(tokens([]int64{int64(binary.BigEndian.Uint64(sum[:]) >> (64 - sqlstore.TermBits))}))[3:]
		backup := newPath(t)
		testkit.Must(t, writer.exec(t.Context(), "VACUUM INTO ?", backup))
		content, err := os.ReadFile(backup)
		testkit.Must(t, err)
		return bytes.Contains(content, []byte(tail))
	}
	skus := make([]string, 100)
	for i := range skus {
		skus[i] = fmt.Sprintf(`{"sku":"s%d","quantity":1,"unitPrice":1}`, i)
	}
	created := storetest.CreateFrom(`{"currency":"GBP","customer":{"name":"first"},"items":[` + strings.Join(skus, ",") + `]}`)
	edited := storetest.Edit(created, `{"customer":{"name":"second"},"items":[]}`)
	for i, change := range []store.Change{created, edited, storetest.Next(edited, input.Erase, "{}")} {
		storetest.Win(t, s, storetest.Record(fmt.Sprint(i)), change)
		testkit.Equal(t, fmt.Sprint("the names in the index after step ", i), [2]bool{isIndexed("first"), isIndexed("second")}, [2]bool{i == 0, i == 1})
	}
	checkIntegrity(t, writer)
}

func TestErasuresTakeTurnsAndRepeatNoWork(t *testing.T) {
	s, _, writer := openEngine(t, newPath(t), sqlstore.Options{})
	ask := func(sql string) (n int) {
		testkit.Must(t, writer.session.QueryRowContext(t.Context(), sql).Scan(&n))
		return n
	}
	large, commits := storetest.Large("A"), 0
	commit := func(change store.Change) store.Change {
		commits++
		storetest.Win(t, s, storetest.Record(fmt.Sprint(commits)), change)
		return change
	}
	for commit(large); commits <= 100; { // They take five steps to rewrite.
		large = commit(storetest.Edit(large, `{"note":"private"}`))
	}
	for range 3 {
		large = commit(storetest.Next(large, input.Erase, "{}"))
	}
	commit(storetest.Next(commit(storetest.Create("Z", "private")), input.Erase, "{}"))
	testkit.Equal(t, "scrubs", ask("SELECT count(*) FROM onceward_pending_scrubs"), 2)
	oldest, err := s.OldestErasure(t.Context())
	testkit.Equal(t, "an erasure is unfinished", err == nil && !oldest.IsZero(), true)

	for range 2 {
		_, err := s.Scrub(t.Context())
		testkit.Must(t, err)
	}
	const holding = "SELECT count(*) FROM onceward_revisions WHERE CAST(document AS TEXT) LIKE '%private%' AND order_id = "
	testkit.Equal(t, "the small order is done, and the large one is not", [2]bool{ask(holding+"'Z'") == 0, ask(holding+"'A'") == 0}, [2]bool{true, false})
	storetest.Scrub(t, s)
	testkit.Equal(t, "revisions with the text", ask(holding+"'A'"), 0)

	finished := large.After.Revision
	commit(storetest.Next(commit(storetest.Next(large, input.Amend, `{"note":"private"}`)), input.Erase, "{}"))
	testkit.Equal(t, "where the next scrub starts", ask("SELECT scrubbed FROM onceward_pending_scrubs"), int(finished)-1)
}

// holdList begins a list, which reads until release is called. begun says that it has its first row.
func holdList(t *testing.T, e *engine) (begun *atomic.Bool, release func() error) {
	begun, released := new(atomic.Bool), make(chan struct{})
	finished := testkit.Start(func() error {
		return e.Query(t.Context(), sqlstore.ListReads, sqlstore.Query{SQL: "SELECT 1 FROM onceward_orders LIMIT 1", Dest: []any{new(int)}, Each: func() error {
			begun.Store(true)
			<-released
			return nil
		}})
	})
	return begun, func() error {
		close(released)
		return finished()
	}
}

// Each list reads until the next one has begun, unless the engine holds that one back.
func TestOverlappingListsDoNotKeepErasedTextInTheWAL(t *testing.T) {
	path := newPath(t)
	s, e, _ := openEngine(t, path, sqlstore.Options{})
	created := storetest.Create("A", "Quenneville")
	storetest.Win(t, s, storetest.Record("create"), created)
	areHeldBack := func() bool {
		if !e.slowReads.TryAcquire(1) {
			return true
		}
		e.slowReads.Release(1)
		return false
	}
	var stop atomic.Bool
	first, release := holdList(t, e)
	testkit.Eventually(t, "the first list has begun", first.Load)
	lists := testkit.Start(func() (errs []error) {
		for !stop.Load() {
			begun, releaseNext := holdList(t, e)
			testkit.Eventually(t, "the next list has begun, or is held back", func() bool { return begun.Load() || areHeldBack() })
			errs, release = append(errs, release()), releaseNext
		}
		return append(errs, release())
	})
	storetest.Win(t, s, storetest.Record("erase"), storetest.Next(created, input.Erase, "{}"))
	for written := 0; ; written++ {
		storetest.Win(t, s, storetest.Record(fmt.Sprint(written)), storetest.Create("", ""))
		_, _ = s.Scrub(t.Context())
		if oldest, err := s.OldestErasure(t.Context()); err == nil && oldest.IsZero() {
			break
		} else if written == 40 {
			t.Error("the erasure was never finished")
			break
		}
	}
	stop.Store(true)
	testkit.Must(t, errors.Join(lists()...))
	content, err := exec.Command("cat", path, path+"-wal").Output()
	testkit.Equal(t, "the text is in the files", err != nil || bytes.Contains(content, []byte("Quenneville")), false)
}

func TestAWordThatWasASKUAndThenANameIsGoneAfterAnErasure(t *testing.T) {
	s, commits := openAt(t, newPath(t), sqlstore.Options{}), 0
	commit := func(change store.Change) store.Change {
		commits++
		storetest.Win(t, s, storetest.Record(fmt.Sprint(commits)), change)
		return change
	}
	mergeSegments := func(orders int) {
		for range orders {
			commit(storetest.CreateFrom(`{"currency":"EUR"}`))
		}
	}
	skus := ""
	for i := range 100 {
		skus += fmt.Sprintf(`{"sku":"sku%d","quantity":1,"unitPrice":1},`, i)
	}
	last := commit(storetest.CreateFrom(`{"currency":"GBP","items":[` + skus + `{"sku":"smith","quantity":1,"unitPrice":1}]}`))
	mergeSegments(40)
	last = commit(storetest.Edit(commit(storetest.Edit(last, `{"items":[]}`)), `{"customer":{"name":"Bob Smith"}}`))
	mergeSegments(20)
	commit(storetest.Next(last, input.Erase, "{}"))
	found := storetest.List(t, s, store.OrderQuery{Owner: storetest.Owner, OrderFilter: store.OrderFilter{Words: search.Parse("smith")}, Limit: 2})
	testkit.Equal(t, "the orders that are found", len(found), 0)
}

func TestAnIndexOfAnotherUnicodeVersionIsMadeAnewAndStopsItsServer(t *testing.T) {
	path := newPath(t)
	running := openAt(t, path, sqlstore.Options{})
	storetest.Win(t, running, storetest.Record("create"), storetest.Create("A", "ann"))
	execute(t, path, "UPDATE onceward_store SET unicode_version = '1.1'")
	execute(t, path, "INSERT INTO onceward_words (onceward_words) VALUES ('delete-all')")
	_, err := running.Commit(t.Context(), storetest.Record("next"), storetest.Create("B", "bob"))
	testkit.Equal(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "another version of Unicode"), true)
	checkFindsOne(t, openAt(t, path, sqlstore.Options{}), "ann")
}
