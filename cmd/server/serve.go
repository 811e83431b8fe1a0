package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"onceward/internal/api"
	"onceward/internal/console"
	"onceward/internal/metrics"
	"onceward/internal/store"
	"onceward/internal/tokens"
)

const (
	headerTimeout = 10 * time.Second
	shutdownGrace = 8 * time.Second
	sweepInterval = 10 * time.Second
)

func serve(ctx context.Context, args []string, p process) (err error) {
	s, err := readSettings(args, p)
	if err != nil {
		return err
	}
	// Starts, reloads and stops are told at every level.
	logger, notices := s.logger(p.stderr, s.logLevel), s.logger(p.stderr, slog.LevelInfo)
	config := api.Config{
		KeyRetention:  s.keyRetention,
		DuplicateWait: s.duplicateWait,
		MaxInFlight:   s.maxInFlight,
		LoopbackOnly:  s.loopbackOnly(),
		Pages:         console.Pages(s.demo),
		Logger:        logger,
		Metrics:       metrics.New(),
	}
	if s.tokens != "" {
		if config.Tokens, err = tokens.Load(s.tokens); err != nil {
			return badSetting("tokens", err)
		}
		if config.Tokens.Len() == 0 {
			notices.Warn("the token file has no token, so every API request is refused; add one, and send SIGHUP")
		}
	}
	// The port comes before the store, so that a second start creates no file.
	listener, err := net.ListenTCP("tcp", s.addr)
	if err != nil {
		return badSetting("addr", err)
	}
	defer func() { _ = listener.Close() }()

	var where string
	if config.Store, where, err = openStore(ctx, s.store, config.Metrics.Commit); err != nil {
		if ctx.Err() != nil {
			return nil // Told to stop while it waited for the database.
		}
		return badSetting("store", err)
	}
	defer func() { err = errors.Join(err, config.Store.Close()) }()
	if s.demo {
		if err := createDemoOrder(context.WithoutCancel(ctx), config.Store); err != nil {
			return badSetting("demo", err)
		}
	}

	tuneCollector(s.store, p.getenv)

	var chores sync.WaitGroup
	defer chores.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	chores.Go(func() { sweep(ctx, config) })
	chores.Go(func() { reloadTokens(ctx, p.hangUps, config.Tokens, notices) })

	notices.Info("listening", "url", "http://"+listener.Addr().String(), "data", where, "version", version())
	return serveUntilDone(ctx, listener, api.New(config), notices)
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler, notices *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       headerTimeout + api.BodyTimeout, // For bodies that no handler reads.
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(notices.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving: %w", err)
	case <-ctx.Done():
	}

	notices.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		notices.Warn("cut off the requests that were still running; their callers can retry")
		_ = server.Close()
	}
	return nil
}

func sweep(ctx context.Context, config api.Config) {
	store.SweepEvery(ctx, config.Store, min(sweepInterval, config.KeyRetention), func(swept int, err error) {
		config.Metrics.Swept(swept)
		if err != nil {
			config.Logger.Warn("could not sweep expired keys", "error", err)
		}
	})
}

func reloadTokens(ctx context.Context, hangUps <-chan os.Signal, file *tokens.File, notices *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangUps:
		}
		if file == nil {
			notices.Info("there is no token file to reload")
		} else if err := file.Reload(); err != nil {
			notices.Error("kept the old tokens", "error", err)
		} else {
			notices.Info("reloaded the tokens", "count", file.Len())
		}
	}
}
