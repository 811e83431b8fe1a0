package sqlstore

import (
	"context"
	"errors"
	"slices"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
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
	oldWords, newWords []string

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
func (c *commit) hasKey() bool  { return c.record.Key.Name != "" }

func (c *commit) orderID() string {
	if c.change.IsZero() {
		return ""
	}
	return c.change.After.ID
}

// Commit implements [store.Store]. It joins the next batch, and returns once that is durable.
func (s *Store) Commit(ctx context.Context, record idempotency.Record, change store.Change) (bool, error) {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	c := &commit{record: record, change: change, keyDigest: keyDigest(record.Key)}
	c.deadline, _ = ctx.Deadline()
	if err := c.prepare(); err != nil {
		return false, err
	}

	for {
		err := s.commits.do(ctx, c, len(change.Answer())*len(change.Revisions))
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

func (c *commit) prepare() (err error) {
	if c.change.IsZero() {
		return nil
	}
	var oldTexts []string
	if c.change.Before != nil {
		oldTexts = c.change.Before.SearchTexts()
	}
	if newTexts := c.change.After.SearchTexts(); !slices.Equal(oldTexts, newTexts) {
		c.oldWords, c.newWords = orders.Words(oldTexts...), orders.Words(newTexts...)
	}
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
		decide(batch, lastPositions, s.options.Now())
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
		var from int64
		if !c.change.IsZero() {
			from = c.change.From()
		}
		owners[i], wanted[i] = c.owner(), Row{c.keyDigest, c.orderID(), c.owner(), from}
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
func decide(batch []*commit, lockedOwners map[string]int64, now time.Time) {
	takenKeys := make(map[idempotency.Key]bool, len(batch))
	takenOrders := make(map[[2]string]bool, len(batch))
	started := time.Now()
	for _, c := range batch {
		order := [2]string{c.owner(), c.orderID()}
		_, hasLock := lockedOwners[c.owner()]
		keyIsTaken := c.hasKey() && (now.UnixMicro() < c.current.keyExpiresAt || takenKeys[c.record.Key])
		orderHasMoved := !c.change.IsZero() && (c.current.revision != c.change.From() || takenOrders[order])
		switch {
		case !hasLock:
			c.outcome = ownerLocked
		case !started.Before(c.deadline), c.hasKey() && !now.Before(c.record.ExpiresAt):
			c.outcome = late
		case keyIsTaken, orderHasMoved:
			c.outcome = lost
		default:
			c.outcome, takenKeys[c.record.Key], takenOrders[order] = won, true, true
		}
	}
}

// writeWinners makes one statement for each table. The tables' unique keys are a
// backstop to decide: they refuse a second row for a key, or for a revision.
func writeWinners(tx Tx, batch []*commit, lastPositions map[string]int64) {
	var rows newRows
	var renewedKeys, changedListings, owners []Row
	for _, c := range batch {
		if c.outcome != won {
			continue
		}
		owner := c.owner()
		for i, revision := range c.change.Revisions {
			lastPositions[owner]++
			event := store.Event{
				Position: lastPositions[owner], Event: revision.Event, Document: revision.Document,
				IdempotencyKey: c.record.Key.Name, CorrelationID: c.record.CorrelationID, Actor: c.change.Actor,
			}
			if i == len(c.change.Revisions)-1 {
				rows.revisions = append(rows.revisions, revisionRow(owner, &event, &c.record, c.summary))
			} else {
				rows.revisions = append(rows.revisions, revisionRow(owner, &event, nil, nil))
			}
		}
		latest := lastPositions[owner]

		if c.current.keyExpiresAt != 0 {
			renewedKeys = append(renewedKeys, keyRow(c.keyDigest, &c.record, latest))
		} else if c.hasKey() {
			rows.keys = append(rows.keys, keyRow(c.keyDigest, &c.record, latest))
		}
		if c.change.IsZero() {
			continue
		}

		position := c.current.orderPosition
		if c.change.From() == 0 {
			position = latest - int64(len(c.change.Revisions)) + 1
			rows.listings = append(rows.listings, listingRow(owner, position, latest, c.change.After))
		} else {
			changedListings = append(changedListings, listingRow(owner, position, latest, c.change.After))
		}
		if !slices.Equal(c.oldWords, c.newWords) {
			rows.words = append(rows.words, WordChange{owner, position, c.oldWords, c.newWords})
		}
		if c.change.Erases() {
			rows.erasures = append(rows.erasures, erasureRow(owner, c.orderID(), c.change.After.Revision, 0))
		}
	}
	if len(rows.revisions) > 0 {
		for owner, last := range lastPositions {
			owners = append(owners, Row{owner, last})
		}
	}
	tx.Upsert(keys, renewedKeys)
	tx.Upsert(listings, changedListings)
	tx.Upsert(Owners, owners)
	rows.insert(tx)
}

// newRows are gathered for one statement on each table.
type newRows struct {
	revisions, keys, listings, erasures []Row
	words                               []WordChange
}

func (r *newRows) insert(tx Tx) {
	tx.Insert(keys, r.keys)
	tx.Insert(listings, r.listings)
	tx.Insert(erasures, r.erasures)
	tx.IndexWords(r.words)
	// The documents go last, so that a driver's growing buffer does not copy them again.
	tx.Insert(revisions, r.revisions)
}
