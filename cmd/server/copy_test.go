package main

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

func TestAStoreCopiedThereAndBackGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	first, there, back := newSQLite(t), newPostgres(t), newSQLite(t)
	first.loadFormat1(t, 30)
	server := servertest.Start(t, "-store", first.setting)
	c := clientOf(t, server)
	body := apitest.DraftWith(`"id":"#1/é","status":"confirmed","placedAt":"2025-12-01","customer":{"id":"Z","name":"Zoë","email":"z@example.com"}`)
	created := c.Create("key", body)
	c.Act(c.Act(created, "ship", `"lines":[{"line":1,"quantity":2}],"trackingNumber":"TRK9"`), "return", `"refund":1`).Is(200)
	c.Act(c.Get("/api/orders/A"), "erase", "").Is(200)

	reads := strings.Fields(`orders?expand=order orders?q=zoe+trk9 orders?q=cafe orders?email=Z@example.com orders?customerId=Z orders?status=fulfilled
		orders?to=2025-12-31 orders.csv?rows=lines events?expand=order orders/A/revisions/1 requests/create requests/voided requests/k7`)
	reads = append(reads, "events?cursor="+c.Get("/api/events?limit=9").At("nextCursor"), "orders?cursor="+c.Get("/api/orders?limit=9").At("nextCursor"))
	readAll := func(c apitest.Client) (answers string) {
		for _, path := range reads {
			answers += string(c.Get("/api/"+path).Is(200).Body) + "\n"
		}
		return answers
	}
	want := readAll(c)
	server.Stop(syscall.SIGTERM)
	before, err := os.ReadFile(first.source)
	testkit.Must(t, err)

	for _, move := range [][2]database{{first, there}, {there, back}} {
		none.succeed(t, "copy", "-from", move[0].setting, "-to", move[1].setting)
		server = servertest.Start(t, "-store", move[1].setting)
		testkit.Equal(t, "the answers", readAll(clientOf(t, server)), want)
		clientOf(t, server).Create("key", body).Replays(created)
		server.Stop(syscall.SIGTERM)
	}
	after, _ := os.ReadFile(first.source)
	testkit.Equal(t, "the source is unchanged", string(after) == string(before), true)
	server.Resume()
	clientOf(t, server).NewOrder()
}

func TestAnAgentsCallIsKnownInACopy(t *testing.T) {
	t.Parallel()
	source, target := newSQLite(t), newPostgres(t)
	create := func(d database, replayed string) {
		server := servertest.Start(t, "-store", d.setting)
		clientOf(t, server).With("Accept", "application/json, text/event-stream").
			Do("POST", "/mcp", "", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create_order","arguments":{"id":"A","currency":"GBP"}}}`).
			Has("result/structuredContent/replayed", replayed)
		server.Stop(syscall.SIGTERM)
	}
	create(source, "false")
	none.succeed(t, "copy", "-from", source.setting, "-to", target.setting)
	create(target, "true")
}

func TestACopyThatIsRefusedOrKilledLeavesTheTargetEmpty(t *testing.T) {
	t.Parallel()
	source, target := newSQLite(t), newPostgres(t)
	arguments := []string{"copy", "-from", source.setting, "-to", target.setting}
	none.fail(t, "no such file", arguments...)
	source.loadFormat1(t, 10_000)
	none.fail(t, "start this release's server on it once", arguments...)
	none.fail(t, "sqlite:PATH", "copy", "-from", "memory", "-to", target.setting)

	server := servertest.Start(t, "-store", source.setting)
	killWhen(t, "copying", arguments...)
	testkit.Equal(t, "rows after a kill", target.count(t, "onceward_revisions"), 0)

	// The copy has counted the source by the time that it waits for this lock.
	release := pgtest.Hold(t, target.source, "LOCK onceward_feeds IN EXCLUSIVE MODE")
	refused := testkit.Start(func() bool {
		none.fail(t, "the source changed", arguments...)
		return true
	})
	testkit.Eventually(t, "the copy waits", func() bool {
		return target.count(t, "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") > 0
	})
	clientOf(t, server).NewOrder()
	release()
	refused()
	testkit.Equal(t, "rows after a failure", target.count(t, "onceward_revisions"), 0)

	clientOf(t, servertest.Start(t, "-store", target.setting)).Void("key").Is(200)
	none.fail(t, "already holds", arguments...)
}
