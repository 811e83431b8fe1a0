// Package relay follows a server's feed, and posts each event to a receiver as a
// signed webhook. It is a client of the public API, and knows no store.
//
// No event is dropped, and an order's event is sent only after its earlier ones
// were delivered. After a kill some events are sent again, with the same key.
package relay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Config is a relay's settings.
type Config struct {
	From, To   string // The server's URL, and the receiver's.
	Token      string // For the server. It may be empty.
	Secrets    []string
	CursorFile string
	// StartAtLatest applies only if the cursor file is absent.
	StartAtLatest bool
	// Resume goes on from where the server says, if it has lost the file's cursor. It applies only at the start.
	Resume    bool
	Types     []string // The types of event to send, besides erasures. Empty means all.
	Skip      []string // The IDs of events to leave out.
	Logger    *slog.Logger
	Transport http.RoundTripper // Nil for the usual one.
}

// saveInterval bounds how much is sent again after a kill.
const saveInterval = 200 * time.Millisecond

type relay struct {
	Config
	feed    *feed
	sender  *sender
	backlog *backlog
}

// Run relays events until ctx ends, or until the feed refuses it for good.
func Run(ctx context.Context, config Config) error {
	r, err := newRelay(config)
	if err != nil {
		return err
	}
	cursor, err := r.startingCursor(ctx)
	if err != nil {
		return ignoreStop(ctx, err)
	}
	r.backlog = newBacklog(cursor)
	r.Logger.Info("relaying", "from", r.feed.shown, "to", r.sender.shown)

	tasks, running := errgroup.WithContext(ctx)
	tasks.Go(func() error { return r.follow(running, cursor, tasks) })
	tasks.Go(func() error { return r.keepCursor(running, cursor) })
	err = ignoreStop(ctx, tasks.Wait())
	r.Logger.Info("stopped", "undelivered", r.backlog.undelivered())
	return errors.Join(err, saveCursor(r.CursorFile, r.backlog.cursor()))
}

func ignoreStop(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func newRelay(config Config) (r *relay, err error) {
	if config.Transport == nil {
		transport := http.DefaultTransport.(*http.Transport).Clone()
		transport.MaxIdleConnsPerHost = maxSending
		config.Transport = transport
	}
	client := &http.Client{
		Transport:     config.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	r = &relay{Config: config}
	if r.feed, err = newFeed(client, config); err != nil {
		return nil, err
	}
	r.sender, err = newSender(client, config)
	return r, err
}

// startingCursor returns "" for the start of the feed.
func (r *relay) startingCursor(ctx context.Context) (string, error) {
	cursor, found, err := loadCursor(r.CursorFile)
	if err != nil {
		return "", err
	}
	if err := checkWritable(r.CursorFile); err != nil {
		return "", err
	}
	switch {
	case found && r.Resume:
		cursor, err = r.feed.resume(ctx, cursor)
	case !found && r.StartAtLatest:
		cursor, err = r.feed.latest(ctx)
	default:
		return cursor, nil
	}
	if err != nil {
		return "", err
	}
	return cursor, saveCursor(r.CursorFile, cursor)
}

// follow reads the feed into the backlog, and starts a delivery for each order that has none running.
func (r *relay) follow(ctx context.Context, cursor string, tasks *errgroup.Group) error {
	for {
		room, err := r.backlog.awaitRoom(ctx)
		if err != nil {
			return err
		}
		events, next, err := r.feed.read(ctx, cursor, room)
		if err != nil {
			return err
		}
		read := len(events)
		for _, first := range r.backlog.add(slices.DeleteFunc(events, r.leavesOut), read, next) {
			tasks.Go(func() error { return r.deliverOrder(ctx, first) })
		}
		cursor = next
	}
}

func (r *relay) leavesOut(e *event) bool {
	if slices.Contains(r.Skip, e.ID) {
		r.Logger.Warn("skipping an event, as -skip says", "event", e.ID, "type", e.Type, "order", e.OrderID)
		return true
	}
	// A receiver that was given personal data must hear that it is to be erased.
	return len(r.Types) > 0 && e.Type != "order.erased" && !slices.Contains(r.Types, e.Type)
}

// deliverOrder delivers one order's events in turn, until it has none waiting.
func (r *relay) deliverOrder(ctx context.Context, first *event) error {
	for e := first; e != nil; e = r.backlog.delivered(e) {
		if err := r.deliver(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

func (r *relay) deliver(ctx context.Context, e *event) error {
	attempts := 0
	err := retry(ctx, longestDeliveryPause, func() error {
		attempts++
		return r.sender.send(ctx, e)
	}, func(cause error, pause time.Duration) {
		// When the receiver is down every event fails, so only those that hold the cursor back are logged.
		if r.backlog.isOldest(e) || attempts == 1 && r.sender.mayLog() {
			r.Logger.Warn("an event is stuck", "event", e.ID, "type", e.Type, "order", e.OrderID, "cause", cause.Error(), "attempts", attempts,
				"behind", time.Since(e.At).Round(time.Second), "undelivered", r.backlog.undelivered(), "nextAttemptIn", pause.Round(time.Millisecond))
		}
	})
	if err == nil && attempts > 1 && r.backlog.isOldest(e) {
		r.Logger.Info("a stuck event was delivered", "event", e.ID, "attempts", attempts)
	}
	return err
}

func (r *relay) keepCursor(ctx context.Context, saved string) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-r.backlog.advanced:
		}
		if cursor := r.backlog.cursor(); cursor != saved {
			if err := saveCursor(r.CursorFile, cursor); err != nil {
				return fmt.Errorf("stopping, because progress cannot be saved: %w", err)
			}
			saved = cursor
			time.Sleep(saveInterval)
		}
	}
}
