package pgtest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"onceward/internal/testkit"
)

// Standby runs a standby of s for this test, and makes it synchronous.
func (s *Server) Standby(t testing.TB) *Server {
	t.Helper()
	standby, err := newServer(s.bin)
	t.Cleanup(standby.remove)
	testkit.Must(t, err)
	s.Set(t, "wal_keep_size = '512MB'", "synchronous_standby_names = '*'")
	standby.Follow(t, s)
	return standby
}

// Follow makes a stopped server a new copy of primary, and waits until it is its synchronous standby.
func (s *Server) Follow(t testing.TB, primary *Server) {
	t.Helper()
	testkit.Must(t, os.RemoveAll(filepath.Join(s.dir, "data")))
	testkit.Must(t, s.run("pg_basebackup", "-d", primary.url(), "-D", "data", "-R", "-c", "fast", "--no-sync", "--no-manifest"))
	testkit.Must(t, s.Resume())
	primary.AwaitStandby(t)
}

// AwaitStandby waits until s has a synchronous standby.
func (s *Server) AwaitStandby(t testing.TB) {
	t.Helper()
	testkit.Eventually(t, "the standby is synchronous", func() bool { return s.Ask(t, "SELECT max(sync_state) FROM pg_stat_replication") == "sync" })
}

// Promote makes a standby the primary.
func (s *Server) Promote() error { return s.run("pg_ctl", "-D", "data", "-w", "promote") }

// Set changes settings for the whole server, each given as "name = value", and waits until they hold.
func (s *Server) Set(t testing.TB, settings ...string) {
	t.Helper()
	for _, setting := range settings {
		Exec(t, s.url(), "ALTER SYSTEM SET "+setting)
	}
	const loaded = "SELECT pg_conf_load_time()::text"
	before := s.Ask(t, loaded)
	Exec(t, s.url(), "SELECT pg_reload_conf()")
	testkit.Eventually(t, "the settings are loaded", func() bool { return s.Ask(t, loaded) != before })
}

// CancelWaits cancels the commits that wait for the standby, as an administrator might. It reports whether there were any.
func (s *Server) CancelWaits(t testing.TB) bool {
	t.Helper()
	return s.Ask(t, "SELECT count(pg_cancel_backend(pid))::text FROM pg_stat_activity WHERE wait_event = 'SyncRep'") != "0"
}

// Ask returns the one text value of a query on s.
func (s *Server) Ask(t testing.TB, sql string) string {
	t.Helper()
	return Ask(t, s.url(), sql)
}

// Ask returns the one text value of a query, or "" for NULL.
func Ask(t testing.TB, database, sql string) string {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, database)
	testkit.Must(t, err)
	var value *string
	testkit.Must(t, errors.Join(conn.QueryRow(ctx, sql).Scan(&value), conn.Close(ctx)))
	if value == nil {
		return ""
	}
	return *value
}

// Hold runs sql in a transaction that stays open, with its locks, until release is called.
func Hold(t testing.TB, database, sql string) (release func()) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, database)
	testkit.Must(t, err)
	release = func() { _ = conn.Close(ctx) }
	t.Cleanup(release)
	_, err = conn.Exec(ctx, "BEGIN; "+sql)
	testkit.Must(t, err)
	return release
}

// Freeze stops all the server's processes until thaw is called. Their connections stay open.
func (s *Server) Freeze(t testing.TB) (thaw func()) {
	t.Helper()
	lockFile, err := os.ReadFile(filepath.Join(s.dir, "data", "postmaster.pid"))
	testkit.Must(t, err)
	postmaster, _, _ := strings.Cut(string(lockFile), "\n")
	signal := func(name string) {
		_ = exec.Command("sh", "-c", `kill -"$1" "$2"; pkill -"$1" -P "$2"`, "sh", name, postmaster).Run()
	}
	thaw = func() { signal("CONT") }
	t.Cleanup(thaw)
	signal("STOP")
	return thaw
}

// Address is where s listens.
func (s *Server) Address() string { return "127.0.0.1:" + s.port }

// At returns the URL of the same database on one or more other hosts.
func At(t testing.TB, database string, addresses ...string) string {
	t.Helper()
	return via(t, database, strings.Join(addresses, ","))
}
