package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"onceward/internal/store/sqlite"
	"onceward/internal/tokens"
)

func makeToken(args []string, p process) error {
	var grant tokens.Grant
	flags := newFlagSet()
	file := flags.String("file", p.getenv(variable("tokens")), "the token file, created if absent (default ONCEWARD_TOKENS)")
	flags.StringVar(&grant.Owner, "owner", "", "whose orders the token reaches; what was stored without tokens is default's")
	flags.BoolVar(&grant.ReadOnly, "read-only", false, "whether the token is refused every write: true or false")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	if *file == "" || grant.Owner == "" {
		return errors.New("token needs -file FILE and -owner NAME")
	}
	token, err := tokens.Add(*file, grant)
	if err != nil {
		return fmt.Errorf("token -file %s -owner %q: %w", *file, grant.Owner, err)
	}
	_, err = fmt.Fprintln(p.stdout, token)
	return err
}

func backUp(ctx context.Context, args []string, p process) error {
	flags := newFlagSet()
	setting := flags.String("store", defaultStore, "the store to copy, as sqlite:PATH")
	to := flags.String("to", "", "the file to write, which must not exist")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	switch path, isSQLite := sqlitePath(*setting); {
	case !isSQLite:
		return badSetting("store", errors.New("backup copies a sqlite:PATH store; for PostgreSQL, use pg_dump"))
	case *to == "":
		return badSetting("to", errors.New("name the file to write"))
	default:
		return sqlite.Backup(ctx, path, *to)
	}
}

func checkHealth(ctx context.Context, args []string, p process) error {
	flags := newFlagSet()
	setting := flags.String("addr", defaultAddr, "where the server listens, as HOST:PORT")
	if err := parseFlags(flags, args, p); err != nil {
		return err
	}
	addr, err := resolve(*setting)
	if err != nil {
		return err
	}
	if addr.IP == nil || addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+addr.String()+"/readyz", nil)
	if err != nil {
		return err
	}
	// A transport of its own, so that HTTP_PROXY does not apply.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 4 * time.Second}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("the server at %s is not ready: %w", addr, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server at %s is not ready: /readyz answers %s", addr, response.Status)
	}
	return nil
}

// release is set by a build that has no version control to ask: -ldflags "-X main.release=1.2.3".
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func printVersion(args []string, p process) error {
	if err := parseFlags(newFlagSet(), args, p); err != nil {
		return err
	}
	_, err := fmt.Fprintln(p.stdout, "onceward", version())
	return err
}
