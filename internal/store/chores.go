package store

import (
	"cmp"
	"context"
	"time"
)

// sweepLimit keeps one sweep about as short as one batch of commits.
const sweepLimit = 256

// choreTimeout ends a step of work beside the requests that the store does not answer.
const choreTimeout = 10 * time.Second

// SweepEvery deletes expired records until ctx ends, and reports each sweep.
// It only frees space: an expired record is ignored whether or not it is swept.
func SweepEvery(ctx context.Context, s Store, interval time.Duration, report func(swept int, err error)) {
	repeat(ctx, interval, func(step context.Context) bool {
		swept, err := s.Sweep(step, sweepLimit)
		if ctx.Err() == nil {
			report(swept, err)
		}
		return swept == sweepLimit
	})
}

// ScrubEvery finishes erasures until ctx ends, and reports the result of each
// step, with the time of the oldest erasure that is still unfinished.
func ScrubEvery(ctx context.Context, s Store, interval time.Duration, report func(oldest time.Time, err error)) {
	repeat(ctx, interval, func(step context.Context) bool {
		more, err := s.Scrub(step)
		oldest, readErr := s.OldestErasure(step)
		if ctx.Err() == nil {
			report(oldest, cmp.Or(err, readErr))
		}
		return more
	})
}

// PingTimeout is short, so that whoever asks hears of a fault rather than nothing.
const PingTimeout = 2 * time.Second

// PingEvery checks the store until ctx ends, and reports each result.
func PingEvery(ctx context.Context, s Store, interval time.Duration, report func(error)) {
	repeat(ctx, interval, func(step context.Context) bool {
		bounded, cancel := context.WithTimeout(step, PingTimeout)
		defer cancel()
		err := s.Ping(bounded)
		if ctx.Err() == nil {
			report(err)
		}
		return false
	})
}

// repeat runs step at each interval. While step says that more is to do, it
// pauses only for as long as step took, which leaves half of the time to requests.
func repeat(ctx context.Context, interval time.Duration, step func(context.Context) (more bool)) {
	pause := interval
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		start := time.Now()
		bounded, cancel := context.WithTimeout(ctx, choreTimeout)
		more := step(bounded)
		cancel()
		if more {
			pause = time.Since(start)
		} else {
			pause = interval
		}
	}
}
