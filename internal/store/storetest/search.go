package storetest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/search"
	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/testkit"
)

// List follows a list to its end, and returns each row's summary and document.
func List(t testing.TB, s store.Store, q store.OrderQuery) (rows []string) {
	t.Helper()
	for {
		page, more, err := s.Orders(t.Context(), q)
		testkit.Must(t, err)
		if len(page) > q.Limit || more && len(page) < q.Limit && q.DocumentBytes == 0 || len(page) == 0 && rows != nil {
			t.Fatalf("a page has %d rows at a limit of %d, and more is %v", len(page), q.Limit, more)
		}
		for _, listed := range page {
			rows, q.After = append(rows, string(listed.Summary)+listed.Paid+listed.Balance+string(listed.Document)), listed.ListKey
		}
		if !more {
			return rows
		}
	}
}

// vocabulary has common words first. Some would be syntax if they reached an engine.
var vocabulary = []string{"Zoë", "mug", "ZOE", "AND", "NEAR(a b)", "O'Neil", "東京", "Søren", "007", "김민수", "Жук", "Straße", "a_b", "100%", "owner:shop", `\"*`, strings.Repeat("é", 150), "rare"}

// searches holds a store to the memory store's scan. There are more orders than
// a search's window, so that each of its ways to find a page is used.
func searches(t *testing.T, a, b store.Store) {
	const count = 700
	random, reference := rand.New(rand.NewPCG(1, 0)), memory.New(nil)
	word := func() string { return vocabulary[min(int(random.ExpFloat64()*4), len(vocabulary)-1)] }
	day := func() time.Time { return time.Date(1999, 12, 25+random.IntN(14), 12*random.IntN(2), 0, 0, 0, time.UTC) }
	details := func() string {
		return fmt.Sprintf(`"customer":{"id":"c%d","name":"%s %s","email":"Ä%d@example.com"},"metadata":{"m":"%s"}`, random.IntN(4), word(), word(), random.IntN(4), word())
	}

	var latest []store.Change
	for i := 0; len(latest) < count; i++ {
		var change store.Change
		at := len(latest)
		if at > 0 && random.IntN(3) == 0 {
			at = random.IntN(at)
			change = randomStep(random, latest[at], details(), word(), day())
		} else {
			change = CreateFrom(fmt.Sprintf(`{"currency":"GBP","placedAt":%q,"items":[{"sku":"S-%s","quantity":99,"unitPrice":1}],%s}`, day().Format(time.RFC3339), word(), details()))
			latest = append(latest, change)
		}
		latest[at] = change
		record := Record(fmt.Sprint(i))
		if at%10 == 0 {
			record.Key.Owner = "other"
		}
		Win(t, a, record, change)
		Win(t, reference, record, change)
	}

	nonEmpty := 0
	for range 200 {
		q := store.OrderQuery{Owner: Owner, Limit: []int{7, 50, 500}[random.IntN(3)], DocumentBytes: 20_000 * random.IntN(2)}
		typed := ""
		for range random.IntN(3) {
			typed += " " + slices.Concat(vocabulary, []string{"oneil", "soren", "京", "7", "민수"})[random.IntN(len(vocabulary)+5)]
		}
		q.Words = search.Parse(typed)
		if random.IntN(3) == 0 {
			q.Status = orders.Statuses()[random.IntN(4)]
		}
		if random.IntN(5) == 0 {
			q.CustomerID = fmt.Sprint("c", random.IntN(5))
		}
		if random.IntN(5) == 0 {
			q.Email = search.Email(fmt.Sprintf("ä%d@EXAMPLE.com", random.IntN(5)))
		}
		q.Former = q.CustomerID+q.Email != "" && random.IntN(2) == 0
		if random.IntN(2) == 0 {
			from := orders.At(day()) - 3*orders.Day
			q.Dates = &store.DateRange{From: from, To: from + orders.Time(random.IntN(14))*orders.Day}
		}
		q.Sort = []store.Sort{store.ByCommit, store.Newest, store.Oldest}[random.IntN(3)]
		if random.IntN(3) == 0 {
			q.Balance = new(random.IntN(3) - 1)
		}
		got := List(t, b, q)
		q.Limit, q.DocumentBytes = count, q.DocumentBytes*count // One page, so that paging is compared too.
		if want := List(t, reference, q); !slices.Equal(got, want) {
			t.Fatalf("%+v, dates %v: got %d orders, want %d, or they differ", q, q.Dates, len(got), len(want))
		}
		nonEmpty += min(1, len(got))
	}
	testkit.Equal(t, "most searches found something", nonEmpty > 70, true)
}

