package sqlstore

import (
	"testing"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/store"
	"onceward/internal/testkit"
)

func TestDecideWithinOneBatch(t *testing.T) {
	now := time.Now()
	// next returns a commit that takes an order from revision 1, which is its current one.
	next := func(owner, key, orderID string, timeLeft time.Duration) *commit {
		c := &commit{record: idempotency.Record{Key: idempotency.Key{Owner: owner, Name: key}, ExpiresAt: now.Add(time.Hour)}, deadline: now.Add(timeLeft)}
		if orderID != "" {
			c.change = store.Change{Before: &orders.Order{Revision: 1}, After: &orders.Order{ID: orderID}, Revisions: []store.Revision{{Event: orders.Event{Revision: 2}}}}
			c.current.revision = 1
		}
		return c
	}
	batch := []*commit{
		next("shop", "late", "A", 0), next("shop", "first", "A", time.Hour), next("shop", "second", "A", time.Hour),
		next("shop", "first", "B", time.Hour), next("shop", "second", "B", time.Hour),
		next("shop", "void 1", "", time.Hour), next("shop", "void 2", "", time.Hour), next("locked", "first", "A", time.Hour),
	}
	byAFastClock := next("shop", "ahead", "C", time.Hour)
	byAFastClock.record.CreatedAt = now.Add(2 * time.Minute)
	batch = append(batch, byAFastClock)
	decide(batch, map[string]int64{"shop": 7}, now, time.Minute)
	for i, want := range []outcome{late, won, lost, lost, won, won, won, ownerLocked, late} {
		testkit.Equal(t, "the outcome of "+batch[i].record.Key.Name, batch[i].outcome, want)
	}
}
