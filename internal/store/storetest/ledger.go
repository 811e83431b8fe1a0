package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/testkit"
)

// ledgers holds a store's pages to the memory store's scan. Many entries share a time.
func ledgers(t *testing.T, a, b store.Store) {
	random, reference := rand.New(rand.NewPCG(2, 0)), memory.New(nil)
	day := func() time.Time { return time.Date(1999, 12, 29+random.IntN(6), 0, 0, 0, 0, time.UTC) }
	var recorded []orders.Time
	for i := range 40 {
		created := CreateFrom(fmt.Sprintf(`{"id":"%d","status":"confirmed","currency":"CLF","placedAt":%q,"billingAddress":{"country":"cl"},"items":[
			{"sku":"A","quantity":1000,"unitPrice":"999999999000","taxRate":0},{"sku":"B","quantity":1,"unitPrice":1,"taxRate":7.7,"tax":0.077}]}`, i, day().Format(time.RFC3339)))
		paid := Next(created, input.Repay, fmt.Sprintf(`{"amount":"0.0001","method":"cash","reference":"é'%d","at":%q}`, i, day().Format(time.RFC3339)))
		for step, change := range []store.Change{created, paid} {
			record := Record(fmt.Sprint(i, "-", step))
			if i%5 == 0 {
				record.Key.Owner = "other"
			}
			Win(t, a, record, change)
			Win(t, reference, record, change)
			recorded = append(recorded, change.After.UpdatedAt)
		}
	}
	all := func(s store.Store, q store.EntryQuery) (entries []store.Entry) {
		for page := must(s.Entries(t.Context(), q)); len(page) > 0; page = must(s.Entries(t.Context(), q)) {
			entries, q.After = append(entries, page...), page[len(page)-1].Key
		}
		return entries
	}
	found := 0
	for range 60 {
		from := orders.At(day()) - orders.Day
		q := store.EntryQuery{
			Owner: Owner, Dates: store.DateRange{From: from, To: from + orders.Time(random.IntN(8))*orders.Day},
			Recorded: store.DateRange{From: recorded[random.IntN(20)], To: recorded[random.IntN(len(recorded))]},
			Through:  random.Int64N(200), Limit: 1 + random.IntN(7),
		}
		if random.IntN(3) == 0 {
			q.OrderID = fmt.Sprint(random.IntN(10))
		}
		got := all(b, q)
		q.Limit = 1000
		if want := all(reference, q); !slices.Equal(got, want) {
			t.Fatalf("%+v: got %v, want %v", q, got, want)
		}
		found += len(got)
	}
	testkit.Equal(t, "many entries were compared", found > 100, true)
	testkit.Equal(t, "owners", fmt.Sprint(must(b.Owners(t.Context()))), "[other shop]")
}
