package api

import (
	"sync"
	"time"
)

const (
	// refusalSpacing allows 2,000 refusals a second. Each costs about as much as
	// a quarter of a write, so unpaced they would crowd out the work that was admitted.
	refusalSpacing = 500 * time.Microsecond
	longestRetry   = 5 * time.Second
	// longestRest is short, since a proxy may use the connection for another caller.
	longestRest = time.Second
)

// A pacer gives each caller that is shed its turn to come back. While few are
// shed, that is at once.
type pacer struct {
	mu   sync.Mutex
	next time.Time
}

// turn returns how long from now the next caller should stay away.
func (p *pacer) turn(now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := min(max(p.next.Sub(now), 0), longestRetry)
	p.next = now.Add(wait + refusalSpacing)
	return wait
}
