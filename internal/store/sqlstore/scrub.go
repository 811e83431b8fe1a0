package sqlstore

import (
	"bytes"
	"context"
	"time"

	"onceward/internal/orders"
	"onceward/internal/store"
)

// One step of scrubbing holds the writer about as long as one batch of commits.
const (
	scrubOrders    = 64
	scrubRevisions = 256
	scrubBytes     = 2 << 20
)

// padding keeps a rewritten row at its length. SQLite then overwrites it where
// it is, and moves no rows between pages, which could leave copies behind.
const padding = " "

// An erasure is an order's event of that type, as it is committed.
type erasure struct {
	owner, orderID string
	revision       int64
	orderPosition  int64
	at             orders.Time
}

// begin runs before the erasure's revision is inserted. If the order has no scrub, every earlier erasure is
// finished. The work then starts at the last, which may have kept something. One from before format 4 removed less, and does not count.
func (e erasure) begin(tx Tx) {
	tx.Exec(`INSERT INTO onceward_pending_scrubs (`+scrubs.ColumnNames()+`) VALUES ($1, $2, $3, coalesce((SELECT revision - 1 FROM onceward_revisions
			WHERE order_id = $2 AND owner = $1 AND type = 'order.erased'
			AND position + 0 > (SELECT last_format_3_position FROM onceward_feeds WHERE owner = $1) ORDER BY revision DESC LIMIT 1), 0), $4, $4)
		ON CONFLICT (owner, order_id) DO UPDATE SET revision = excluded.revision`, e.owner, e.orderID, e.revision, int64(e.at))
	tx.Exec("DELETE FROM onceward_former_customers WHERE owner = $1 AND position = $2", e.owner, e.orderPosition)
}

// A scrub is a row of that table.
type scrub struct {
	owner, orderID     string
	revision, scrubbed int64
}

// Scrub implements [store.Store]. It rewrites the next few revisions that
// erasures have left. Every step can be repeated, so a kill loses nothing.
func (s *Store) Scrub(ctx context.Context) (more bool, err error) {
	// The longest waiting go first, so one large order cannot hold back the others.
	unfinished, err := s.readScrubs(ctx, "scrubbed < revision - 1 ORDER BY served_at", scrubOrders)
	if err == nil && len(unfinished) > 0 {
		err = s.rewriteRevisions(ctx, unfinished)
	}
	if err != nil {
		return false, during("scrubbing erased orders", err)
	}
	// Finishing can pause the writer, so it waits its turn while there is rewriting to do.
	if last := s.lastFinish.Load(); len(unfinished) == 0 || last == nil || time.Since(*last) > time.Second {
		more, err = s.finishScrubs(ctx)
		s.lastFinish.Store(new(time.Now()))
	}
	return more || len(unfinished) > 0, during("finishing erasures", err)
}

// OldestErasure implements [store.Store].
func (s *Store) OldestErasure(ctx context.Context) (time.Time, error) {
	var at int64
	err := s.engine.Query(ctx, choreReads, Query{SQL: "SELECT coalesce(min(erased_at), 0) FROM onceward_pending_scrubs", Dest: []any{&at}})
	if err != nil || at == 0 {
		return time.Time{}, during("looking for unfinished erasures", err)
	}
	return time.UnixMicro(at), nil
}

func (s *Store) readScrubs(ctx context.Context, condition string, limit int64) ([]scrub, error) {
	var read scrub
	return scanAll(readerOn(ctx, s.engine, choreReads), &read, Query{
		SQL: "SELECT owner, order_id, revision, scrubbed FROM onceward_pending_scrubs WHERE " + condition + " LIMIT $1", Args: Row{limit},
		Dest: []any{&read.owner, &read.orderID, &read.revision, &read.scrubbed},
	})
}

// A rewrite is one revision without its personal data.
type rewrite struct {
	owner             string
	position          int64
	summary, document []byte
}

