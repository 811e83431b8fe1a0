package sqlstore

import (
	"bytes"
	"context"

	"onceward/internal/store"
)

// One step of scrubbing holds the writer about as long as one batch of commits.
const (
	scrubErasures  = 64
	scrubRevisions = 256
	scrubBytes     = 2 << 20
)

// padding keeps a rewritten row at its length. SQLite then overwrites it where
// it is, and moves no rows between pages, which could leave copies behind.
const padding = " "

// An erasure is a row of the erasures table.
type erasure struct {
	owner, orderID     string
	revision, scrubbed int64
}

// Scrub implements [store.Store]. It rewrites the next few revisions that
// erasures have left. Every step can be repeated, so a kill loses nothing.
func (s *Store) Scrub(ctx context.Context) (more bool, err error) {
	unfinished, err := s.readErasures(ctx, "scrubbed < revision - 1", scrubErasures)
	if err == nil && len(unfinished) > 0 {
		err = s.rewriteRevisions(ctx, unfinished)
	}
	if err == nil && len(unfinished) < scrubErasures {
		more, err = s.finishErasures(ctx)
	}
	return err == nil && (more || len(unfinished) > 0), during("scrubbing erased orders", err)
}

func (s *Store) readErasures(ctx context.Context, condition string, limit int64) (found []erasure, err error) {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	var e erasure
	err = s.engine.Query(ctx, ListReads, Query{
		SQL: "SELECT " + erasures.ColumnNames() + " FROM onceward_erasures WHERE " + condition + " LIMIT $1", Args: Row{limit},
		Dest: []any{&e.owner, &e.orderID, &e.revision, &e.scrubbed},
		Each: func() error {
			found = append(found, e)
			return nil
		},
	})
	return found, err
}

// A rewrite is one revision without its personal data.
type rewrite struct {
	owner             string
	position          int64
	summary, document []byte
}

func (s *Store) rewriteRevisions(ctx context.Context, unfinished []erasure) error {
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	var rewrites []rewrite
	var progress []Row
	bytesLeft := scrubBytes
	for _, e := range unfinished {
		if bytesLeft <= 0 || len(rewrites) >= scrubRevisions {
			break
		}
		next, err := s.nextRewrites(ctx, e, bytesLeft)
		if err != nil {
			return err
		}
		for _, r := range next {
			bytesLeft -= len(r.document)
		}
		rewrites = append(rewrites, next...)
		progress = append(progress, erasureRow(e.owner, e.orderID, e.revision, e.scrubbed+int64(len(next))))
	}
	return s.write(ctx, func(tx Tx) error {
		for _, r := range rewrites {
			tx.Exec("UPDATE onceward_revisions SET summary = $3, document = $4 WHERE owner = $1 AND position = $2", r.owner, r.position, r.summary, r.document)
		}
		tx.Upsert(erasures, progress)
		return nil
	})
}

// nextRewrites redacts as many of an erasure's remaining revisions as fit in so many bytes.
func (s *Store) nextRewrites(ctx context.Context, e erasure, maxBytes int) ([]rewrite, error) {
	var positions []int64
	var summarySizes, sizes []int
	var position int64
	var summarySize, size int
	err := s.engine.Query(ctx, ListReads, Query{
		SQL: `SELECT position, coalesce(length(summary), 0), coalesce(length(document), 0) FROM onceward_revisions
			WHERE order_id = $1 AND owner = $2 AND revision > $3 AND revision < $4 ORDER BY revision LIMIT $5`,
		Args: Row{e.orderID, e.owner, e.scrubbed, e.revision, int64(scrubRevisions)}, Dest: []any{&position, &summarySize, &size},
		Each: func() error {
			positions, summarySizes, sizes = append(positions, position), append(summarySizes, summarySize), append(sizes, size)
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	documents, err := s.documentsAt(ctx, e.owner, positions[:store.Fitting(sizes, maxBytes)]) // They come redacted.
	if err != nil {
		return nil, err
	}
	rewrites := make([]rewrite, len(documents))
	for i, document := range documents {
		// Lists read only the latest revision's summary, so an earlier one can be blank.
		rewrites[i] = rewrite{e.owner, positions[i], padded(nil, summarySizes[i]), padded(document, sizes[i])}
	}
	return rewrites, nil
}

func padded(text []byte, size int) []byte {
	return append(text, bytes.Repeat([]byte(padding), max(0, size-len(text)))...)
}

// finishErasures deletes the erasures whose revisions are all rewritten, but
// only once the engine has forgotten what those held before.
func (s *Store) finishErasures(ctx context.Context) (more bool, err error) {
	const limit = 1024
	finished, err := s.readErasures(ctx, "scrubbed >= revision - 1", limit)
	if err != nil || len(finished) == 0 {
		return false, err
	}
	// This has no deadline. Its work grows with the store, and would start over after each timeout.
	if err := s.engine.ForgetOldRows(ctx); err != nil {
		return false, err
	}
	ctx, cancel := s.bounded(ctx)
	defer cancel()
	return len(finished) == limit, s.write(ctx, func(tx Tx) error {
		for _, e := range finished {
			tx.Exec("DELETE FROM onceward_erasures WHERE owner = $1 AND order_id = $2 AND revision = $3", e.owner, e.orderID, e.revision)
		}
		return nil
	})
}
