package faulttest

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// told is every success that a client was told of.
type told struct {
	t       *testing.T
	mu      sync.Mutex
	effects map[string]effect // By key.
}

type effect struct {
	order    storedOrder
	checksum uint32 // Of the answer's bytes.
	redacted uint32 // Of those bytes after an erasure.
}

func (l *told) acknowledge(key string, order storedOrder, body []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	redacted, err := orders.Redact(body[len(`{"order":`) : len(body)-len(`}`)])
	testkit.Equal(l.t, "the answer's error", err, nil)
	latest := effect{order, crc32.ChecksumIEEE(body), crc32.ChecksumIEEE(store.OrderBody(redacted))}
	earlier, ok := l.effects[key]
	if !ok || earlier.checksum == latest.redacted {
		l.effects[key] = latest
	} else if latest.checksum != earlier.checksum && latest.checksum != earlier.redacted {
		l.t.Errorf("key %s has two answers: %v and %v", key, earlier, latest)
	}
}

func (l *told) has(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, ok := l.effects[key]
	return ok
}

// follow reads the feed through the faults, until the writers are done and it has caught up.
func (c caller) follow(done <-chan struct{}) (events []event) {
	random := rand.New(rand.NewPCG(*seed, 0))
	for cursor, last := "", false; !c.t.Failed(); {
		page := c.get(random, "/api/events?limit=500&wait=1&cursor="+cursor)
		testkit.Equal(c.t, "the feed's error", page.Error, "")
		events, cursor = append(events, page.Events...), page.NextCursor
		if len(page.Events) == 0 && last {
			break
		}
		select {
		case <-done:
			last = true
		case <-time.After(2 * time.Millisecond):
		}
	}
	return events
}

// audit compares an owner's store with what its clients were told, once nothing is running. It
// returns how many of the acknowledged writes it found.
func (c caller) audit(events []event) (found int) {
	t, effects := c.t, c.told.effects
	latest, lastErased := map[string]storedOrder{}, map[string]int{}
	var answered []event
	for i, e := range events {
		told := effects[e.Key].order
		goesOn := i+1 < len(events) && events[i+1].Key == e.Key // Its request made the next revision too.
		if e.Type == "order.erased" {
			lastErased[e.OrderID] = e.Revision
		}
		if told.ID != e.OrderID || told.Revision != e.Revision && !goesOn || e.Revision != latest[e.OrderID].Revision+1 {
			t.Fatalf("the event %v follows %v, and its key's client was told %v", e, latest[e.OrderID], told)
		}
		latest[e.OrderID] = storedOrder{e.OrderID, e.Revision, told.Status}
		if !goesOn {
			answered = append(answered, e)
		}
	}

	random, listed := rand.New(rand.NewPCG(*seed, 0)), 0
	booked := c.sumLedger(random)
	for cursor, more := "", true; more; more = cursor != "" {
		page := c.get(random, "/api/orders?limit=500&expand=order&cursor="+cursor)
		for _, row := range page.Orders {
			stored := row.Order
			testkit.Equal(t, "a stored order", stored.storedOrder, latest[stored.ID])
			testkit.Equal(t, "the ledger of "+stored.ID, booked[stored.ID], entry{Gross: 6.5 * float64(stored.sold()), Paid: float64(len(stored.Payments))})
			delete(booked, stored.ID)
		}
		cursor, listed = page.NextCursor, listed+len(page.Orders)
	}
	testkit.Equal(t, "orders", listed, len(latest))
	testkit.Equal(t, "orders that are only in the ledger", len(booked), 0)

	testkit.Together(stories, func(reader int) bool {
		random := rand.New(rand.NewPCG(*seed, uint64(reader)))
		for i := reader; i < len(answered) && !t.Failed(); i += stories {
			e := answered[i]
			want := effects[e.Key].checksum
			if e.Revision < lastErased[e.OrderID] {
				want = effects[e.Key].redacted
			}
			recorded := c.get(random, "/api/requests/"+e.Key).Request.Response.Body
			testkit.Equal(t, "the checksum of the answer recorded for "+e.Key, crc32.ChecksumIEEE(recorded), want)
			stored := c.get(random, fmt.Sprint("/api/orders/", e.OrderID, "/revisions/", e.Revision)).body
			testkit.Equal(t, "the checksum of the revision stored for "+e.Key, crc32.ChecksumIEEE(stored), want)
		}
		return true
	})
	for _, replica := range c.replicas {
		testkit.Eventually(t, "no key is claimed", func() bool {
			return strings.Contains(string(apitest.Client{T: t, URL: replica.URL()}.As(c.metricsToken).Get("/metrics").Body), "\nonceward_claims_held 0\n")
		})
	}
	return len(answered)
}

func (c caller) sumLedger(random *rand.Rand) map[string]entry {
	sums := map[string]entry{}
	for cursor, more := "", true; more; more = cursor != "" {
		page := c.get(random, "/api/ledger?limit=500&cursor="+cursor)
		for _, e := range page.Entries {
			sums[e.OrderID] = entry{Gross: sums[e.OrderID].Gross + e.Gross, Paid: sums[e.OrderID].Paid + e.Paid}
		}
		cursor = page.NextCursor
	}
	return sums
}

// sold counts the units that the order has earned money for.
func (o wholeOrder) sold() (sold int) {
	if o.Status == "confirmed" || o.Status == "fulfilled" {
		return o.Items[0].Quantity
	}
	for _, shipment := range o.Shipments {
		sold += shipment.Lines[0].Quantity
	}
	return sold
}