// disjointSearches has a common word and a common status that seldom meet, so that a search has to widen its reach.
func disjointSearches(t *testing.T, a, b store.Store) {
	const count, every = 4500, 900
	testkit.Together(64, func(caller int) bool {
		for i := caller; i < count; i += 64 {
			city, status := []string{"London GB", "Paris FR"}[i%2], []string{"draft", "confirmed"}[i%2]
			if i%every == 0 {
				status = "confirmed"
			}
			Win(t, a, Record(fmt.Sprint(i)), CreateFrom(fmt.Sprintf(
				`{"status":%q,"currency":"GBP","placedAt":"2020-01-%02d","shippingAddress":{"city":%q},"items":[{"sku":"A","quantity":1,"unitPrice":1}]}`, status, 1+i%23, city)))
		}
		return true
	})
	for _, dates := range []*store.DateRange{nil, {To: math.MaxInt64}} {
		for words, want := range map[string]int{"london": count / every, "london fr": 0} {
			filter := store.OrderFilter{Words: search.Parse(words), Status: orders.Confirmed, Dates: dates}
			testkit.Equal(t, fmt.Sprint("orders for ", words, " by ", dates), len(List(t, b, store.OrderQuery{Owner: Owner, OrderFilter: filter, Limit: 2})), want)
		}
	}
}

// wordyOrders moves words in and out of an order in bulk, and between its SKUs and its personal text.
func wordyOrders(t *testing.T, a, b store.Store) {
	items := func(prefix string) string {
		lines := make([]string, 200)
		for i := range lines {
			lines[i] = fmt.Sprintf(`{"sku":"%s%d","quantity":1,"unitPrice":1}`, prefix, i)
		}
		return `"items":[` + strings.Join(lines, ",") + `]`
	}
	last := CreateFrom(`{"id":"A","currency":"GBP",` + items("old") + `}`)
	Win(t, a, Record("create"), last)
	for i, step := range []struct{ members, finds string }{
		{items("new"), "new7"},
		{items("old") + `,"customer":{"name":"new7"}`, "old7 new7"},
		{items("other") + `,"customer":{"name":"old7"}`, "old7 other7"},
		{items("new") + `,"customer":null`, "new7"},
		{`"items":[]`, ""},
	} {
		last = Edit(last, "{"+step.members+"}")
		Win(t, a, Record(fmt.Sprint(i)), last)
		for _, word := range []string{"old7", "new7", "other7"} {
			found := List(t, b, store.OrderQuery{Owner: Owner, OrderFilter: store.OrderFilter{Words: search.Parse(word)}, Limit: 9})
			testkit.Equal(t, fmt.Sprint(word, " finds it after edit ", i), len(found) == 1, strings.Contains(step.finds, word))
		}
	}
}

