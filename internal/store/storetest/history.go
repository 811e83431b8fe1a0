package storetest

import (
	"fmt"
	"strings"
	"testing"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/search"
	"onceward/internal/store"
	"onceward/internal/testkit"
)

func revision(t *testing.T, s store.Store, id string, n int64) string {
	t.Helper()
	document, latest, err := s.Revision(t.Context(), Owner, id, n)
	testkit.Must(t, err)
	return fmt.Sprint(string(document), " of ", latest)
}

func history(t *testing.T, a, b store.Store) {
	created := CreateFrom(`{"id":"A","status":"confirmed","currency":"GBP","items":[{"sku":"MUG","quantity":2,"unitPrice":1}]}`)
	shipped := Next(created, input.Ship, `{"lines":[{"line":1,"quantity":2}]}`)
	Win(t, a, Record("create"), created)
	Win(t, a, Record("other"), Create("B", ""))
	Win(t, a, Record("ship"), shipped)

	events := must(b.Events(t.Context(), store.EventQuery{Owner: Owner, OrderID: "A", Limit: 9, DocumentBytes: 1 << 20}))
	for i, want := range append(created.Revisions, shipped.Revisions...) {
		testkit.Equal(t, "a revision", revision(t, b, "A", int64(i+1)), string(want.Document)+" of 4")
		testkit.Equal(t, "an event's document", string(events[i].Document), string(want.Document))
	}
	testkit.Equal(t, "a later revision", revision(t, b, "A", 5), " of 4")
	testkit.Equal(t, "an absent order's", revision(t, b, "C", 1), " of 0")
	testkit.Equal(t, "A was confirmed", must(b.LastTime(t.Context(), Owner, "A", orders.OrderConfirmed)) != nil, true)
	testkit.Equal(t, "B was confirmed", must(b.LastTime(t.Context(), Owner, "B", orders.OrderConfirmed)) != nil, false)
	testkit.Equal(t, "the newest event", must(b.Events(t.Context(), store.EventQuery{Owner: Owner, Newest: true}))[0].Event, shipped.Revisions[1].Event)
	testkit.Equal(t, "a stranger's newest", len(must(b.Events(t.Context(), store.EventQuery{Owner: "stranger", Newest: true}))), 0)
}

func boundedPages(t *testing.T, a, b store.Store) {
	size := 0
	for i := range 5 {
		change := Large(fmt.Sprint(i))
		size = len(change.Document())
		Win(t, a, Record(fmt.Sprint(i)), change)
	}
	for bytes, want := range map[int]int{1: 1, 3*size - 1: 2, 3 * size: 3, 9 * size: 5} {
		events := must(b.Events(t.Context(), store.EventQuery{Owner: Owner, Limit: 9, DocumentBytes: bytes}))
		listed, more, err := b.Orders(t.Context(), store.OrderQuery{Owner: Owner, Limit: 9, DocumentBytes: bytes})
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint("rows in ", bytes, " bytes"), fmt.Sprint(len(events), len(listed), more), fmt.Sprint(want, want, want < 5))
		testkit.Equal(t, "the last row's document", len(listed[want-1].Document), size)
	}
}

// erasure reads after each step of scrubbing, since every read must be erased from the commit on.
func erasure(t *testing.T, a, b store.Store) {
	changes := []store.Change{Large("A")}
	for i := range 30 { // More bytes than one step rewrites.
		changes = append(changes, Edit(changes[i], fmt.Sprintf(`{"customer":{"id":"private","name":"private %d","email":"private@example.com"}}`, i)))
	}
	changes = append(changes, Next(changes[30], input.Erase, `{}`))
	changes = append(changes, Next(changes[31], input.Amend, `{"note":"added later"}`))
	for i, change := range changes {
		Win(t, a, Record(fmt.Sprint(i)), change)
	}
	Win(t, a, Record("neighbour"), Create("B", "neighbour"))

	for more := true; ; more = must(a.Scrub(t.Context())) {
		for _, i := range []int{0, 15, 30, 31, 32} {
			want := string(changes[i].Document())
			if i < 31 {
				want = string(must(orders.Redact(changes[i].Document())))
			}
			record, live, err := b.Lookup(t.Context(), Record(fmt.Sprint(i)).Key)
			testkit.Must(t, err)
			event := must(b.Events(t.Context(), store.EventQuery{Owner: Owner, After: int64(i), Limit: 1, DocumentBytes: 1}))[0]
			if !live || string(record.Response.Body) != `{"order":`+want+`}` || string(event.Document) != want ||
				revision(t, b, "A", int64(i+1)) != want+" of 33" || strings.Contains(want, "private") {
				t.Fatalf("revision %d is not as it should be: %.300s", i+1, record.Response.Body)
			}
		}
		for _, filter := range []store.OrderFilter{{CustomerID: "private"}, {CustomerID: "private", Former: true}, {Email: search.Email("private@example.com"), Former: true}, {Words: search.Parse("private")}} {
			testkit.Equal(t, fmt.Sprint("orders found by ", filter), len(List(t, b, store.OrderQuery{Owner: Owner, OrderFilter: filter, Limit: 9})), 0)
		}
		testkit.Equal(t, "the neighbour is kept", strings.Contains(document(t, b, Owner, "B"), "neighbour"), true)
		if !more {
			return
		}
	}
}

// FailsAlone commits a change that the database refuses, among many that it takes.
func FailsAlone(t *testing.T, s store.Store, record idempotency.Record, change store.Change) {
	t.Helper()
	for round := range 3 {
		testkit.Together(64, func(i int) bool {
			if i != 32 {
				Win(t, s, Record(fmt.Sprint(round, "-", i)), Create("", ""))
			} else if won, err := s.Commit(t.Context(), record, change); won || err == nil {
				t.Errorf("the refused commit got %v, %v", won, err)
			}
			return true
		})
	}
	testkit.Equal(t, "events", len(Events(t, s)), 3*63)
}
