package relay

import (
	"context"
	"slices"
	"sync"
)

// The relay reads ahead of an undelivered event only so far.
const (
	maxAheadEvents = 10_000
	maxHeldBytes   = 32 << 20
)

// bytesPerOrder is the stack of the goroutine that delivers an order's events.
const bytesPerOrder = 8 << 10

// A backlog is the events that have been read but not yet passed by the cursor.
type backlog struct {
	// Each of these holds a signal if its news has not been picked up yet.
	advanced, roomMade chan struct{}

	mu      sync.Mutex
	safe    string  // The cursor before which everything is delivered.
	pages   []*page // Oldest first. The first has an undelivered event.
	ahead   int     // The events in pages, delivered or not.
	bytes   int     // Of the undelivered events.
	byOrder map[string][]*event
}

// A page is one answer of the feed. The feed gives a cursor only for a page's end.
type page struct {
	next        string
	size        int
	undelivered []*event
}

func newBacklog(cursor string) *backlog {
	return &backlog{advanced: make(chan struct{}, 1), roomMade: make(chan struct{}, 1), safe: cursor, byOrder: map[string][]*event{}}
}

func signal(news chan struct{}) {
	select {
	case news <- struct{}{}:
	default:
	}
}

// awaitRoom returns how many more events may be read, once that is at least one.
func (b *backlog) awaitRoom(ctx context.Context) (int, error) {
	for {
		b.mu.Lock()
		room, bytes := maxAheadEvents-b.ahead, b.bytes+bytesPerOrder*len(b.byOrder)
		b.mu.Unlock()
		if room > 0 && bytes < maxHeldBytes {
			return room, nil
		}
		select {
		case <-b.roomMade:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// add takes the events of a page that are to be delivered. size also counts those that
// were left out. It returns the events whose orders have no earlier one waiting.
func (b *backlog) add(events []*event, size int, next string) (ready []*event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if size == 0 && len(b.pages) > 0 {
		return nil
	}
	p := &page{next, size, events}
	b.pages, b.ahead = append(b.pages, p), b.ahead+size
	for _, e := range events {
		if len(b.byOrder[e.OrderID]) == 0 {
			ready = append(ready, e)
		}
		e.page, b.byOrder[e.OrderID], b.bytes = p, append(b.byOrder[e.OrderID], e), b.bytes+len(e.body)
	}
	b.advance()
	return ready
}

// delivered returns the same order's next event, or nil.
func (b *backlog) delivered(e *event) (next *event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e.page.undelivered = slices.DeleteFunc(e.page.undelivered, func(other *event) bool { return other == e })
	b.bytes -= len(e.body)
	e.body = nil
	b.advance()
	signal(b.roomMade)

	waiting := b.byOrder[e.OrderID][1:]
	if len(waiting) == 0 {
		delete(b.byOrder, e.OrderID)
		return nil
	}
	b.byOrder[e.OrderID] = waiting
	return waiting[0]
}

// advance moves the cursor past the oldest pages whose events are all delivered.
func (b *backlog) advance() {
	for len(b.pages) > 0 && len(b.pages[0].undelivered) == 0 {
		b.safe, b.ahead, b.pages = b.pages[0].next, b.ahead-b.pages[0].size, b.pages[1:]
		signal(b.advanced)
	}
}

func (b *backlog) cursor() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.safe
}

func (b *backlog) isOldest(e *event) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pages[0].undelivered[0] == e
}

func (b *backlog) undelivered() (count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range b.pages {
		count += len(p.undelivered)
	}
	return count
}