// churnedWords moves a few words at random between SKUs, names and nowhere, in long orders and in short
// ones. The other orders that it creates meanwhile make an index merge its parts.
func churnedWords(t *testing.T, a, b store.Store) {
	random, reference, commits := rand.New(rand.NewPCG(3, 0)), memory.New(nil), 0
	commit := func(change store.Change) store.Change {
		commits++
		Win(t, a, Record(fmt.Sprint(commits)), change)
		Win(t, reference, Record(fmt.Sprint(commits)), change)
		return change
	}
	words := []string{"smith", "jones", "s7", "s299"}
	word := func() string { return words[random.IntN(len(words))] }
	items := func() string {
		var lines []string
		for i := range []int{0, 100, 300}[random.IntN(3)] {
			lines = append(lines, fmt.Sprintf(`{"sku":"s%d","quantity":1,"unitPrice":1}`, i))
		}
		return `{"items":[` + strings.Join(append(lines, `{"sku":"`+word()+`","quantity":1,"unitPrice":1}`), ",") + `]}`
	}

	latest := []store.Change{commit(Create("A", "")), commit(Create("B", ""))}
	for step := range 60 {
		last := &latest[random.IntN(len(latest))]
		switch random.IntN(4) {
		case 0:
			*last = commit(Next(*last, input.Erase, `{}`))
		case 1:
			*last = commit(Next(*last, input.Amend, `{"customer":{"name":"`+word()+`"}}`))
		default:
			*last = commit(Edit(*last, items()))
		}
		for range random.IntN(8) {
			commit(CreateFrom(`{"currency":"EUR"}`))
		}
		for _, typed := range []string{"smith", "jones", word() + " " + word()} {
			q := store.OrderQuery{Owner: Owner, OrderFilter: store.OrderFilter{Words: search.Parse(typed)}, Limit: 1}
			if got, want := List(t, b, q), List(t, reference, q); !slices.Equal(got, want) {
				t.Fatalf("after step %d, %q finds %q, want %q", step, typed, got, want)
			}
		}
	}
}

func randomStep(random *rand.Rand, last store.Change, details, word string, day time.Time) store.Change {
	switch status, choice := last.After.Status, random.IntN(8); {
	case choice >= 6:
		return Next(last, input.Pay, fmt.Sprintf(`{"amount":%d}`, 98+random.IntN(3)))
	case choice == 0:
		return Next(last, input.Erase, `{}`)
	case status == orders.Draft && choice == 1:
		return Edit(last, fmt.Sprintf(`{"placedAt":%q,%s}`, day.Format(time.RFC3339), details))
	case status == orders.Draft && choice == 2:
		return Next(last, input.Cancel, `{}`)
	case status == orders.Draft:
		return Confirm(last)
	case status == orders.Confirmed && choice < 4:
		return Next(last, input.Ship, `{"lines":[{"line":1,"quantity":1}],"trackingNumber":"`+word+`"}`)
	default:
		return Next(last, input.Amend, "{"+details+"}")
	}
}

// ReadInEveryWay runs each kind of statement that requests cause, so that a test can look at their plans.
func ReadInEveryWay(t *testing.T, s store.Store) {
	t.Helper()
	ctx, large := t.Context(), Large("A")
	Win(t, s, Record("create"), large)
	Win(t, s, Record("erase"), Next(large, input.Erase, `{}`))
	Live(t, s, "create")
	document(t, s, Owner, "A")
	revision(t, s, "A", 1)
	_, err1 := s.DurableOrder(ctx, Owner, "A")
	_, err2 := s.LastTime(ctx, Owner, "A", orders.OrderConfirmed)
	_, err3 := s.LastPositions(ctx, []string{Owner})
	testkit.Must(t, errors.Join(err1, err2, err3))
	for _, q := range []store.EventQuery{{}, {OrderID: "A"}, {Newest: true}} {
		q.Owner, q.Limit, q.DocumentBytes = Owner, 9, 1
		must(s.Events(ctx, q))
	}
	for _, orderID := range []string{"", "A"} {
		must(s.Entries(ctx, store.EntryQuery{Owner: Owner, OrderID: orderID, Limit: 9}))
	}
	for filters := range 1 << 8 {
		q := store.OrderQuery{Owner: Owner, Limit: 9}
		for bit, add := range []func(){
			func() { q.Status = orders.Draft }, func() { q.CustomerID = "c" }, func() { q.Email = "e" },
			func() { q.Words = search.Parse("w") }, func() { q.Former = true }, func() { q.Dates = &store.DateRange{To: 1} },
			func() { q.Balance = new(1) }, func() { q.Sort = store.Oldest },
		} {
			if filters&(1<<bit) != 0 {
				add()
			}
		}
		List(t, s, q)
	}
}
