package onceward

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// This is the part that retries. It sends the same request until an answer is final.

const (
	attemptTime  = 30 * time.Second
	firstPause   = 100 * time.Millisecond
	longestPause = 5 * time.Second
)

type request struct {
	method, path, key, body, correlationID string
	// decode reads a success, and reports whether it is Onceward's.
	decode   func(body []byte) bool
	waits    time.Duration // How long the server may hold it on purpose.
	patience time.Duration
	inDoubt  bool // An earlier attempt's outcome is unknown.
}

type verdict int

const (
	unknown verdict = iota
	success
	refusal
	misdirected // It reached neither the key nor the order, as with a wrong token or URL.
)

type answer struct {
	verdict    verdict
	refused    *Refused // Unless it is a success. It describes an unknown outcome too.
	replayed   bool
	retryAfter time.Duration
}

// send returns a success, a *Refused, or an error that is [ErrUnavailable] or the context's.
func (c *Client) send(ctx context.Context, r request) (replayed bool, err error) {
	start := time.Now()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		timeLeft := r.patience - time.Since(start)
		a := c.attempt(ctx, r, min(attemptTime, max(time.Second, timeLeft))+r.waits)
		if a.verdict == success {
			return a.replayed, nil
		}
		// A 401, or a 404 for the route, says nothing of an earlier write. So it is final only if there was none.
		badToken := a.refused.Status == http.StatusUnauthorized || a.refused.Status == http.StatusForbidden
		if a.verdict == refusal || a.verdict == misdirected && !r.inDoubt || badToken && r.method == http.MethodGet {
			return false, a.refused
		}

		// The jitter keeps callers from all coming back at once.
		wait := a.retryAfter + pause/2 + rand.N(pause/2)
		if ctx.Err() == nil && (badToken || wait > r.patience-time.Since(start)) {
			return false, fmt.Errorf("%w: %s", ErrUnavailable, a.refused.Detail)
		}
		select {
		case <-time.After(wait):
			r.inDoubt = true
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// attempt sends a request once.
func (c *Client) attempt(ctx context.Context, r request, timeout time.Duration) answer {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	sent, err := http.NewRequestWithContext(ctx, r.method, c.url+r.path, strings.NewReader(r.body))
	if err != nil {
		return answer{verdict: misdirected, refused: &Refused{Code: "bad_request", Detail: err.Error()}}
	}
	c.authorize(sent.Header)
	if r.body != "" {
		sent.Header.Set("Content-Type", "application/json")
		sent.GetBody = nil // net/http would resend a keyed request by itself, and hide an attempt of unknown outcome.
	}
	if r.key != "" {
		sent.Header.Set("Idempotency-Key", r.key)
	}
	if r.correlationID != "" {
		sent.Header.Set("X-Correlation-ID", r.correlationID)
	}

	response, err := c.http.Do(sent)
	var body []byte
	if err == nil {
		body, err = io.ReadAll(response.Body)
		_ = response.Body.Close()
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // The URL's query may hold a customer's name.
	}
	if err != nil {
		return answer{refused: &Refused{Detail: err.Error()}}
	}
	return judge(response, body, r.decode)
}

const (
	moved   = "The server has moved: use its new URL."
	tooLong = "A proxy finds the URL or the headers too long: shorten them, or raise its limit."
)

// turnedAway has what a proxy means by the answers that it gives without passing a request on.
var turnedAway = map[int]string{
	http.StatusMovedPermanently: moved, http.StatusTemporaryRedirect: moved, http.StatusPermanentRedirect: moved,
	http.StatusRequestEntityTooLarge: "A proxy finds the body too large: raise its limit to 2 MiB.",
	http.StatusRequestURITooLong:     tooLong, http.StatusRequestHeaderFieldsTooLarge: tooLong,
}

func judge(response *http.Response, body []byte, decode func([]byte) bool) answer {
	status := response.StatusCode
	if status/100 == 2 && decode(body) {
		return answer{verdict: success, replayed: response.Header.Get("Idempotent-Replayed") != ""}
	}
	var p Problem
	isOnceward := json.Unmarshal(body, &p) == nil && p.Error != "" && p.Status == status && p.CorrelationID != ""
	if !isOnceward {
		p = Problem{Error: "foreign_answer", Detail: fmt.Sprintf("The answer was %d, and was not Onceward's. %s", status, cmp.Or(turnedAway[status], "Check the URL, and any proxy."))}
	}
	a := answer{retryAfter: retryAfter(response.Header.Get("Retry-After")), refused: &Refused{
		Code: p.Error, Status: status, Detail: p.Detail, Order: p.Order, Step: p.Step, Problem: p,
		Errors: *cmp.Or(p.Errors, new([]Fault)), ResumeCursor: *cmp.Or(p.ResumeCursor, new("")),
	}}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusMethodNotAllowed,
		status == http.StatusNotFound && (!isOnceward || p.Error == "not_found"), !isOnceward && turnedAway[status] != "":
		a.verdict = misdirected
	case isOnceward && !p.Retryable && status < http.StatusInternalServerError:
		a.verdict = refusal
	}
	return a
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
