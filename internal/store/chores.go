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
	repeat(ctx, interval, func() bool {
		swept, err := s.Sweep(ctx, sweepLimit)
		if ctx.Err() == nil {
			report(swept, err)
		}
		return swept == sweepLimit
	})
}

// ScrubEvery finishes erasures until ctx ends, and reports the result of each step.
func ScrubEvery(ctx context.Context, s Store, interval time.Duration, report func(error)) {
	repeat(ctx, interval, func() bool {
		more, err := s.Scrub(ctx)
		if ctx.Err() == nil {
			report(err)
		}
		return more
	})
}

// PingTimeout is short, so that whoever asks hears of a fault rather than nothing.
const PingTimeout = 2 * time.Second

// PingEvery checks the store until ctx ends, and reports each result.
func PingEvery(ctx context.Context, s Store, interval time.Duration, report func(error)) {
	repeat(ctx, interval, func() bool {
		bounded, cancel := context.WithTimeout(ctx, PingTimeout)
		defer cancel()
		if err := s.Ping(bounded); ctx.Err() == nil {
			report(err)
		}
		return false
	})
}

// repeat runs step at each interval. While step says that more is to do, it
// pauses only for as long as step took, which leaves half of the time to requests.
func repeat(ctx context.Context, interval time.Duration, step func() (more bool)) {
	pause := interval
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		start := time.Now()
		if step() {
			pause = time.Since(start)
		} else {
			pause = interval
		}
	}
}
