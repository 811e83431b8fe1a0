package storetest

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/search"
	"onceward/internal/store"
	"onceward/internal/testkit"
)

// An Opener returns two handles on one new, empty store, as two replicas would hold.
type Opener func(t *testing.T, now func() time.Time) (a, b store.Store)

// Run tests a backend.
func Run(t *testing.T, open Opener) {
	for name, test := range map[string]func(t *testing.T, a, b store.Store){
		"a commit is read back exactly":              readBack,
		"a failed condition writes nothing":          failedConditions,
		"one of many racers wins":                    races,
		"a void is a record alone":                   voids,
		"owners share nothing":                       owners,
		"lists are filtered and paged":               lists,
		"a follower of the feed misses no event":     FollowFeed,
		"a look-up sees every commit that is done":   freshLookups,
		"every revision is kept":                     history,
		"pages of documents are bounded":             boundedPages,
		"an erasure reaches every read":              erasure,
		"searches agree with the reference":          searches,
		"a filter and a common word are paged whole": disjointSearches,
		"a wordy order is replaced word for word":    wordyOrders,
		"no removed word is ever found":              churnedWords,
		"the ledger agrees with the reference":       ledgers,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, b := open(t, time.Now)
			testkit.Must(t, a.Ping(t.Context()))
			test(t, a, b)
		})
	}
	for name, test := range map[string]func(t *testing.T, a, b store.Store, clock *testkit.Clock){
		"an expired record is gone and replaced": expiry,
		"a permanent key outlasts every sweep":   permanence,
		"sweeping leaves orders and live keys":   sweeping,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var clock testkit.Clock
			a, b := open(t, clock.Now)
			test(t, a, b, &clock)
		})
	}
}

func document(t *testing.T, s store.Store, owner, id string) string {
	t.Helper()
	current, err := s.Order(t.Context(), owner, id)
	testkit.Must(t, err)
	return string(current.Document)
}

