package store

import (
	"errors"
	"time"

	"onceward/internal/idempotency"
)

// ErrLate is the outcome of a commit that was dropped because its time had passed.
var ErrLate = errors.New("the commit was dropped: it was past its deadline, or older than the key retention")

// A Commit is one request's writes on their way through a backend. The backend
// takes its lock, fills in Standing, calls [Decide], and writes the winners.
type Commit struct {
	Record   idempotency.Record
	Change   Change
	Deadline time.Time // When its caller stops waiting. Zero for never.

	Standing Standing

	Won      bool
	Err      error
	Position int64 // Of a winner's first event.
}

// Standing is what the store holds, as read under the lock.
type Standing struct {
	KeyExpiresAt time.Time // Zero if the key has no record.
	Revision     int64     // Zero if there is no such order.
}

// Owner returns whose commit it is.
func (c *Commit) Owner() string { return c.Record.Key.Owner }

// HasRecord reports whether the commit stores a key.
func (c *Commit) HasRecord() bool { return c.Record.Key.Name != "" }

// HasChange reports whether the commit stores an order.
func (c *Commit) HasChange() bool { return c.Change.OrderID != "" }

// ReplacesRecord reports whether a winner must first remove its key's expired record.
func (c *Commit) ReplacesRecord() bool { return !c.Standing.KeyExpiresAt.IsZero() }

// Event returns a winner's event, stamped with its position and its cause.
func (c *Commit) Event(i int) Event {
	return Event{c.Position + int64(i), c.Change.Events[i], c.Record.Key.Name, c.Record.CorrelationID}
}

func (c *Commit) late(now time.Time) bool {
	return !c.Deadline.IsZero() && !now.Before(c.Deadline) || c.HasRecord() && !now.Before(c.Record.ExpiresAt)
}

// Decide marks the commits that win. A commit wins if its key
// has no live record, its order stands at the revision that it read, and no
// earlier commit of the batch took either. last holds each owner's last event
// position, and is advanced.
//
// Losers are told only once the batch is durable, so what they find when they
// look again is the winner.
func Decide(batch []*Commit, last map[string]int64, now time.Time) {
	type orderKey struct{ owner, id string }
	takenKeys := make(map[idempotency.Key]bool, len(batch))
	takenOrders := make(map[orderKey]bool, len(batch))
	for _, c := range batch {
		order := orderKey{c.Owner(), c.Change.OrderID}
		switch {
		case c.late(now):
			c.Err = ErrLate
		case c.HasRecord() && (now.Before(c.Standing.KeyExpiresAt) || takenKeys[c.Record.Key]):
		case c.HasChange() && (c.Standing.Revision != c.Change.From || takenOrders[order]):
		default:
			takenKeys[c.Record.Key], takenOrders[order] = true, true
			c.Won, c.Position = true, last[c.Owner()]+1
			last[c.Owner()] += int64(len(c.Change.Events))
		}
	}
}

// An Observer is told of each transaction that committed: how many requests it
// carried, and how long it took.
type Observer func(commits int, took time.Duration)
