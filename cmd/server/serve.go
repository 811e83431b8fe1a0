package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"onceward/internal/api"
	"onceward/internal/console"
	"onceward/internal/metrics"
	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
	"onceward/internal/tokens"
	"onceward/internal/web"
)

const shutdownGrace = 8 * time.Second

func serve(ctx context.Context, args []string, p process) (err error) {
	s, err := readSettings(args, p)
	if err != nil {
		return err
	}
	// Starts, reloads and stops are told at every level.
	log := &logBuffer{out: p.stderr}
	defer log.flush()
	logger, notices := s.logger(log, s.logLevel), s.logger(log, slog.LevelInfo)
	config := api.Config{
		KeyRetention:  s.keyRetention,
		DuplicateWait: s.duplicateWait,
		Limits:        web.Limits{InFlight: s.maxInFlight},
		Stopping:      ctx.Done(),
		LoopbackOnly:  s.loopbackOnly(),
		Pages:         console.Pages(s.demo),
		Version:       version(),
		Logger:        logger,
		Metrics:       metrics.New(),
	}
	if s.tokens != "" {
		if config.Tokens, err = tokens.Load(s.tokens); err != nil {
			return badSetting("tokens", err)
		}
		if config.Tokens.Len() == 0 {
			notices.Warn("the token file has no token, so every API request is refused; add one with the token subcommand")
		}
	} else {
		notices.Warn("there is no sign-in: without a token file, whoever reaches the port can read and change every order")
	}
	// The port comes before the store, so that a second start creates no file.
	listener, err := net.ListenTCP("tcp", s.addr)
	if err != nil {
		return badSetting("addr", err)
	}
	defer func() { _ = listener.Close() }()

	tuneGarbageCollector(s.store, p.getenv)
	var where string
	var created bool
	options := sqlstore.Options{
		Logger: notices, Observe: config.Metrics.Commit, Locked: reportLocked(config), KeysExpire: s.keyRetention > 0, Created: func() { created = true },
	}
	if config.Store, where, err = openStore(ctx, s.store, options); err != nil {
		if ctx.Err() != nil {
			return nil // Told to stop while it waited for the database.
		}
		return badSetting("store", err)
	}
	defer func() { err = errors.Join(err, config.Store.Close()) }()
	if created {
		notices.Warn("created a new, empty store; if you expected orders, check -store", "data", where)
	}
	monitor := newMonitor(config, notices)
	checkStore(context.WithoutCancel(ctx), config, monitor, notices)
	if s.demo {
		if err := createDemoOrder(ctx, config.Store); err != nil {
			return badSetting("demo", err)
		}
	}

	var chores sync.WaitGroup
	defer chores.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	chores.Go(func() { sweep(ctx, config) })
	chores.Go(func() { scrub(ctx, config) })
	chores.Go(func() { store.PingEvery(ctx, config.Store, monitorInterval, monitor) })
	chores.Go(func() { reloadTokens(ctx, p.hangUps, config.Tokens, notices) })

	notices.Info("listening", "url", "http://"+listener.Addr().String(), "data", where, "version", version())
	log.flush()
	return serveUntilDone(ctx, listener, api.New(config), notices)
}

func serveUntilDone(ctx context.Context, tcp *net.TCPListener, handler http.Handler, notices *slog.Logger) error {
	server, listener := web.NewServer(handler, tcp, web.DefaultConnectionLimits)
	server.ErrorLog = slog.NewLogLogger(notices.Handler(), slog.LevelWarn)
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
