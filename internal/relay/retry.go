package relay

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	firstPause           = time.Second
	longestDeliveryPause = 5 * time.Minute
	// longestFeedPause is short, because no event is delivered while the feed is not read.
	longestFeedPause = 10 * time.Second
	// longestRetryAfter keeps one mistaken header from stopping deliveries for good.
	longestRetryAfter = 24 * time.Hour
)

// retry runs attempt until it succeeds, its error is a [backoff.Permanent] one,
// or ctx ends. It reports each failure, with the pause that follows.
func retry(ctx context.Context, longestPause time.Duration, attempt func() error, report func(cause error, pause time.Duration)) error {
	pauses := &backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, RandomizationFactor: 0.2, MaxInterval: longestPause}
	for {
		err := attempt()
		if permanent, ok := errors.AsType[*backoff.PermanentError](err); ok {
			return permanent.Err
		}
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}

		pause := min(max(pauses.NextBackOff(), firstPause), longestPause)
		if refused, ok := errors.AsType[*statusError](err); ok {
			pause = max(pause, refused.retryAfter)
		}
		report(err, pause)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A statusError is an answer that is not a 2xx.
type statusError struct {
	status     int
	retryAfter time.Duration
}

func newStatusError(response *http.Response) *statusError {
	header := response.Header.Get("Retry-After")
	var wait time.Duration
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		wait = time.Until(date)
	}
	return &statusError{response.StatusCode, min(wait, longestRetryAfter)}
}

func (e *statusError) Error() string {
	text := "the answer was " + strconv.Itoa(e.status) + " " + http.StatusText(e.status)
	if e.status/100 == 3 {
		text += ", and redirects are not followed"
	}
	return text
}
