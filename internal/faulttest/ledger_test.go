package faulttest

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// A ledger is every success that a client was told of.
type ledger struct {
	t       *testing.T
	mu      sync.Mutex
	effects map[string]effect // By key.
}

type effect struct {
	order    storedOrder
	checksum uint32 // Of the answer's bytes.
}

func (l *ledger) acknowledge(key string, order storedOrder, body []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	told := effect{order, crc32.ChecksumIEEE(body)}
	if earlier, ok := l.effects[key]; ok && earlier != told {
		l.t.Errorf("key %s has two answers: %v and %v", key, earlier, told)
	}
	l.effects[key] = told
}

func (l *ledger) has(key string) bool {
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

// audit compares an owner's store with the ledger, once nothing is running. It
// returns how many of the acknowledged writes it found.
func (c caller) audit(events []event) (found int) {
	t, effects := c.t, c.ledger.effects
	latest := map[string]storedOrder{}
	var answered []event
	for _, e := range events {
		told := effects[e.Key].order
		completes := e.Type == "order.shipped" && told.Status == "fulfilled" // Its answer is the next revision.
		if told.ID != e.OrderID || told.Revision != e.Revision && !completes || e.Revision != latest[e.OrderID].Revision+1 {
			t.Fatalf("the event %v follows %v, and its key's client was told %v", e, latest[e.OrderID], told)
		}
		latest[e.OrderID] = storedOrder{e.OrderID, e.Revision, told.Status}
		if !completes {
			answered = append(answered, e)
		}
	}

	random, listed := rand.New(rand.NewPCG(*seed, 0)), 0
	for cursor, more := "", true; more; more = cursor != "" {
		page := c.get(random, "/api/orders?limit=500&cursor="+cursor)
		for _, stored := range page.Orders {
			testkit.Equal(t, "a stored order", stored, latest[stored.ID])
		}
		cursor, listed = page.NextCursor, listed+len(page.Orders)
	}
	testkit.Equal(t, "orders", listed, len(latest))

	testkit.Together(stories, func(reader int) bool {
		random := rand.New(rand.NewPCG(*seed, uint64(reader)))
		for i := reader; i < len(answered) && !t.Failed(); i += stories {
			e := answered[i]
			recorded := c.get(random, "/api/requests/"+e.Key).Request.Response.Body
			testkit.Equal(t, "the checksum of the answer recorded for "+e.Key, crc32.ChecksumIEEE(recorded), effects[e.Key].checksum)
			stored := c.get(random, fmt.Sprint("/api/orders/", e.OrderID, "/revisions/", e.Revision)).body
			testkit.Equal(t, "the checksum of the revision stored for "+e.Key, crc32.ChecksumIEEE(stored), effects[e.Key].checksum)
		}
		return true
	})
	for _, replica := range c.replicas {
		testkit.Eventually(t, "no key is claimed", func() bool {
			return strings.Contains(string(apitest.Client{T: t, URL: replica.URL()}.As(c.token).Get("/metrics").Body), "\nonceward_claims_held 0\n")
		})
	}
	return len(answered)
}
