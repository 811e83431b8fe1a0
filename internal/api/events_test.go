package api_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"onceward/internal/api"
	"onceward/internal/store/sqlite"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestTheFeedResumesFromItsCursor(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		start := s.Get("/api/events").Has("events", "[]").At("nextCursor")
		created := s.With("X-Correlation-ID", "trace").Create("key", apitest.DraftWith(`"id":"A"`))
		s.NewOrder()

		page := s.Get("/api/events?limit=1&cursor="+start).Has("events/0/idempotencyKey", "key").Has("events/0/correlationId", "trace").
			Has("events/0/orderId", "A").Has("events/0/at", created.At("order/updatedAt")).Has("events/1", "")
		end := s.Get("/api/events?cursor="+page.At("nextCursor")).Has("events/1", "").At("nextCursor")
		s.Get("/api/events?cursor="+end).Has("events", "[]").Has("nextCursor", end)
		s.Step("confirm", "A", "confirm", 1)
		site.serve().Get("/api/events?cursor="+end).Has("events/0/type", "order.confirmed")

		testkit.Equal(t, "one order's", fmt.Sprint(s.All("events", "orderId=A&limit=1", "status")), "[draft confirmed]")
		s.Get("/api/events?orderId=absent").Has("events", "[]").Has("nextCursor", start)
	})
}

func TestAnAlteredOrMisplacedCursorIsRefused(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	s.NewOrder()
	s.NewOrder()
	for route, other := range map[string]string{"/api/events": "/api/orders", "/api/orders": "/api/events"} {
		cursor := s.Get(route + "?limit=1").At("nextCursor")
		s.Get(other+"?cursor="+cursor).Invalid("parameter", "cursor")
		s.Get(route+"?cursor="+cursor+"%0A").Invalid("parameter", "cursor")
		for i := range cursor {
			altered := []byte(cursor)
			if altered[i] = 'g'; cursor[i] == 'g' {
				altered[i] = 'A'
			}
			s.Get(route+"?cursor="+string(altered)).Invalid("parameter", "cursor")
		}
	}
}

func TestARestoredBackupAgreesWithItselfAndExpiresLaterCursors(t *testing.T) {
	t.Parallel()
	live, backup := filepath.Join(t.TempDir(), "live.db"), filepath.Join(t.TempDir(), "backup.db")
	s := inSQLite(t, live).serve()
	old := s.Create("old", draft)
	s.Void("voided")
	oldCursor := s.Get("/api/events").At("nextCursor")

	testkit.Together(5, func(writer int) bool {
		for i := range 10 {
			if writer == 0 && i == 5 {
				testkit.Equal(t, "the backup's error", sqlite.Backup(t.Context(), live, backup), nil)
			}
			id := s.NewOrder()
			s.Step(id, id, "confirm", 1).Is(200)
		}
		return true
	})
	lostCursor := s.Get("/api/events?limit=500").At("nextCursor")

	restored := inSQLite(t, backup).serve()
	restored.Create("old", draft).Replays(old)
	restored.Create("voided", draft).Refused(409, "request_voided")
	feed, latest := restored.Get("/api/events?limit=500"), map[string]string{}
	for i, key := range feed.Each("events", "idempotencyKey") {
		id, revision := feed.At(fmt.Sprint("events/", i, "/orderId")), feed.At(fmt.Sprint("events/", i, "/revision"))
		restored.Get("/api/requests/"+key).Has("request/response/body/order/id", id).Has("request/response/body/order/revision", revision)
		latest[id] = revision
	}
	for id, revision := range latest {
		restored.Get("/api/orders/"+id).Has("order/revision", revision)
	}
	testkit.Equal(t, "orders", len(restored.All("orders", "", "id")), len(latest))

	restored.Get("/api/events?cursor=" + oldCursor).Is(200)
	restored.Get("/api/events?cursor="+lostCursor).Refused(410, "cursor_expired")
	testkit.Together(100, func(int) string { return restored.NewOrder() }) // The lost position is used again.
	restored.Get("/api/events?cursor="+lostCursor).Refused(410, "cursor_expired")
}

// await returns once the reader is waiting.
func await(s server, cursor string) (answer func() apitest.Answer) {
	answer = testkit.Start(func() apitest.Answer { return s.Get("/api/events?wait=25&cursor=" + cursor) })
	s.reports("onceward_feed_waiting_readers 1")
	return answer
}

func TestAWaitingReaderIsWokenByAnyReplica(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		s.NewOrder()
		for _, writer := range []server{s, site.serve()} {
			answer := await(s, s.Get("/api/events?cursor=latest").Has("events", "[]").At("nextCursor"))
			id := writer.NewOrder()
			answer().Has("events/0/orderId", id).Has("events/1", "")
		}
		s.Get("/api/events?wait=1&cursor=latest").Is(200).Has("events", "[]")
		for _, wrong := range []string{"26", "-1", "1.5"} {
			s.Get("/api/events?wait="+wrong).Invalid("parameter", "wait")
		}
	})
}

func TestWaitingReadersHaveSlotsOfTheirOwn(t *testing.T) {
	t.Parallel()
	stopping := make(chan struct{})
	s := inMemory(t).serve(inFlight(1), func(c *api.Config) { c.Limits.Waiting, c.Stopping = 1, stopping })

	ctx, hangUp := context.WithCancel(t.Context())
	gone := testkit.Start(func() apitest.Answer {
		return s.Send(s.NewRequest("GET", "/api/events?wait=25", "", "").WithContext(ctx))
	})
	s.reports("onceward_feed_waiting_readers 1")
	s.Get("/api/events?wait=25").Refused(503, "unavailable")
	hangUp()
	gone().Is(0)
	s.reports(`onceward_request_duration_seconds_count{method="GET",route="/api/events",status="200"} 1`)

	woken := await(s, "")
	s.NewOrder()
	stopped := await(s, woken().Has("events/0/revision", "1").At("nextCursor"))
	close(stopping)
	stopped().Is(200).Has("events", "[]")
}
