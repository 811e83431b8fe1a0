// Command importer sends a JSON Lines file of orders, and their past steps, to
// Onceward. It keeps no state of its own: each key follows from the
// line, so it can be stopped and run again with no duplicate.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	onceward "onceward/clients/go"
)

// Exit codes, beside 0 for a file that is stored whole.
const (
	someRefused = 1
	unfinished  = 2
)

type options struct {
	url, token, file, batch string
	workers                 int
	patience                time.Duration
}

func main() {
	o := options{token: os.Getenv("ONCEWARD_TOKEN")}
	flag.StringVar(&o.url, "url", "http://127.0.0.1:8080", "the server; its token, if any, goes in ONCEWARD_TOKEN")
	flag.StringVar(&o.batch, "batch", "", "tells this file's orders without an id from another file's (default: the file's name)")
	flag.IntVar(&o.workers, "workers", 8, "how many orders are sent at once")
	flag.DurationVar(&o.patience, "patience", 2*time.Minute, "how long one request is retried before the import stops")
	flag.Parse()
	if flag.NArg() != 1 || o.workers < 1 {
		fmt.Fprintln(os.Stderr, "usage: importer [flags] FILE, with at least one worker")
		flag.PrintDefaults()
		os.Exit(unfinished)
	}
	o.file = flag.Arg(0)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, o, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, o options, stdout, stderr io.Writer) (exitCode int) {
	results := &tally{out: stdout}
	err := importFile(ctx, o, results, stderr)

	_, _ = fmt.Fprintln(stdout, results)
	switch {
	case err != nil:
		_, _ = fmt.Fprintf(stderr, "Stopped: %v\nIt is safe to run the same command again.\n", err)
		return unfinished
	case results.refused > 0:
		return someRefused
	default:
		return 0
	}
}

func importFile(ctx context.Context, o options, results *tally, stderr io.Writer) (err error) {
	shop, err := onceward.New(o.url, onceward.Config{Token: o.token, Patience: o.patience})
	if err != nil {
		return err
	}
	file, err := os.Open(o.file)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	reading := &progress{file: file, size: info.Size()}
	defer reading.show(stderr, results, time.Second)()

	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(o.workers)
	readErr := readLines(reading, cmp.Or(o.batch, filepath.Base(o.file)), func(l line) bool {
		workers.Go(func() error {
			result, err := send(working, shop, l)
			if err != nil {
				return fmt.Errorf("line %d: %w", l.number, err)
			}
			results.add(l, result)
			return nil
		})
		return working.Err() == nil
	})
	return cmp.Or(workers.Wait(), readErr, ctx.Err())
}
