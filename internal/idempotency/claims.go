package idempotency

import "sync"

// A claim says that this process is working on a key. It lives only in memory,
// so a crash leaves no key stuck.
type claim struct {
	operation Operation
	released  chan struct{}
	record    *Record // The record that the holder stored or found, if any. Read it only once released is closed.
}

// claims is the mutex-guarded map in which a key is claimed before its handler runs.
type claims struct {
	mu   sync.Mutex
	held map[Key]*claim
}

// take claims the key, or returns the claim that stands in the way.
func (c *claims) take(key Key, operation Operation) (holder *claim, taken bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if holder, ok := c.held[key]; ok {
		return holder, false
	}
	holder = &claim{operation: operation, released: make(chan struct{})}
	c.held[key] = holder
	return holder, true
}

func (c *claims) release(key Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.held[key].released)
	delete(c.held, key)
}

func (c *claims) has(key Key) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.held[key] != nil
}

func (c *claims) count() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.held)
}

func (c *claim) isReleased() bool {
	select {
	case <-c.released:
		return true
	default:
		return false
	}
}
