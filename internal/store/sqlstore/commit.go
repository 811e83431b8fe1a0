package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/store"
)

// lockRetryPause is how long a commit stands aside when its owner is locked elsewhere.
const lockRetryPause = 50 * time.Millisecond

// A commit is one request's writes on their way through a batch.
type commit struct {
	record   idempotency.Record
	change   store.Change
	deadline time.Time // When its caller stops waiting.

	// These are made beforehand by the request, so that the writer has less to do.
	keyDigest, summary []byte
	derived            derived

	current currentState
	outcome outcome
}

// currentState is what the store holds for a commit, as read under its owner's lock.
type currentState struct {
	keyExpiresAt  int64 // Zero if the key has no record.
	revision      int64 // Zero if there is no such order.
	orderPosition int64
}

type outcome int

const (
	lost outcome = iota
	won
	late
	ownerLocked
)

func (c *commit) owner() string { return c.record.Key.Owner }

func (c *commit) orderID() string {
	if c.change.IsZero() {
		return ""
	}
	return c.change.After.ID
}

// Commit implements [store.Store]. It joins the next batch, and returns once that is durable.
func (s *Store) Commit(ctx context.Context, record idempotency.Record, change store.Change) (bool, error) {
	c := &commit{record: record, change: change, keyDigest: keyDigest(record.Key), deadline: deadlineOf(ctx)}
	if err := c.prepare(s.hasher); err != nil {
		return false, err
	}

	for {
		err := s.commits.do(ctx, c, change.Size())
		if err == nil && c.outcome == ownerLocked {
			err = ErrLocked
		}
		if err == nil && c.outcome == late {
			err = store.ErrLate
		}
		if !errors.Is(err, ErrLocked) {
			return err == nil && c.outcome == won, during("committing", err)
		}

		// It waits outside any batch, so that other owners' commits go on.
		s.options.Locked(c.owner())
		if time.Until(c.deadline) < 2*lockRetryPause {
			return false, during("committing for the owner "+c.owner(), err)
		}
		time.Sleep(lockRetryPause)
	}
}

func (c *commit) prepare(h hasher) (err error) {
	if c.change.IsZero() {
		return nil
	}
	c.derived = h.derive(c.owner(), c.change.Before, c.change.After)
	c.derived.former = h.formerIn(c.owner(), &c.change)
	c.summary, err = c.change.After.EncodeSummary()
	return err
}

// commitBatch is one transaction and one flush: lock, read, decide, write.
// Losers write no row, so they cannot harm their neighbours. They are told only
// once the batch is durable, so when they look again they find the winner.
func (s *Store) commitBatch(ctx context.Context, batch []*commit) error {
	start := time.Now()
	err := s.write(ctx, func(tx Tx) error {
		lastPositions, err := lockAndRead(tx, batch)
		if err != nil {
			return err
		}
		decide(batch, lastPositions, s.options.Now(), s.options.MaxClockSkew)
		writeWinners(tx, batch, lastPositions)
		return nil
	})
	if err == nil {
		s.options.Observe(len(batch), time.Since(start))
	}
	return err
}

func (s *Store) write(ctx context.Context, work func(Tx) error) error {
	err := s.engine.Write(ctx, work)
	if errors.Is(err, store.ErrNoRoom) {
		s.lastNoRoom.Store(new(s.options.Now()))
	}
	return err
}

const readCurrentState = `SELECT
	coalesce((SELECT expires_at FROM onceward_keys WHERE digest = $1), 0),
	coalesce((SELECT revision FROM onceward_revisions WHERE order_id = $2 AND owner = $3 ORDER BY revision DESC LIMIT 1), 0),
	CASE WHEN $4 > 0 THEN coalesce((SELECT position FROM onceward_revisions WHERE order_id = $2 AND owner = $3 ORDER BY revision LIMIT 1), 0) ELSE 0 END`

// lockAndRead returns the last position of each owner that it could lock, and
// fills in each commit's current state.
func lockAndRead(tx Tx, batch []*commit) (lastPositions map[string]int64, err error) {
	owners, wanted := make([]string, len(batch)), make([]Row, len(batch))
	for i, c := range batch {
		owners[i], wanted[i] = c.owner(), Row{c.keyDigest, c.orderID(), c.owner(), c.change.From()}
	}
	slices.Sort(owners)

	lastPositions = map[string]int64{}
	tx.LockOwners(slices.Compact(owners), func(owner string, last int64) { lastPositions[owner] = last })
	var read currentState
	tx.LookUp(Lookup{
		SQL: readCurrentState, Keys: wanted,
		Dest:  []any{&read.keyExpiresAt, &read.revision, &read.orderPosition},
		Found: func(i int) { batch[i].current = read },
	})
	return lastPositions, tx.Flush()
}

