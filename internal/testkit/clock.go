package testkit

import (
	"sync/atomic"
	"time"
)

// A Clock is the real one, but a test can put it forward.
type Clock struct{ ahead atomic.Int64 }

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

// Advance puts the clock forward.
func (c *Clock) Advance(by time.Duration) { c.ahead.Add(int64(by)) }
