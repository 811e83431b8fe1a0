package faulttest

import (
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
func (c *cluster) follow(done <-chan struct{}) (events []event) {
	random := rand.New(rand.NewPCG(*seed, 0))
	for cursor, last := "", false; !c.t.Failed(); {
		page := c.get(random, "/api/events?limit=500&cursor="+cursor)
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

// audit compares the store with the ledger, once nothing is running.
func (c *cluster) audit(events []event) {
	t, effects := c.t, c.ledger.effects
	latest := map[string]storedOrder{}
	for _, e := range events {
		told := effects[e.Key].order
		if told.ID != e.OrderID || told.Revision != e.Revision || e.Revision != latest[e.OrderID].Revision+1 {
			t.Fatalf("the event %v follows %v, and its key's client was told %v", e, latest[e.OrderID], told)
		}
		latest[e.OrderID] = told
	}
	testkit.Equal(t, "events, for acknowledged writes", len(events), len(effects))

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
		for i := reader; i < len(events) && !t.Failed(); i += stories {
			key := events[i].Key
			recorded := c.get(random, "/api/requests/"+key).Request.Response.Body
			testkit.Equal(t, "the checksum of the answer recorded for "+key, crc32.ChecksumIEEE(recorded), effects[key].checksum)
		}
		return true
	})
	for _, replica := range c.replicas {
		testkit.Eventually(t, "no key is claimed", func() bool {
			return strings.Contains(string(apitest.Client{T: t, URL: replica.URL()}.Get("/metrics").Body), "\nonceward_claims_held 0\n")
		})
	}
}
