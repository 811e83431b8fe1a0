package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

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

func eachDatabase(t *testing.T, test func(*testing.T, database)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "orders.db")
		test(t, database{"sqlite:" + path, "sqlite", path, "BEGIN IMMEDIATE"})
	})
	t.Run("postgres", func(t *testing.T) {
		url := pgtest.Database(t)
		test(t, database{url, "pgx", url, "BEGIN; LOCK owners IN EXCLUSIVE MODE"})
	})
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
	cursor := c.Get("/api/events").Has("events/0/idempotencyKey", "").Has("events/0/correlationId", "").At("nextCursor")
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
	var onlyLine struct{ URL, Data string }
	testkit.Must(t, json.Unmarshal([]byte(server.Log()), &onlyLine))
	testkit.Equal(t, "the address", onlyLine.URL, server.URL())
	_, err := os.Stat(strings.TrimPrefix(onlyLine.Data, "SQLite file "))
	testkit.Must(t, err)

	clientOf(t, servertest.Start(t, "-allow-anonymous")).With("Host", "orders.example").Get("/api/orders").Is(200)
}

func TestTokensAreReloadedOnHangUp(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "tokens")
	none.fail(t, "-owner", "token", "-file", file)
	first := strings.TrimSuffix(none.succeed(t, "token", "-file", file, "-owner", "shop"), "\n")
	server := servertest.Start(t, "-store", "memory", "-tokens", file)
	c := clientOf(t, server)
	reload := func(says string) {
		server.Signal(syscall.SIGHUP)
		testkit.Eventually(t, "the log says "+says, func() bool { return strings.Contains(server.Log(), says) })
	}

	testkit.Must(t, os.WriteFile(file, []byte("# Broken\n"+first), 0o600))
	reload("line 2")
	c.As(first).NewOrder()
	none.fail(t, "line 2", "-tokens", file)

	testkit.Must(t, os.Remove(file))
	second := strings.TrimSpace(variables{"ONCEWARD_TOKENS": file}.succeed(t, "token", "-owner", "shop", "-read-only"))
	reload("reloaded")
	c.As(first).Get("/api/orders").Refused(401, "unauthorized")
	c.As(second).Void("key").Refused(403, "forbidden")
	c.As(second).Stored(1, 1)
	testkit.Equal(t, "the log holds a token", strings.Contains(server.Log(), first), false)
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

// In the README's walk, a line "#> TEXT" says what the command before it prints.
func TestTheREADMEWalk(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		testkit.Missing(t, "curl", "curl")
	}
	readme, err := os.ReadFile("../../README.md")
	testkit.Must(t, err)
	_, walk, _ := strings.Cut(string(readme), "## A short walk")
	steps := regexp.MustCompile(`(?m)^(curl (?:.*\\\n)*.*)\n((?:#> .*\n)+)`).FindAllStringSubmatch(walk, -1)
	testkit.Equal(t, "steps", len(steps), strings.Count(walk, "\ncurl "))
	testkit.Equal(t, "there is a walk", len(steps) >= 4, true)

	server := servertest.Start(t)
	for _, step := range steps {
		curl := exec.Command("sh", "-c", strings.ReplaceAll(step[1], "http://127.0.0.1:8080", server.URL()))
		curl.Env = append(os.Environ(), "no_proxy=*")
		output, err := curl.Output()
		testkit.Must(t, err)
		for line := range strings.Lines(step[2]) {
			if want := strings.TrimSpace(strings.TrimPrefix(line, "#>")); !strings.Contains(string(output), want) {
				t.Errorf("%s\nprinted %s\nwithout %s", step[1], output, want)
			}
		}
	}
	clientOf(t, server).Stored(1, 2)
}