// decide gives each commit its outcome. A commit wins if its key has no live
// record, its order is at the revision that it read, and no earlier commit of
// the batch has taken either.
func decide(batch []*commit, lockedOwners map[string]int64, now time.Time, maxClockSkew time.Duration) {
	takenKeys := make(map[idempotency.Key]bool, len(batch))
	takenOrders := make(map[[2]string]bool, len(batch))
	started := time.Now()
	for _, c := range batch {
		order := [2]string{c.owner(), c.orderID()}
		_, hasLock := lockedOwners[c.owner()]
		keyIsTaken := now.UnixMicro() < c.current.keyExpiresAt || takenKeys[c.record.Key]
		orderHasMoved := !c.change.IsZero() && (c.current.revision != c.change.From() || takenOrders[order])
		switch {
		case !hasLock:
			c.outcome = ownerLocked
		case !started.Before(c.deadline), !now.Before(c.record.ExpiresAt):
			c.outcome = late
		case c.record.CreatedAt.Sub(now) > maxClockSkew: // The clock was wrong when the request was decided.
			c.outcome = late
		case keyIsTaken, orderHasMoved:
			c.outcome = lost
		default:
			c.outcome, takenKeys[c.record.Key], takenOrders[order] = won, true, true
		}
	}
}

// writeWinners makes one statement for each table. The tables' unique keys are a
// backstop to decide: they reject a second row for a key, or for a revision.
func writeWinners(tx Tx, batch []*commit, lastPositions map[string]int64) {
	var rows batchRows
	for _, c := range batch {
		if c.outcome != won {
			continue
		}
		if !c.change.IsZero() {
			rows.addChange(c, lastPositions[c.owner()])
			lastPositions[c.owner()] += int64(len(c.change.Revisions))
		}
		key := keyRow(c.keyDigest, &c.record, lastPositions[c.owner()])
		if c.current.keyExpiresAt == 0 {
			rows.keys = append(rows.keys, key)
		} else {
			rows.renewedKeys = append(rows.renewedKeys, key)
		}
	}
	if len(rows.revisions) > 0 {
		for owner, last := range lastPositions {
			rows.owners = append(rows.owners, Row{owner, last})
		}
	}
	rows.write(tx)
}

// batchRows are gathered for one statement on each table.
type batchRows struct {
	derivedRows
	revisions, keys, renewedKeys, owners []Row
	erasures                             []erasure
}

// addChange gives a change's revisions the positions that follow its owner's last.
func (r *batchRows) addChange(c *commit, last int64) {
	owner := c.owner()
	for i, revision := range c.change.Revisions {
		event := store.Event{
			Position: last + int64(i) + 1, Event: revision.Event, Document: revision.Document,
			IdempotencyKey: c.record.Key.Name, CorrelationID: c.record.CorrelationID, Actor: c.change.Actor,
		}
		if i == len(c.change.Revisions)-1 {
			r.revisions = append(r.revisions, revisionRow(owner, &event, &c.record, c.summary))
		} else {
			r.revisions = append(r.revisions, revisionRow(owner, &event, nil, nil))
		}
		r.addEntries(owner, event.Position, revision.Entries)
	}

	position, latest := cmp.Or(c.current.orderPosition, last+1), last+int64(len(c.change.Revisions))
	r.addOrder(owner, position, latest, &c.derived)
	if c.change.Erases() {
		order := c.change.After
		r.erasures = append(r.erasures, erasure{owner, order.ID, order.Revision, position, order.UpdatedAt})
	}
}

func (r *batchRows) write(tx Tx) {
	tx.Upsert(feeds, r.owners)
	tx.Insert(keys, r.keys)
	tx.Upsert(keys, r.renewedKeys)
	r.derivedRows.write(tx)
	for _, e := range r.erasures {
		e.begin(tx)
	}
	// The documents go last, so that a driver's growing buffer does not copy them again.
	tx.Insert(revisions, r.revisions)
}
