package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"onceward/internal/store/sqlstore"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

// backUp does as docs/operating.md says, and so does the function that it returns.
func (d database) backUp(t *testing.T) (restore func(running *servertest.Process) *servertest.Process) {
	file := filepath.Join(t.TempDir(), "backup")
	if d.driver == "sqlite" {
		none.succeed(t, "backup", "-store", d.setting, "-to", file)
	} else {
		pgtest.Run(t, "pg_dump", "--format=custom", "--file="+file, d.source)
	}
	return func(running *servertest.Process) *servertest.Process {
		running.Stop(os.Kill)
		restored := d
		if d.driver == "sqlite" {
			none.succeed(t, "restore", "-store", d.setting, "-from", file)
		} else {
			restored = newPostgres(t)
			pgtest.Run(t, "pg_restore", "--no-owner", "--dbname="+restored.source, file)
		}
		server := servertest.Start(t, "-store", restored.setting)
		testkit.Equal(t, "the restore is logged", strings.Contains(server.Log(), sqlstore.RestoredNotice), true)
		return server
	}
}

func revisionOf(t *testing.T, a apitest.Answer) int {
	t.Helper()
	revision, err := strconv.ParseFloat(a.At("order/revision"), 64)
	testkit.Must(t, err)
	return int(revision)
}

// hasSkipped reports whether the order's revision is far past any that these tests count up to.
func hasSkipped(t *testing.T, a apitest.Answer) bool {
	t.Helper()
	return revisionOf(t, a) > 1_000_000
}

func TestARestoredOrderNeverUsesARevisionTwice(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		server := servertest.Start(t, "-store", d.setting)
		clientOf(t, server).Create("create", apitest.DraftWith(`"id":"A"`)).Is(201)
		restore := d.backUp(t)
		reviewed := revisionOf(t, clientOf(t, server).Edit("A", 1, `"shipping":1`))
		testkit.Equal(t, "the revision after a backup", reviewed, 2)

		for range 2 {
			server = restore(server)
			c := clientOf(t, server)
			edited := revisionOf(t, c.Edit("A", 1, `"shipping":887`))
			testkit.Equal(t, "the new revision is above every lost one", edited > reviewed, true)
			c.Step("confirm", "A", "confirm", reviewed).Refused(409, "order_changed")
			c.Get("/api/orders/A/revisions/2").Refused(404, "revision_not_found")

			server.Stop(os.Kill)
			server.Resume()
			reviewed = revisionOf(t, clientOf(t, server).Edit("A", edited, `"shipping":2`))
			testkit.Equal(t, "the revision after a restart", reviewed, edited+1)
		}
	})
}

func TestALossThatTheServerCannotNoticeIsMarkedByHand(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		server := servertest.Start(t, "-store", d.setting)
		created := clientOf(t, server).Create("create", apitest.Draft)
		server.Stop(syscall.SIGTERM)
		none.succeed(t, "restore", "-store", d.setting)
		server.Resume()
		c := clientOf(t, server)
		testkit.Equal(t, "an old order skips", hasSkipped(t, c.Act(created, "confirm", "")), true)
		c.Act(c.Create("new", apitest.Draft), "confirm", "").Has("order/revision", "2")
	})
}

func TestACopyOfABackupIsARestoreAndARunningStoreIsNotReplaced(t *testing.T) {
	t.Parallel()
	live, target := newSQLite(t), newPostgres(t)
	c, backup := clientOf(t, servertest.Start(t, "-store", live.setting)), live.source+".backup"
	created := c.Create("create", apitest.Draft)
	none.succeed(t, "backup", "-store", live.setting, "-to", backup)
	none.fail(t, "stop the server", "restore", "-store", live.setting, "-from", backup)
	none.fail(t, "name the backup", "restore", "-store", live.setting, "-from", "")
	none.fail(t, "pg_restore", "restore", "-store", target.setting, "-from", backup)
	c.Act(created, "confirm", "").Has("order/revision", "2")

	none.fail(t, "-wal beside it", "restore", "-store", "sqlite:"+backup, "-from", live.source)
	output, err := exec.Command(servertest.Binary(t), "copy", "-from", "sqlite:"+backup, "-to", target.setting).CombinedOutput()
	testkit.Equal(t, "the copy says that it marks a restore", err == nil && bytes.Contains(output, []byte(sqlstore.RestoredNotice)), true)
	copied := clientOf(t, servertest.Start(t, "-store", target.setting))
	testkit.Equal(t, "it skips", hasSkipped(t, copied.Act(created, "confirm", "")), true)
}

func TestACopyOfAStoppedServersFileIsRestoredAndMarkedIfItIsWhole(t *testing.T) {
	t.Parallel()
	d := newSQLite(t)
	server := servertest.Start(t, "-store", d.setting)
	created := clientOf(t, server).Create("create", apitest.Draft)
	server.Stop(syscall.SIGTERM)
	content, err := os.ReadFile(d.source)
	testkit.Must(t, errors.Join(err, os.WriteFile(d.source+".copy", content, 0o400), os.WriteFile(d.source+".part", content[:len(content)/2], 0o600)))

	none.fail(t, "nothing was restored", "restore", "-store", d.setting, "-from", d.source+".part")
	none.succeed(t, "restore", "-store", d.setting, "-from", d.source+".copy")
	server.Resume()
	testkit.Equal(t, "it skips", hasSkipped(t, clientOf(t, server).Act(created, "confirm", "")), true)
}