func (s *Store) rewriteRevisions(ctx context.Context, unfinished []scrub) error {
	var rewrites []rewrite
	served, bytesLeft := 0, scrubBytes
	for ; served < len(unfinished) && bytesLeft > 0 && len(rewrites) < scrubRevisions; served++ {
		next, err := s.advanceScrub(ctx, &unfinished[served], bytesLeft)
		if err != nil {
			return err
		}
		for _, r := range next {
			bytesLeft -= len(r.document)
		}
		rewrites = append(rewrites, next...)
	}
	return s.write(ctx, func(tx Tx) error {
		for _, r := range rewrites {
			tx.Exec("UPDATE onceward_revisions SET summary = $3, document = $4 WHERE owner = $1 AND position = $2", r.owner, r.position, r.summary, r.document)
		}
		for _, done := range unfinished[:served] {
			tx.Exec("UPDATE onceward_pending_scrubs SET scrubbed = $3, served_at = $4 WHERE owner = $1 AND order_id = $2 AND scrubbed < $3",
				done.owner, done.orderID, done.scrubbed, s.options.Now().UnixMicro())
		}
		return nil
	})
}

// advanceScrub redacts as many of an order's remaining revisions as fit in so
// many bytes, and moves the scrub past them.
func (s *Store) advanceScrub(ctx context.Context, job *scrub, maxBytes int) ([]rewrite, error) {
	var positions, numbers []int64
	var summarySizes, sizes []int
	var read struct {
		position, number  int64
		summarySize, size int
	}
	revisions := scan(readerOn(ctx, s.engine, choreReads), &read, Query{
		SQL: `SELECT position, revision, coalesce(length(summary), 0), length(document) FROM onceward_revisions
			WHERE order_id = $1 AND owner = $2 AND revision > $3 AND revision < $4 AND length(document) > 0
			ORDER BY revision LIMIT $5`,
		Args: Row{job.orderID, job.owner, job.scrubbed, job.revision, int64(scrubRevisions)},
		Dest: []any{&read.position, &read.number, &read.summarySize, &read.size},
	})
	for revision, err := range revisions {
		if err != nil {
			return nil, err
		}
		positions, numbers = append(positions, revision.position), append(numbers, revision.number)
		summarySizes, sizes = append(summarySizes, revision.summarySize), append(sizes, revision.size)
	}
	count := store.Fitting(sizes, maxBytes)
	documents, err := s.documentsAt(ctx, choreReads, job.owner, positions[:count]) // They come redacted.
	if err != nil {
		return nil, err
	}

	job.scrubbed = job.revision - 1
	if count < len(sizes) || count == scrubRevisions {
		job.scrubbed = numbers[count-1]
	}
	rewrites := make([]rewrite, count)
	for i, document := range documents {
		// Lists read only the latest revision's summary, so an earlier one can be blank.
		rewrites[i] = rewrite{job.owner, positions[i], padded(nil, summarySizes[i]), padded(document, sizes[i])}
	}
	return rewrites, nil
}

func padded(text []byte, size int) []byte {
	return append(text, bytes.Repeat([]byte(padding), max(0, size-len(text)))...)
}

// finishScrubs deletes those whose revisions are all rewritten, but only once
// the engine has forgotten what the revisions held before.
func (s *Store) finishScrubs(ctx context.Context) (more bool, err error) {
	const limit = 1024
	finished, err := s.readScrubs(ctx, "scrubbed >= revision - 1", limit)
	if err != nil || len(finished) == 0 {
		return false, err
	}
	if err := s.engine.ForgetOldRows(ctx); err != nil {
		return false, err
	}
	err = s.write(ctx, func(tx Tx) error {
		for _, done := range finished {
			tx.Exec("DELETE FROM onceward_pending_scrubs WHERE owner = $1 AND order_id = $2 AND revision = $3", done.owner, done.orderID, done.revision)
		}
		return nil
	})
	return err == nil && len(finished) == limit, err
}
