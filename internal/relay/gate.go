package relay

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	maxSending = 32
	// longestGatePause keeps one event that the receiver chokes on from stopping all the others for long.
	longestGatePause = time.Minute
)

// A gate decides which events may be sent. It lets maxSending through at once. When
// the receiver asks for less, it lets none through for a while, and then one as a trial.
type gate struct {
	mu      sync.Mutex
	waiting []*waiter
	sending int

	slowed    bool
	until     time.Time     // While slowed, the end of the pause.
	lastPause time.Duration // Of those that grow, because the receiver named none.
	onTrial   *waiter
}

type waiter struct {
	lastRefused time.Time
	admitted    chan struct{}
}

// pass calls send when the event's turn has come.
func (g *gate) pass(ctx context.Context, e *event, send func() error) error {
	w := &waiter{e.lastRefused, make(chan struct{})}
	g.update(func() { g.waiting = append(g.waiting, w) })
	select {
	case <-w.admitted:
	case <-ctx.Done(): // The relay is stopping, so the gate's state no longer matters.
		return ctx.Err()
	}

	err := send()
	refused, ok := errors.AsType[*statusError](err)
	slowDown := ok && slices.Contains([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, refused.status)
	if slowDown {
		e.lastRefused = time.Now()
	}
	g.update(func() {
		g.sending--
		wasTrial := g.onTrial == w
		if wasTrial {
			g.onTrial = nil
		}
		if slowDown {
			g.pause(refused.retryAfter, wasTrial || !g.slowed)
		} else if wasTrial && !time.Now().Before(g.until) {
			g.slowed, g.lastPause = false, 0
		}
	})
	return err
}

// pause grows only once for all the attempts that were under way together.
func (g *gate) pause(asked time.Duration, grows bool) {
	if grows {
		g.lastPause = min(max(2*g.lastPause, firstPause), longestGatePause)
	}
	if asked <= 0 {
		asked = g.lastPause
	}
	if until := time.Now().Add(min(asked, longestGatePause)); until.After(g.until) {
		g.until = until
		time.AfterFunc(time.Until(until), func() { g.update(func() {}) })
	}
	g.slowed = true
}

// update makes a change, and then admits whoever may now go.
func (g *gate) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
	for len(g.waiting) > 0 && g.sending < maxSending {
		next := g.waiting[0]
		if g.slowed {
			if g.onTrial != nil || time.Now().Before(g.until) {
				return
			}
			// The refusal may have been about one order, so the trial is of another.
			next = slices.MinFunc(g.waiting, func(a, b *waiter) int { return a.lastRefused.Compare(b.lastRefused) })
			g.onTrial = next
		}
		g.waiting = slices.DeleteFunc(g.waiting, func(w *waiter) bool { return w == next })
		g.sending++
		close(next.admitted)
	}
}
