package main

import (
	"context"
	"log/slog"
	"os"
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
	store.SweepEvery(ctx, config.Store, min(sweepInterval, config.KeyRetention), func(swept int, err error) {
		config.Metrics.Swept(swept)
		warn(err)
	})
}

func scrub(ctx context.Context, config api.Config) {
	store.ScrubEvery(ctx, config.Store, scrubInterval, warner(config.Logger, "could not check for unfinished erasures, or finish one; it is tried again"))
}

// monitor keeps the metrics current even if nobody asks /readyz, and logs when the store fails and recovers.
func monitor(ctx context.Context, config api.Config, notices *slog.Logger) {
	wasReady := true
	store.PingEvery(ctx, config.Store, monitorInterval, func(err error) {
		config.Metrics.StoreChecked(err)
		if err != nil && wasReady {
			notices.Error("the store cannot commit", "error", err)
		} else if err == nil && !wasReady {
			notices.Info("the store can commit again")
		}
		wasReady = err == nil
	})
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
