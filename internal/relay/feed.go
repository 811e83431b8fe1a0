package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	feedWait    = 25 * time.Second
	feedTimeout = feedWait + 15*time.Second
	// pageSize is small, because after a kill a page is sent again from its start.
	pageSize     = 100
	maxPageBytes = 32 << 20
)

// An event is one of the feed's, with the body that is delivered for it.
type event struct {
	ID            string    `json:"id"`
	Type          string    `json:"type"`
	OrderID       string    `json:"orderId"`
	At            time.Time `json:"at"`
	CorrelationID string    `json:"correlationId"`

	body        []byte
	page        *page
	lastRefused time.Time // When the receiver last answered it by asking the relay to slow down.
}

type feed struct {
	client     *http.Client
	url        *url.URL
	shown      string
	token      string
	cursorFile string
	logger     *slog.Logger
}

func newFeed(client *http.Client, config Config) (*feed, error) {
	server, shown, err := parseURL(config.From)
	if err != nil {
		return nil, fmt.Errorf("-from: %w", err)
	}
	return &feed{client, server.JoinPath("api/events"), shown, config.Token, config.CursorFile, config.Logger}, nil
}

type feedPage struct {
	Events     []jsontext.Value `json:"events"`
	NextCursor string           `json:"nextCursor"`
}

// latest returns the cursor after the newest event.
func (f *feed) latest(ctx context.Context) (string, error) {
	page, err := f.get(ctx, url.Values{"cursor": {"latest"}})
	return page.NextCursor, err
}

// A lostCursorError holds the cursor to go on from, or "" for the start of the feed.
type lostCursorError struct{ resume string }

func (*lostCursorError) Error() string {
	return "the server no longer holds the event at the cursor, as after a restore or with another owner's token: " +
		"after a restore, make sure that the receiver knows a step that comes again, and run the relay once with -resume"
}

// resume returns the cursor if it is still good, and otherwise the one that the server says to go on from.
func (f *feed) resume(ctx context.Context, cursor string) (string, error) {
	_, err := f.get(ctx, url.Values{"cursor": {cursor}, "limit": {"1"}})
	if lost, ok := errors.AsType[*lostCursorError](err); ok {
		f.logger.Warn("the cursor's event is gone, so the relay goes back to where the feed is unchanged, as -resume says")
		return lost.resume, nil
	}
	return cursor, err
}

// read waits a while for the events after a cursor, and returns at most limit of them.
func (f *feed) read(ctx context.Context, cursor string, limit int) (events []*event, next string, err error) {
	page, err := f.get(ctx, url.Values{
		"cursor": {cursor}, "limit": {strconv.Itoa(min(limit, pageSize))}, "expand": {"order"}, "wait": {fmt.Sprint(feedWait.Seconds())},
	})
	if err != nil {
		return nil, "", err
	}
	for _, data := range page.Events {
		e, err := newEvent(data)
		if err != nil {
			return nil, "", fmt.Errorf("the feed holds an event that cannot be read: %w", err)
		}
		events = append(events, e)
	}
	return events, page.NextCursor, nil
}

// newEvent passes the event on as the feed gave it, with any members that are new.
func newEvent(data jsontext.Value) (*event, error) {
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return nil, err
	}
	var err error
	e.body, err = json.Marshal(struct {
		Type      string         `json:"type"`
		Timestamp string         `json:"timestamp"`
		Data      jsontext.Value `json:"data"`
	}{e.Type, e.At.UTC().Format("2006-01-02T15:04:05.000000Z"), data})
	return &e, err
}

// get waits out a server that is down.
func (f *feed) get(ctx context.Context, query url.Values) (page feedPage, err error) {
	err = retry(ctx, longestFeedPause, func() (err error) {
		page, err = f.getOnce(ctx, query)
		return err
	}, func(cause error, pause time.Duration) {
		f.logger.Warn("the feed cannot be read", "from", f.shown, "cause", cause.Error(), "nextAttemptIn", pause.Round(time.Millisecond))
	})
	return page, err
}

func (f *feed) getOnce(ctx context.Context, query url.Values) (page feedPage, err error) {
	ctx, cancel := context.WithTimeout(ctx, feedTimeout)
	defer cancel()
	address := *f.url
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return page, withoutURL(err)
	}
	if f.token != "" {
		request.Header.Set("Authorization", "Bearer "+f.token)
	}
	response, err := f.client.Do(request)
	if err != nil {
		return page, withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return page, f.explain(response)
	}
	if err := json.UnmarshalRead(io.LimitReader(response.Body, maxPageBytes), &page); err != nil || !cursorPattern.MatchString(page.NextCursor) {
		return page, errors.New("the answer was cut short, or is not a page of the feed")
	}
	return page, nil
}

// explain marks the answers that trying again cannot change.
func (f *feed) explain(response *http.Response) error {
	var advice error
	switch response.StatusCode {
	case http.StatusUnauthorized:
		advice = errors.New("the server wants a valid token: put one in ONCEWARD_TOKEN")
	case http.StatusForbidden:
		advice = errors.New("the server forbids this request: put a token in ONCEWARD_TOKEN or, if the server has no tokens, give -from a loopback address")
	case http.StatusGone:
		var problem struct {
			ResumeCursor string `json:"resumeCursor"`
		}
		if json.UnmarshalRead(io.LimitReader(response.Body, maxPageBytes), &problem) != nil {
			return newStatusError(response) // It was cut short, and starting over could repeat the whole feed.
		}
		advice = &lostCursorError{problem.ResumeCursor}
	case http.StatusUnprocessableEntity:
		advice = damagedError(f.cursorFile)
	default:
		return newStatusError(response)
	}
	return backoff.Permanent(fmt.Errorf("the feed answered %d; %w", response.StatusCode, advice))
}
