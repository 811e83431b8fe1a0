package sqlite

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
)

// The customers' rows share pages and index segments with others that stay.
func TestErasedCustomersLeaveNoBytes(t *testing.T) {
	const customers = 1000
	path := newPath(t)
	s := openAt(t, path, sqlstore.Options{Deadline: time.Minute})
	erasures := make([]store.Change, customers)
	testkit.Together(20, func(worker int) bool {
		for i := worker; i < 2*customers; i += 20 {
			name := fmt.Sprintf("%s%04d", []string{"erased", "staying"}[i%2], i)
			person := func(n int) string {
				return fmt.Sprintf(`"customer":{"id":"%[1]sid","name":"%[1]sv%[2]d","email":"%[1]s@example.com"},"note":"%[1]s%[3]s"`, name, n, strings.Repeat(" x", i*n%700))
			}
			changes := []store.Change{storetest.CreateFrom(`{"currency":"GBP","items":[{"sku":"A","quantity":2,"unitPrice":1}],` + person(1) + `}`)}
			next := func(read func(jsondoc.Members) (orders.Step, error), members string) {
				changes = append(changes, storetest.Next(changes[len(changes)-1], read, "{"+members+"}"))
			}
			next(orders.ReadEdit, person(2)+`,"shippingAddress":{"line1":"`+name+` Street"}`)
			next(orders.ReadConfirm, "")
			next(orders.ReadAmend, person(3))
			next(orders.ReadShip, `"lines":[{"line":1,"quantity":1}],"trackingNumber":"`+name+`t"`)
			if i%2 == 0 {
				erasures[i/2] = storetest.Next(changes[len(changes)-1], orders.ReadErase, "{}")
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
	page, _, err := s.Orders(t.Context(), store.OrderQuery{Owner: storetest.Owner, OrderFilter: store.OrderFilter{Words: []string{word}}, Limit: 2})
	testkit.Equal(t, "the orders that hold "+word, fmt.Sprint(len(page), err), "1 <nil>")
}

func rootPage(t *testing.T, writer *conn, table string) (number int64, page []byte) {
	t.Helper()
	const query = "SELECT pgno, data FROM sqlite_schema JOIN sqlite_dbpage ON pgno = rootpage WHERE name = ?"
	testkit.Must(t, writer.session.QueryRowContext(t.Context(), query, table).Scan(&number, &page))
	return number, page
}

func checkIntegrity(t *testing.T, writer *conn) {
	t.Helper()
	var verdict string // This checks the word index too.
	testkit.Must(t, writer.session.QueryRowContext(t.Context(), "PRAGMA integrity_check").Scan(&verdict))
	testkit.Equal(t, "the file's integrity", verdict, "ok")
}

// SQLite leaves a copy in a gap only now and then, so this test puts one there.
func TestAnErasureClearsTheGapsInTheWordIndex(t *testing.T) {
	s, _, writer := openEngine(t, newPath(t), sqlstore.Options{})
	created := storetest.Create("", "Zoë")
	storetest.Win(t, s, storetest.Record("create"), created)
	tables := []string{"onceward_words_data", "onceward_words_idx"}
	for _, table := range tables {
		number, page := rootPage(t, writer, table)
		copy(page[len(page)/2:], "stray")
		testkit.Must(t, writer.exec(t.Context(), "UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", page, number))
	}

	storetest.Win(t, s, storetest.Record("erase"), storetest.Next(created, orders.ReadErase, "{}"))
	storetest.Scrub(t, s)
	for _, table := range tables {
		_, page := rootPage(t, writer, table)
		testkit.Equal(t, "the copy is still in "+table, bytes.Contains(page, []byte("stray")), false)
	}
	checkIntegrity(t, writer)
}

func TestAPageThatChangedSinceItWasReadIsLeftAlone(t *testing.T) {
	_, e, writer := openEngine(t, newPath(t), sqlstore.Options{})
	number, page := rootPage(t, writer, "onceward_words_data")
	read := pageVersion{number, sha256.Sum256(page)}
	copy(page[len(page)/2:], "newer")
	testkit.Must(t, writer.exec(t.Context(), "UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", page, number))

	testkit.Must(t, e.Write(t.Context(), func(tx sqlstore.Tx) error {
		zeroGap(tx, read)
		return nil
	}))
	_, after := rootPage(t, writer, "onceward_words_data")
	testkit.Equal(t, "the page is as it was", bytes.Equal(after, page), true)
}

func TestCleaningTheWordIndexBesideWritesLosesNoWord(t *testing.T) {
	const writers, each = 8, 150
	s, e, writer := openEngine(t, newPath(t), sqlstore.Options{Deadline: time.Minute})
	testkit.Together(writers, func(worker int) bool {
		for i := range each {
			name := fmt.Sprint("customer", worker*each+i)
			storetest.Win(t, s, storetest.Record(name), storetest.Create("", name))
			if worker == 0 {
				testkit.Must(t, e.zeroGaps(t.Context()))
			}
		}
		return true
	})
	checkIntegrity(t, writer)
	for i := range writers * each {
		checkFindsOne(t, s, fmt.Sprint("customer", i))
	}
}
