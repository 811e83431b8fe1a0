// Package pgtest runs real PostgreSQL and PgBouncer servers for tests, in a
// temporary folder and on loopback.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"onceward/internal/testkit"
)

// Password is that of the servers that this package starts.
const Password = "only-for-tests"

// A Server is a PostgreSQL server that the tests own, and may crash.
type Server struct{ bin, dir, port string }

// find looks on PATH, then where Debian keeps server programs.
func find(t testing.TB, program, debianPattern, debianPackage string) string {
	t.Helper()
	if path, err := exec.LookPath(program); err == nil {
		path, err = filepath.EvalSymlinks(path)
		testkit.Must(t, err)
		return path
	}
	paths, _ := filepath.Glob(debianPattern)
	if len(paths) == 0 {
		testkit.Missing(t, program, debianPackage)
	}
	return paths[len(paths)-1]
}

func findBin(t testing.TB) string {
	t.Helper()
	return filepath.Dir(find(t, "initdb", "/usr/lib/postgresql/*/bin/initdb", "postgresql"))
}

// Run runs one of PostgreSQL's client programs, such as pg_dump, and returns its output.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.Command(filepath.Join(findBin(t), program), args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return string(output)
}

// Start runs a server for this test alone.
func Start(t testing.TB) *Server {
	t.Helper()
	s, err := start(findBin(t))
	t.Cleanup(s.remove)
	testkit.Must(t, err)
	return s
}

// newServer has a folder and a port, but no data yet.
func newServer(bin string) (s *Server, err error) {
	s = &Server{bin: bin}
	if s.dir, err = os.MkdirTemp("", "onceward-postgres-"); err != nil {
		return s, err
	}
	if s.port, err = testkit.FreePort(); err != nil {
		return s, err
	}
	if err := os.WriteFile(filepath.Join(s.dir, "password"), []byte(Password), 0o600); err != nil {
		return s, err
	}
	if os.Geteuid() == 0 {
		if err := exec.Command("chown", "-R", "postgres", s.dir).Run(); err != nil {
			return s, fmt.Errorf("as root, the tests need the user postgres: %w", err)
		}
	}
	return s, nil
}

func start(bin string) (*Server, error) {
	s, err := newServer(bin)
	if err != nil {
		return s, err
	}
	if err := s.run("initdb", "-D", "data", "-U", "postgres", "-A", "password", "--pwfile", "password", "-E", "UTF8", "--no-locale", "--no-sync"); err != nil {
		return s, err
	}
	return s, s.Resume()
}

func (s *Server) run(program string, args ...string) error {
	line := append([]string{filepath.Join(s.bin, program)}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root.
		line = append([]string{"runuser", "-u", "postgres", "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir = s.dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Crash stops the server with no checkpoint, so that it must recover from its WAL.
func (s *Server) Crash() error { return s.run("pg_ctl", "-D", "data", "-m", "immediate", "stop") }

// Resume starts the server, and waits until it takes connections.
func (s *Server) Resume() error {
	return s.run("pg_ctl", "-D", "data", "-l", "log", "-w", "-t", "300", "-o", "-h 127.0.0.1 -N 300 -k '' -p "+s.port, "start")
}

func (s *Server) remove() {
	_ = s.Crash()
	_ = os.RemoveAll(s.dir)
}

func (s *Server) url() string {
	return "postgres://postgres:" + Password + "@127.0.0.1:" + s.port + "/postgres?sslmode=disable"
}

// Database returns the URL of a new, empty database on s.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	database, _ := createDatabase(t, s.url())
	return database
}

var shared struct {
	once   sync.Once
	server *Server
	err    error
}

// Database returns the URL of a new, empty database on the server named by
// ONCEWARD_TEST_POSTGRES, or else on one that the package's tests share.
func Database(t testing.TB) string {
	t.Helper()
	if external := os.Getenv("ONCEWARD_TEST_POSTGRES"); external != "" {
		database, name := createDatabase(t, external)
		t.Cleanup(func() { Exec(t, external, "DROP DATABASE "+name+" WITH (FORCE)") })
		return database
	}
	bin := findBin(t)
	shared.once.Do(func() { shared.server, shared.err = start(bin) })
	testkit.Must(t, shared.err)
	return shared.server.Database(t)
}

// StopShared belongs in the TestMain of a package that calls [Database].
func StopShared() {
	if shared.server != nil {
		shared.server.remove()
	}
}

func createDatabase(t testing.TB, server string) (database, name string) {
	t.Helper()
	name = "onceward_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	u := parse(t, server)
	u.Path = "/" + name
	return u.String(), name
}

// Exec runs SQL on a connection of its own.
func Exec(t testing.TB, database, sql string) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, database)
	testkit.Must(t, err)
	_, err = conn.Exec(ctx, sql)
	testkit.Must(t, errors.Join(err, conn.Close(ctx)))
}

// WithParameter returns the URL with one more query parameter.
func WithParameter(t testing.TB, database, name, value string) string {
	t.Helper()
	u := parse(t, database)
	query := u.Query()
	query.Set(name, value)
	u.RawQuery = query.Encode()
	return u.String()
}

func parse(t testing.TB, database string) *url.URL {
	t.Helper()
	u, err := url.Parse(database)
	testkit.Must(t, err)
	return u
}

// via returns the URL of the same database at another address, in the clear.
func via(t testing.TB, database, address string) string {
	t.Helper()
	u := parse(t, WithParameter(t, database, "sslmode", "disable"))
	u.Host = address
	return u.String()
}
