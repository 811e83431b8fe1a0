package store

import (
	"context"
	"time"
)

// sweepLimit keeps one sweep about as short as one batch of commits.
const sweepLimit = 256

// SweepEvery deletes expired records until ctx ends, and reports each sweep.
// It only frees space: an expired record is ignored whether or not it is swept.
func SweepEvery(ctx context.Context, s Store, interval time.Duration, report func(swept int, err error)) {
	for pause := interval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		start := time.Now()
		swept, err := s.Sweep(ctx, sweepLimit)
		if ctx.Err() != nil {
			return
		}
		report(swept, err)
		pause = interval
		if swept == sweepLimit {
			pause = time.Since(start) // A backlog takes at most half of the writer's time.
		}
	}
}
