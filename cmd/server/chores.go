package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"onceward/internal/api"
	"onceward/internal/store"
	"onceward/internal/tokens"
)

// The server does these beside its requests. Each runs until its context ends.

const (
	sweepInterval   = 10 * time.Second
	scrubInterval   = 2 * time.Second
	monitorInterval = 2 * time.Second
)

// warner logs a failure once a minute, however often it happens.
func warner(logger *slog.Logger, message string) func(error) {
	sometimes := &rate.Sometimes{Interval: time.Minute}
	return func(err error) {
		if err != nil {
			sometimes.Do(func() { logger.Warn(message, "error", err) })
		}
	}
}

func sweep(ctx context.Context, config api.Config) {
	warn := warner(config.Logger, "could not sweep expired keys")
	store.SweepEvery(ctx, config.Store, min(sweepInterval, cmp.Or(config.KeyRetention, sweepInterval)), func(swept int, err error) {
		config.Metrics.Swept(swept)
		warn(err)
	})
}

func scrub(ctx context.Context, config api.Config) {
	warn := warner(config.Logger, "could not check for unfinished erasures, or finish one; it is tried again")
	toldOfWAL := false
	store.ScrubEvery(ctx, config.Store, scrubInterval, func(oldest time.Time, err error) {
		if err == nil || !oldest.IsZero() {
			config.Metrics.ErasuresChecked(oldest)
		}
		if !errors.Is(err, store.ErrWALHeld) {
			toldOfWAL = toldOfWAL && !oldest.IsZero()
			warn(err)
		} else if !toldOfWAL { // The reader may stay for good.
			toldOfWAL = true
			config.Logger.Warn("erased orders are rewritten, but the erasures cannot be finished yet", "error", store.ErrWALHeld)
		}
	})
}

// newMonitor returns what takes the result of each ping. It keeps the metrics current
// even if nobody asks /readyz, and logs when the store fails and recovers.
func newMonitor(config api.Config, notices *slog.Logger) func(error) {
	wasReady := true
	return func(err error) {
		config.Metrics.StoreChecked(err)
		if err != nil && wasReady {
			notices.Error("the store cannot commit", "error", err)
		} else if err == nil && !wasReady {
			notices.Info("the store can commit again")
		}
		wasReady = err == nil
	}
}

// checkStore tells at the start of what would otherwise look like a healthy, empty shop.
func checkStore(ctx context.Context, config api.Config, monitor func(error), notices *slog.Logger) {
	ctx, cancel := context.WithTimeout(ctx, store.PingTimeout)
	defer cancel()
	owners, _ := config.Store.Owners(ctx) // The ping reports a store that cannot be read.
	unreached := slices.DeleteFunc(owners, func(owner string) bool {
		return config.Tokens == nil && owner == api.DefaultOwner || config.Tokens != nil && config.Tokens.Reaches(owner)
	})
	if len(unreached) > 0 {
		notices.Warn("no token reaches the orders of some stored owners; the token subcommand makes one with -owner",
			"count", len(unreached), "owners", strings.Join(unreached[:min(len(unreached), 20)], ","))
	}
	monitor(config.Store.Ping(ctx))
}

// reportLocked names each locked owner in the log, at most once a minute.
func reportLocked(config api.Config) func(owner string) {
	var logs sync.Map // From an owner to its *rate.Sometimes.
	return func(owner string) {
		config.Metrics.OwnerLocked()
		sometimes, _ := logs.LoadOrStore(owner, &rate.Sometimes{Interval: time.Minute})
		sometimes.(*rate.Sometimes).Do(func() { config.Logger.Warn("an owner's lock is held elsewhere, so its writes wait", "owner", owner) })
	}
}

// reloadTokens reloads the file when it changes, and on SIGHUP.
func reloadTokens(ctx context.Context, hangUps <-chan os.Signal, file *tokens.File, notices *slog.Logger) {
	report := func(err error) {
		if err != nil {
			notices.Error("kept the old tokens", "error", err)
		} else {
			notices.Info("reloaded the tokens", "count", file.Len())
		}
	}
	if file != nil {
		go file.Watch(ctx, report)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangUps:
		}
		if file == nil {
			notices.Info("there is no token file to reload")
		} else {
			report(file.Reload())
		}
	}
}
