// Command server is Onceward, an order service that is safe to retry.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/google/uuid"
)

const usage = `Onceward is an order service that is safe to retry.

Usage:
  server [flags]                                          serve
  server token -file F -owner O [-name N] [-scope LIST]   make a token and print it
  server token -file F -list                              list the tokens
  server token -file F -owner O -revoke NAME-OR-HASH      remove a token
  server backup -store sqlite:PATH -to FILE               back the store up while it serves
  server restore -store sqlite:PATH -from FILE            put a backup in the store's place
  server restore -store STORE                             mark a store that was restored some other way
  server copy -from STORE -to STORE                       move between SQLite and PostgreSQL
  server relay -from URL -to URL -cursor FILE             post each event as a signed webhook
  server healthcheck [-addr ADDR]                         exit 0 if the server is ready
  server version                                          print the version

Each flag has a variable: -key-retention is ONCEWARD_KEY_RETENTION. The flag wins.
`

// A process is what the program takes from its surroundings.
type process struct {
	getenv         func(string) string
	stdout, stderr io.Writer
	hangUps        <-chan os.Signal
}

func main() {
	uuid.EnableRandPool() // IDs are no secrets, and each request makes up to three.

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)

	if err := run(ctx, os.Args[1:], process{os.Getenv, os.Stdout, os.Stderr, hangUps}); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "onceward:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, p process) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return serve(ctx, args, p)
	}
	switch args[0] {
	case "token":
		return manageTokens(args[1:], p)
	case "backup":
		return backUp(ctx, args[1:], p)
	case "restore":
		return restore(ctx, args[1:], p)
	case "copy":
		return copyStore(ctx, args[1:], p)
	case "relay":
		return runRelay(ctx, args[1:], p)
	case "healthcheck":
		return checkHealth(ctx, args[1:], p)
	case "version":
		return printVersion(args[1:], p)
	case "help":
		return serve(ctx, []string{"-help"}, p)
	default:
		return fmt.Errorf("there is no subcommand %s: use token, backup, restore, copy, relay, healthcheck or version, or none to serve", quoteSafely(args[0]))
	}
}
