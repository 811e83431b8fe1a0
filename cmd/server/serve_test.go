package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

func clientOf(t *testing.T, server *servertest.Process) apitest.Client {
	return apitest.Client{T: t, URL: server.URL()}
}

// A database is a store that a test can lock from outside, to hold a request short of its commit.
type database struct{ setting, driver, source, lock string }

func newSQLite(t *testing.T) database {
	path := filepath.Join(t.TempDir(), "orders.db")
	return database{"sqlite:" + path, "sqlite", path, "BEGIN IMMEDIATE"}
}

func newPostgres(t *testing.T) database {
	url := pgtest.Database(t)
	return database{url, "pgx", url, "BEGIN; LOCK onceward_feeds IN EXCLUSIVE MODE"}
}

func eachDatabase(t *testing.T, test func(*testing.T, database)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, newSQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, newPostgres(t)) })
}

func (d database) exec(t *testing.T, statements string, args ...any) {
	t.Helper()
	db, err := sql.Open(d.driver, d.source)
	testkit.Must(t, err)
	_, err = db.Exec(statements, args...)
	testkit.Must(t, errors.Join(err, db.Close()))
}

func (d database) count(t *testing.T, from string) (rows int) {
	t.Helper()
	db, err := sql.Open(d.driver, d.source)
	testkit.Must(t, err)
	testkit.Must(t, errors.Join(db.QueryRow("SELECT count(*) FROM "+from).Scan(&rows), db.Close()))
	return rows
}

// hold returns once a create is being processed. It cannot commit until release.
func (d database) hold(t *testing.T, c apitest.Client, key string) (release func() apitest.Answer) {
	pool, err := sql.Open(d.driver, d.source)
	testkit.Must(t, err)
	conn, err := pool.Conn(t.Context())
	testkit.Must(t, err)
	_, err = conn.ExecContext(t.Context(), d.lock)
	testkit.Must(t, err)
	wait := testkit.Start(func() apitest.Answer { return c.Create(key, apitest.Draft) })
	testkit.Eventually(t, "the request is processing", func() bool { return c.Get("/api/requests/"+key).At("request/state") == "processing" })
	return func() apitest.Answer {
		testkit.Must(t, errors.Join(conn.Close(), pool.Close()))
		return wait()
	}
}

func TestAKillLeavesNoKeyStuckAndLosesNoAnswer(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		server := servertest.Start(t, "-store", d.setting, "-demo", "-duplicate-wait", "0")
		c := clientOf(t, server)
		confirmed := c.Step("confirm", "ORDER-1", "confirm", 1).Executed(200)
		release := d.hold(t, c, "held")
		server.Stop(os.Kill)
		release().Is(0)

		server.Resume()
		c = clientOf(t, server)
		c.Create("held", apitest.Draft).Executed(201)
		c.Step("confirm", "ORDER-1", "confirm", 1).Replays(confirmed)
		c.Create("confirm", apitest.Draft).Refused(409, "request_key_reused")
		c.Stored(2, 3)
	})
}

func TestAKilledMemoryStoreForgetsAndSaysSoToTheFeedsReaders(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "-demo")
	c := clientOf(t, server)
	c.Step("key", "ORDER-1", "confirm", 1).Executed(200)
	cursor := c.Get("/api/events").Has("events/0/idempotencyKey", demoKey).At("nextCursor")
	server.Stop(os.Kill)
	server.Resume()
	c = clientOf(t, server)
	c.Step("key", "ORDER-1", "confirm", 1).Executed(200)
	c.Get("/api/events?cursor="+cursor).Refused(410, "cursor_expired")
}

func TestTerminationLetsARunningRequestFinish(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		server := servertest.Start(t, "-store", d.setting)
		c := clientOf(t, server)
		release := d.hold(t, c, "held")
		server.Signal(syscall.SIGTERM)
		testkit.Eventually(t, "new requests are refused", func() bool { return c.Get("/healthz").Status == 0 })
		first := release().Executed(201)
		testkit.Equal(t, "the exit code", server.Wait(), 0)

		server.Resume()
		clientOf(t, server).Create("held", apitest.Draft).Replays(first)
		testkit.Equal(t, "the exit code on SIGINT", server.Stop(os.Interrupt), 0)
	})
}

func TestTheStartSaysWhereItListensAndKeepsItsData(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "-log-format", "json", "-log-level", "warn")
	c := clientOf(t, server)
	c.NewOrder()
	c.With("Host", "rebound.example").Get("/api/orders").Refused(403, "forbidden")
	c.Get("/lab").Refused(404, "not_found")
	var last struct{ URL, Data string }
	lines := strings.Split(strings.TrimSpace(server.Log()), "\n")
	if len(lines) != 3 || !strings.Contains(lines[0], "no sign-in") || !strings.Contains(lines[1], "created a new, empty store") {
		t.Fatalf("the log is %q", lines)
	}
	testkit.Must(t, json.Unmarshal([]byte(lines[2]), &last))
	testkit.Equal(t, "the address", last.URL, server.URL())
	_, err := os.Stat(strings.TrimPrefix(last.Data, "SQLite file "))
	testkit.Must(t, err)

	clientOf(t, servertest.Start(t, "-allow-anonymous")).With("Host", "orders.example").Get("/api/orders").Is(200)
}

func TestAfterTheRetentionKeysReturnToZeroAndOrdersRemain(t *testing.T) {
	const callers, keys = 50, 10_000
	run := func(t *testing.T, setting string) {
		server := servertest.Start(t, "-store", setting, "-key-retention", "5s", "-log-level", "warn")
		c, client := clientOf(t, server), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: callers}}
		defer client.CloseIdleConnections()
		testkit.Together(callers, func(caller int) bool {
			for i := caller; i < keys; i += callers {
				if response, err := client.Do(c.NewRequest("POST", "/api/orders", strconv.Itoa(i), apitest.Draft)); err == nil {
					_, _ = io.Copy(io.Discard, response.Body)
					_ = response.Body.Close()
				}
			}
			return true
		})
		for _, line := range []string{`onceward_attempts_total{outcome="executed"} 10000`, "onceward_keys_swept_total 10000", "onceward_claims_held 0"} {
			testkit.Eventually(t, line, func() bool { return strings.Contains(string(c.Get("/metrics").Body), line+"\n") })
		}
		testkit.Equal(t, "orders", len(c.All("orders", "limit=500", "id")), keys)
	}
	t.Run("memory", func(t *testing.T) { run(t, "memory") })
	eachDatabase(t, func(t *testing.T, d database) { run(t, d.setting) })
}

func TestTheStartNamesTheOwnersThatNoTokenReaches(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		first := servertest.Start(t, "-store", d.setting)
		clientOf(t, first).NewOrder()
		first.Stop(syscall.SIGTERM)
		file := filepath.Join(t.TempDir(), "tokens")
		for _, owner := range []string{"shop", "default"} {
			none.succeed(t, "token", "-file", file, "-owner", owner)
			log := servertest.Start(t, "-store", d.setting, "-tokens", file).Log()
			testkit.Equal(t, "it warns of default, and of a new store", [2]bool{strings.Contains(log, "owners=default"), strings.Contains(log, "created")}, [2]bool{owner == "shop", false})
		}
	})
}

func TestABusyLogLosesNoLineAndKeepsTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out, want strings.Builder
		log := &logBuffer{out: &out}
		for i := range 30_000 {
			_, _ = fmt.Fprintln(io.MultiWriter(log, &want), i)
		}
		time.Sleep(logDelay)
		synctest.Wait()
		testkit.Equal(t, "all lines are written", out.String() == want.String(), true)
	})
}