func readBack(t *testing.T, a, b store.Store) {
	for i, key := range []string{"plain", `'); DROP TABLE requests; --"\`, "clé 🔑", "007", "large"} {
		record, change := Record(key), Create(fmt.Sprint("A-", i), key)
		if key == "large" {
			change = Large("large")
		}
		change.Actor, record.Response.Body = "erp", change.Body()
		Win(t, a, record, change)
		got, live, err := b.Lookup(t.Context(), record.Key)
		if err != nil || !live || !reflect.DeepEqual(got, record) {
			t.Errorf("key %s: got %.200v, %v, %v", key, got, live, err)
		}
		testkit.Equal(t, "the order", document(t, b, Owner, change.After.ID), string(change.Document()))
		event := Events(t, b)[i]
		want := store.Event{Position: int64(i + 1), Event: change.Revisions[0].Event, IdempotencyKey: key, CorrelationID: "trace-" + key, Actor: "erp"}
		testkit.Equal(t, "the event", fmt.Sprintf("%+v", event), fmt.Sprintf("%+v", want))
	}
	testkit.Equal(t, "a key in another letter case is live", Live(t, b, "PLAIN"), false)
}

func failedConditions(t *testing.T, a, b store.Store) {
	draft := Create("A", "")
	confirmed := Confirm(draft)
	Win(t, a, Record("create"), draft)
	Win(t, a, Record("confirm"), confirmed)

	for key, change := range map[string]store.Change{
		"create":        Create("B", ""),
		"taken ID":      Create("A", ""),
		"old revision":  Edit(draft, `{"note":"late"}`),
		"no such order": Confirm(Create("C", "")),
	} {
		testkit.Equal(t, "won "+key, Commit(t, b, Record(key), change), false)
		testkit.Equal(t, "is live: "+key, Live(t, a, key), key == "create")
	}
	testkit.Equal(t, "order A", document(t, a, Owner, "A"), string(confirmed.Document()))
	testkit.Equal(t, "orders B and C", document(t, a, Owner, "B")+document(t, a, Owner, "C"), "")
	testkit.Equal(t, "events", len(Events(t, a)), 2)
}

// races runs all kinds at once, so that losers share their batches with innocent neighbours.
func races(t *testing.T, a, b store.Store) {
	const kinds, racers = 4, 24
	draft := Create("contested", "")
	Win(t, a, Record("draft"), draft)

	won := testkit.Together(kinds*racers, func(i int) bool {
		s, own := []store.Store{a, b}[i/kinds%2], Record(fmt.Sprint("own-", i))
		switch i % kinds {
		case 0:
			return Commit(t, s, Record("one key"), Create("", ""))
		case 1:
			return Commit(t, s, own, Create("one-ID", ""))
		case 2:
			return Commit(t, s, own, Confirm(draft))
		default:
			return Commit(t, s, own, Create("", ""))
		}
	})
	var winners [kinds]int
	for i := range won {
		if won[i] {
			winners[i%kinds]++
		}
		testkit.Equal(t, "its key is live", Live(t, a, fmt.Sprint("own-", i)), won[i] && i%kinds != 0)
	}
	testkit.Equal(t, "winners of one key, one ID, one revision, and nothing shared", winners, [kinds]int{1, 1, 1, racers})
	testkit.Equal(t, "events", len(Events(t, b)), 1+3+racers)
}

func voids(t *testing.T, a, b store.Store) {
	void := Record("void")
	void.State, void.Operation, void.Response = idempotency.Voided, idempotency.Operation{CorrelationID: "trace"}, idempotency.Response{}
	Win(t, a, void, store.Change{})
	if got, _, err := b.Lookup(t.Context(), void.Key); err != nil || !reflect.DeepEqual(got, void) {
		t.Errorf("got %v, %v; want the void", got, err)
	}
	testkit.Equal(t, "won against a void", Commit(t, b, Record("void"), Create("", "")), false)
	testkit.Equal(t, "events", len(Events(t, b)), 0)
}

func owners(t *testing.T, a, b store.Store) {
	// Both replicas write for both owners at once, which would deadlock on unordered locks.
	changes := testkit.Together(80, func(i int) store.Change {
		record, change := Record(fmt.Sprint(i/2)), Create(fmt.Sprint("A", i/2), "customer")
		record.Key.Owner = []string{Owner, "other"}[i%2]
		Win(t, []store.Store{a, b}[i/2%2], record, change)
		return change
	})
	Win(t, a, Record("confirm"), Confirm(changes[0]))
	testkit.Equal(t, "the other's order", document(t, b, "other", "A0"), string(changes[1].Document()))
	testkit.Equal(t, "events", len(Events(t, a)), 41)

	testkit.Equal(t, "last positions", fmt.Sprint(must(b.LastPositions(t.Context(), []string{Owner, "other"}))), "map[other:40 shop:41]")

	_, live, err1 := a.Lookup(t.Context(), idempotency.Key{Owner: "stranger", Name: "0"})
	listed, _, err2 := a.Orders(t.Context(), store.OrderQuery{Owner: "stranger", OrderFilter: store.OrderFilter{Words: search.Parse("mug")}, Limit: 9})
	events, err3 := a.Events(t.Context(), store.EventQuery{Owner: "stranger", OrderID: "A0", Limit: 9})
	testkit.Must(t, errors.Join(err1, err2, err3))
	if live || len(listed)+len(events) > 0 || document(t, a, "stranger", "A0") != "" {
		t.Error("a stranger sees something")
	}
}

const briefly = 10 * time.Minute

func expiry(t *testing.T, a, b store.Store, clock *testkit.Clock) {
	old := RecordFor("key", briefly)
	Win(t, a, old, Create("A", ""))
	testkit.Equal(t, "live before its expiry", Live(t, b, "key"), true)
	clock.Advance(briefly)
	testkit.Equal(t, "live after its expiry", Live(t, b, "key"), false)
	if won, err := b.Commit(t.Context(), old, Create("stalled", "")); won || !errors.Is(err, store.ErrLate) {
		t.Errorf("an attempt older than the retention got %v, %v", won, err)
	}

	Win(t, b, Record("key"), Create("B", ""))
	testkit.Equal(t, "swept", must(a.Sweep(t.Context(), 100)), 0)
	testkit.Equal(t, "the new record is live", Live(t, a, "key"), true)
	testkit.Equal(t, "events", len(Events(t, a)), 2)
}

func permanence(t *testing.T, a, b store.Store, clock *testkit.Clock) {
	record := Record("key")
	record.ExpiresAt = idempotency.Never
	Win(t, a, record, Create("A", ""))
	clock.Advance(200 * 365 * 24 * time.Hour)
	testkit.Equal(t, "swept", must(b.Sweep(t.Context(), 100)), 0)
	testkit.Equal(t, "live after two centuries", Live(t, b, "key"), true)
}

// sweeping records half of the expired keys anew while the sweeps run.
func sweeping(t *testing.T, a, b store.Store, clock *testkit.Clock) {
	const keys = 120
	Win(t, a, Record("live"), Create("", ""))
	Fill(t, a, keys, 2*briefly)
	clock.Advance(2 * briefly)
	testkit.Equal(t, "swept at a limit of 7", must(b.Sweep(t.Context(), 7)), 7)

	renewed := testkit.Start(func() bool { Fill(t, a, keys/2, time.Hour); return true })
	for swept := 1; swept > 0; {
		swept = must(b.Sweep(t.Context(), 3))
	}
	renewed()
	for i := range keys {
		testkit.Equal(t, fmt.Sprint("is live: key-", i), Live(t, a, fmt.Sprint("key-", i)), i < keys/2)
	}
	testkit.Equal(t, "the live key is live", Live(t, a, "live"), true)
	testkit.Equal(t, "events", len(Events(t, a)), 1+keys+keys/2)
}

func lists(t *testing.T, a, b store.Store) {
	changes := map[string]store.Change{}
	commit := func(change store.Change) {
		changes[change.After.ID] = change
		Win(t, a, Record(fmt.Sprint(change.After.ID, change.After.Revision)), change)
	}
	for i, id := range strings.Split("q w e r t y", " ") {
		commit(Create(id, []string{"ann", "bob", ""}[i%3]))
	}
	commit(Confirm(changes["r"]))
	commit(Confirm(changes["w"]))
	commit(Edit(changes["e"], `{"customer":{"id":"ann"}}`))
	commit(Edit(changes["t"], `{"customer":null}`))

	for _, c := range []struct {
		filter store.OrderFilter
		want   string
	}{
		{store.OrderFilter{}, "ytrewq"},
		{store.OrderFilter{Status: orders.Draft}, "yteq"},
		{store.OrderFilter{Status: orders.Confirmed}, "rw"},
		{store.OrderFilter{Status: orders.Cancelled}, ""},
		{store.OrderFilter{CustomerID: "ann"}, "req"},
		{store.OrderFilter{CustomerID: "bob"}, "w"},
		{store.OrderFilter{CustomerID: "ann", Status: orders.Draft}, "eq"},
		{store.OrderFilter{Words: search.Parse("ann mug")}, "req"},
		{store.OrderFilter{Words: search.Parse("bob")}, "w"},
	} {
		var want []string
		for _, id := range c.want {
			order := changes[string(id)].After
			want = append(want, string(must(order.EncodeSummary()))+map[orders.Status]string{orders.Confirmed: "0.00" + "13.00"}[order.Status])
		}
		got := List(t, b, store.OrderQuery{Owner: Owner, OrderFilter: c.filter, Limit: 2})
		testkit.Equal(t, fmt.Sprint("orders for ", c.filter), strings.Join(got, "\n"), strings.Join(want, "\n"))
	}

	history := must(b.Events(t.Context(), store.EventQuery{Owner: Owner, OrderID: "w", Limit: 1}))
	history = append(history, must(b.Events(t.Context(), store.EventQuery{Owner: Owner, OrderID: "w", After: history[0].Position, Limit: 9}))...)
	if len(history) != 2 || history[0].Type != orders.OrderCreated || history[1].Type != orders.OrderConfirmed {
		t.Errorf("got the history %v", history)
	}
}

// FollowFeed reads the feed while two replicas write, and checks that it skipped nothing.
func FollowFeed(t *testing.T, a, b store.Store) {
	const writers, each = 8, 20
	done := make(chan struct{})
	go func() {
		defer close(done)
		testkit.Together(writers, func(w int) bool {
			for i := range each {
				draft := Create("", "")
				Win(t, []store.Store{a, b}[w%2], Record(fmt.Sprint("create", w, i)), draft)
				Win(t, []store.Store{b, a}[w%2], Record(fmt.Sprint("confirm", w, i)), Confirm(draft))
			}
			return true
		})
	}()

	seen, revisions := 0, map[string]int64{}
	for query, finished := (store.EventQuery{Owner: Owner, Limit: math.MaxInt32}), false; !finished; {
		select {
		case <-done:
			finished = true
		case <-time.After(time.Millisecond):
		}
		for _, event := range must(a.Events(t.Context(), query)) {
			testkit.Equal(t, "the next revision in the feed", event.Revision, revisions[event.OrderID]+1)
			seen, revisions[event.OrderID], query.After = seen+1, event.Revision, event.Position
		}
	}
	testkit.Equal(t, "events seen", seen, 2*writers*each)
}

// freshLookups would fail if a look-up joined a grouped read that had already begun.
func freshLookups(t *testing.T, a, b store.Store) {
	testkit.Together(16, func(caller int) bool {
		for i := range 15 {
			key := fmt.Sprint(caller, "-", i)
			testkit.Equal(t, "live before its commit", Live(t, b, key), false)
			Win(t, a, Record(key), Create("", ""))
			testkit.Equal(t, "live after its commit", Live(t, b, key), true)
		}
		return true
	})
}

// FailsWhole takes an empty store that cannot finish a commit, and checks that
// it keeps no part of one, and takes it once mended.
func FailsWhole(t *testing.T, s store.Store, mend func()) {
	t.Helper()
	record, change := Record("key"), Large("A")
	for range 3 {
		if won, err := s.Commit(t.Context(), record, change); won || err == nil {
			t.Fatalf("a broken store answered %v, %v", won, err)
		}
	}
	testkit.Equal(t, "the key is live", Live(t, s, "key"), false)
	testkit.Equal(t, "the order", document(t, s, Owner, "A"), "")
	mend()
	Win(t, s, record, change)
	testkit.Equal(t, "events", len(Events(t, s)), 1)
}
