package api

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"onceward/internal/store"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

// maxWait is below the 30 seconds after which many proxies and clients give up.
const maxWait = 25

type eventPage struct {
	Events     []eventView `json:"events"`
	NextCursor string      `json:"nextCursor"`
}

type eventView struct {
	store.Event
	Order jsontext.Value `json:"order,omitzero"`
}

func (s *server) listEvents(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
	q := web.ReadQuery(r, append([]string{"orderId", "wait"}, pageParameters...)...)
	query := store.EventQuery{
		Owner: caller.Owner, OrderID: readOrderID(q),
		Limit: readLimit(q), DocumentBytes: readExpand(q),
	}
	wait := time.Duration(q.Int("wait", 0, maxWait, 0)) * time.Second
	last, err := s.readFeedCursor(r.Context(), q, caller.Owner)
	if err != nil {
		return err
	}
	events, err := s.awaitEvents(r.Context(), query, last, wait)
	if err != nil {
		return err
	}

	page := eventPage{Events: make([]eventView, len(events))}
	for i, event := range events {
		page.Events[i], last = eventView{event, event.Document}, cursorAt(event)
	}
	page.NextCursor = last.encode(feedList)
	body, err := json.Marshal(&page)
	if err == nil {
		web.Send(w, r, http.StatusOK, "application/json", body)
	}
	return err
}

func cursorAt(event store.Event) cursor { return cursor{event.Position, event.ID} }

// readFeedCursor also returns the faults that the query has so far.
func (s *server) readFeedCursor(ctx context.Context, q *web.Query, owner string) (cursor, error) {
	if q.Get("cursor") != "latest" {
		c := readCursor(q, feedList)
		return c, q.Faults.Err()
	}
	if err := q.Faults.Err(); err != nil {
		return cursor{}, err
	}
	ctx, cancel := web.WorkContext(ctx)
	defer cancel()
	newest, err := s.store.Events(ctx, store.EventQuery{Owner: owner, Newest: true})
	if err != nil || len(newest) == 0 {
		return cursor{}, err
	}
	return cursorAt(newest[0]), nil
}

// awaitEvents returns the events after a cursor as soon as there are any. It
// returns none when the time is up, the reader has hung up, or the server stops.
func (s *server) awaitEvents(ctx context.Context, query store.EventQuery, last cursor, wait time.Duration) ([]store.Event, error) {
	if wait == 0 {
		return s.readEvents(ctx, query, last)
	}
	nextChange, stop := s.store.watcher.Watch(query.Owner, last.position)
	defer stop()
	timeUp := time.After(wait)
	for {
		changed := nextChange() // The watch begins before the read, so that a commit just after the read is not missed.
		if events, err := s.readEvents(ctx, query, last); err != nil || len(events) > 0 {
			return events, err
		}
		select {
		case <-changed:
			web.RestartDeadline(ctx)
		case <-timeUp:
			return nil, nil
		case <-ctx.Done():
			return nil, nil
		case <-s.config.Stopping:
			return nil, nil
		}
	}
}

func (s *server) readEvents(ctx context.Context, query store.EventQuery, last cursor) ([]store.Event, error) {
	ctx, cancel := web.WorkContext(ctx)
	defer cancel()
	query.After = last.position
	events, err := s.store.Events(ctx, query)
	if err != nil || last == (cursor{}) {
		return events, err
	}
	// The store must hold the very event that the cursor names. This is checked
	// after the page is read, so that a restore between the two reads is noticed.
	held, err := s.cursorAtPosition(ctx, query.Owner, last.position)
	if err == nil && held != last {
		err = s.expired(ctx, query.Owner, last)
	}
	return events, err
}

// cursorAtPosition returns the zero cursor if the feed is shorter.
func (s *server) cursorAtPosition(ctx context.Context, owner string, position int64) (cursor, error) {
	defer web.MarkMemory(ctx)()
	held, err := s.store.Events(ctx, store.EventQuery{Owner: owner, After: position - 1, Limit: 1})
	if err != nil || len(held) == 0 {
		return cursor{}, err
	}
	return cursorAt(held[0]), nil
}

// An expiredError says where a reader can go on. resume is empty for the start of the feed.
type expiredError struct{ resume string }

func (*expiredError) Error() string { return errCursorExpired.Error() }
func (*expiredError) Unwrap() error { return errCursorExpired }

// expired finds the newest event that is older than the lost one. Events' IDs begin
// with their time, and all that were made after a restore are newer than any that
// it lost. So a binary search finds where the reader's history and the store's part.
func (s *server) expired(ctx context.Context, owner string, lost cursor) error {
	var resume string
	for low, high := int64(1), lost.position-1; low <= high; {
		middle := low + (high-low)/2
		held, err := s.cursorAtPosition(ctx, owner, middle)
		if err != nil {
			return err
		}
		if held != (cursor{}) && bytes.Compare(held.detail[:], lost.detail[:]) < 0 {
			resume, low = held.encode(feedList), middle+1
		} else {
			high = middle - 1
		}
	}
	return &expiredError{resume}
}