func TestADatabaseThatWasCopiedInPartsStartsOnlyOnceItIsWhole(t *testing.T) {
	t.Parallel()
	source, target, dump := newPostgres(t), newPostgres(t), filepath.Join(t.TempDir(), "dump")
	server := servertest.Start(t, "-store", source.setting)
	created := clientOf(t, server).Create("create", apitest.Draft)
	server.Stop(syscall.SIGTERM)
	pgtest.Run(t, "pg_dump", "--format=custom", "--exclude-table-data=onceward_loaded", "--file="+dump, source.source) // Logical replication copies no view.

	for _, part := range [][2]string{{"pre-data", "the rows of onceward_migrations"}, {"data", "onceward_keys_pkey"}, {"post-data", ""}} {
		pgtest.Run(t, "pg_restore", "--no-owner", "--section="+part[0], "--dbname="+target.source, dump)
		if part[1] != "" {
			none.fail(t, part[1], "-addr", "127.0.0.1:0", "-store", target.setting)
			none.fail(t, "into a new, empty database", "-addr", "127.0.0.1:0", "-store", target.setting)
		}
	}
	testkit.Equal(t, "views with a row", target.count(t, "pg_matviews WHERE ispopulated"), 0)
	c := clientOf(t, servertest.Start(t, "-store", target.setting))
	c.Create("create", apitest.Draft).Replays(created)
	testkit.Equal(t, "it skips", hasSkipped(t, c.Act(created, "confirm", "")), true)
}

// A feedReader follows docs/feed.md: it knows an event by its ID, and a step that was sent again by its key and type.
type feedReader struct {
	mu      sync.Mutex
	handled map[string]bool
	effects []string
}

type readEvent struct{ ID, Type, IdempotencyKey string }

func (r *feedReader) handle(e readEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	step := e.IdempotencyKey + " " + e.Type
	if !r.handled[e.ID] && !r.handled[step] {
		r.effects = append(r.effects, step)
	}
	r.handled[e.ID], r.handled[step] = true, true
}

func (r *feedReader) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var webhook struct{ Data readEvent }
	if err := json.NewDecoder(request.Body).Decode(&webhook); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.handle(webhook.Data)
}

func (r *feedReader) follow(t *testing.T, c apitest.Client, cursor string) (next string) {
	var page struct{ Events []readEvent }
	answer := c.Get("/api/events?cursor=" + cursor).Is(200)
	testkit.Must(t, json.Unmarshal(answer.Body, &page))
	for _, event := range page.Events {
		r.handle(event)
	}
	return answer.At("nextCursor")
}

func (r *feedReader) sortedEffects() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(slices.Sorted(slices.Values(r.effects)), ", ")
}

func TestAfterARestoreEachStepThatIsSentAgainHasOneEffectDownstream(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		follower, receiver := &feedReader{handled: map[string]bool{}}, &feedReader{handled: map[string]bool{}}
		hooks, cursorFile := httptest.NewServer(receiver), filepath.Join(t.TempDir(), "cursor")
		defer hooks.Close()
		withSecret := variables{"ONCEWARD_WEBHOOK_SECRET": secret}
		relay := func(server *servertest.Process, more ...string) []string {
			return append([]string{"relay", "-from", server.URL(), "-to", hooks.URL, "-cursor", cursorFile}, more...)
		}
		relayUpTo := func(cursor string, arguments []string) {
			ctx, stop := context.WithCancel(t.Context())
			ended := testkit.Start(func() error { return run(ctx, arguments, withSecret.process(&bytes.Buffer{})) })
			testkit.Eventually(t, "the relay has caught up", func() bool {
				saved, _ := os.ReadFile(cursorFile)
				return strings.Contains(string(saved), cursor)
			})
			stop()
			testkit.Must(t, ended())
		}
		// The server makes these orders' IDs, so they differ when the requests are sent again.
		sendLater := func(c apitest.Client) {
			c.Step("c", c.Create("b", apitest.Draft).Executed(201).At("order/id"), "confirm", 1).Executed(200)
			c.Create("d", apitest.Draft).Executed(201)
		}

		server := servertest.Start(t, "-store", d.setting)
		c := clientOf(t, server)
		c.Create("a", apitest.Draft).Is(201)
		backedUp, restore := follower.follow(t, c, ""), d.backUp(t)
		sendLater(c)
		lost := follower.follow(t, c, backedUp)
		relayUpTo(lost, relay(server))

		server = restore(server)
		c = clientOf(t, server)
		c.Create("e", apitest.Draft).Is(201) // It takes a position that the readers have passed.
		sendLater(c)

		expired := c.Get("/api/events?cursor="+lost).Refused(410, "cursor_expired").Has("resumeCursor", backedUp)
		withSecret.fail(t, "-resume", relay(server)...)
		relayUpTo(follower.follow(t, c, expired.At("resumeCursor")), relay(server, "-resume"))
		const once = "a order.created, b order.created, c order.confirmed, d order.created, e order.created"
		testkit.Equal(t, "the follower's effects", follower.sortedEffects(), once)
		testkit.Equal(t, "the receiver's effects", receiver.sortedEffects(), once)
	})
}
