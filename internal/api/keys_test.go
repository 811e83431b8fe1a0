package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"onceward/internal/api"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

const draft = apitest.Draft

var otherDraft = apitest.DraftWith(`"note":"other"`)

func TestAReplayIsTheOriginalAnswerAfterTheOrderHasMovedOn(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		created := s.Create("create", draft).Executed(201)
		id := created.At("order/id")
		testkit.Equal(t, "Location", created.Header.Get("Location"), "/api/orders/"+id)
		confirmed := s.Step("confirm", id, "confirm", 1).Executed(200)

		s.store.tap("Order", func() error { panic("a replay ran the handler") })
		s.Create("create", draft).Replays(created).Has("order/revision", "1")
		s.Step("confirm", id, "confirm", 1).Replays(confirmed)
		s.Stored(1, 2)
	})
}

func TestTheSameRequestInAnotherFormReplays(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		clean := "{\"id\":\"A-1\",\n\"currency\":\"GBP\",\n\"note\":\"£ 🔑\",\"tax\":2.5}"
		first := s.Create("key", clean).Executed(201).Has("order/note", "£ 🔑")

		forms := []string{
			"{\n\t\"tax\": 2.50,\n\t\"note\": \"\\u00a3 \\ud83d\\udd11\",\n\t\"currency\": \"GBP\", \"id\": \"A-1\"\n}\n",
			"\xef\xbb\xbf" + clean,
			strings.ReplaceAll(clean, "\n", "\r\n"),
		}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			utf16, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
			testkit.Must(t, err)
			forms = append(forms, utf16)
		}
		for _, form := range forms {
			s.Create("key", form).Replays(first)
		}
		withMember := `{"requestId":"key",` + clean[1:]
		s.Create(`"key"`, clean).Replays(first)
		s.Create("", withMember).Replays(first)
		s.Create("key", withMember).Replays(first)
		for _, lines := range [][]string{{"key, key"}, {"key", "key"}, {`"key","key"`}, {`"key";v=1`}} {
			s.With("Idempotency-Key", lines...).Create("", clean).Replays(first)
		}
		s.Create("", `{"requestId":"key, key",`+clean[1:]).Replays(first)
		s.Create("key", `{"requestId":null,`+clean[1:]).Replays(first)
		s.Get("/api/requests/key,%20key").Has("request/key", "key").Has("request/state", "completed")

		cancelled := s.Step("cancel", "A-1", "cancel", 1).Executed(200)
		s.Step("cancel", "A%2D1", "cancel", 1).Replays(cancelled)
		s.Stored(1, 2)
	})
}

func TestAKeyIsBoundToItsRequestWhileHeldOnceDoneAndAfterARestart(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		isReuse := func(a apitest.Answer) {
			a.Refused(409, "request_key_reused").Has("original", `{"correlationId":"first","method":"POST","path":"/api/orders"}`)
		}
		release := s.hold("Commit", func() apitest.Answer { return s.With("X-Correlation-ID", "first").Create("key", draft) })
		isReuse(s.Create("key", otherDraft))
		first := release().Executed(201)

		for _, s := range []server{s, site.serve()} {
			isReuse(s.Create("key", otherDraft))
			isReuse(s.Create("key", `{"currency":"nonsense"}`))
			isReuse(s.Step("key", first.At("order/id"), "confirm", 1))
			s.Create("key", draft).Replays(first)
		}
		s.Create("KEY", otherDraft).Executed(201)
		s.Stored(2, 2)
	})
}

func TestNoKeyIsNeverAKey(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		for _, body := range []string{draft, otherDraft} {
			for _, header := range [][]string{nil, {""}, {" "}, {`" "`}, {".."}, {"a", "b"}, {`"a", "b"`}} {
				s.With("Idempotency-Key", header...).Create("", body).Invalid("header", "Idempotency-Key")
			}
		}
		for _, member := range []string{`""`, `" "`, `7`} {
			s.Create("", apitest.DraftWith(`"requestId":`+member)).Invalid("pointer", "/requestId")
		}
		s.Create("one", apitest.DraftWith(`"requestId":"another"`)).Invalid("pointer", "/requestId")
		s.Create("", apitest.DraftWith(`"requestId":null`)).Invalid("header", "Idempotency-Key")
		s.With("X-Idempotency-Key", "key").Create("", draft).Invalid("header", "Idempotency-Key").Says("detail", `without the "X-"`)
		s.Stored(0, 0)
	})
}

func TestThreeConflictsHaveThreeCodes(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve(noWaiting)
		release := s.holdCreate("key", draft)
		s.Create("key", draft).Refused(409, "request_in_progress")
		s.Create("key", otherDraft).Refused(409, "request_key_reused")
		s.Step("stale", release().At("order/id"), "confirm", 2).Refused(409, "order_changed")
		s.Stored(1, 1)
	})
}

func TestARefusalDoesNotUseUpItsKey(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		s.Step("early", "A", "confirm", 1).Refused(404, "order_not_found")
		s.Create("mended", `{"currency":"pounds"}`).Invalid("pointer", "/currency")
		s.Create("mended", apitest.DraftWith(`"id":"A"`)).Executed(201)
		s.Step("early", "A", "confirm", 1).Executed(200)
		s.Stored(1, 2)
	})
}

func TestAStoredRecordWinsOverAClaim(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve(noWaiting)
		first := s.Create("key", draft)

		stray := s.hold("Lookup", func() apitest.Answer { return s.Create("key", otherDraft) })
		s.Create("key", draft).Replays(first)
		s.Get("/api/requests/key").Has("request/state", "completed")
		stray().Refused(409, "request_key_reused")

		slowReplay := s.hold("Lookup", func() apitest.Answer { return s.Create("key", draft) })
		s.Create("key", draft).Replays(first)
		slowReplay().Replays(first)
		s.Stored(1, 1)
	})
}

func retaining(retention time.Duration) func(*api.Config) {
	return func(c *api.Config) { c.KeyRetention = retention }
}

func TestAKeyExpiresAsItsAnswerSaysAndAnIDNeverDoes(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		const retention = time.Hour
		brief, lasting := site.serve(retaining(retention)), site.serve()
		named := apitest.DraftWith(`"id":"A"`)
		before := time.Now()
		first := brief.Create("anonymous", draft).Executed(201)
		brief.Create("named", named).Executed(201)
		expires, err := http.ParseTime(first.Header.Get("Idempotency-Expires"))
		if err != nil || expires.Before(before.Add(retention-time.Second)) || expires.After(time.Now().Add(retention)) {
			t.Errorf("sent at %v, it expires at %v (%v)", before, expires, err)
		}
		kept := lasting.Create("kept", draft)

		site.clock.Advance(retention)
		lasting.Get("/api/requests/anonymous").Refused(404, "request_not_found")
		again := lasting.Create("anonymous", otherDraft).Executed(201)
		lasting.Create("anonymous", otherDraft).Replays(again)
		lasting.Create("named", named).Refused(409, "order_exists").Has("order/id", "A")
		brief.Create("kept", draft).Replays(kept)
		lasting.Stored(4, 4)
	})
}

func TestASweepDoesNotFreeAHeldKey(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve(noWaiting)
		old := storetest.RecordFor("key", time.Hour)
		old.Key.Owner = api.DefaultOwner
		storetest.Win(t, s.store, old, storetest.Create("", ""))
		site.clock.Advance(time.Hour)

		release := s.holdCreate("key", draft)
		swept, err := s.store.Sweep(t.Context(), 100)
		testkit.Equal(t, "the sweep", fmt.Sprint(swept, err), "1 <nil>")
		s.Create("key", draft).Refused(409, "request_in_progress")
		first := release().Executed(201)
		s.Create("key", draft).Replays(first)
		s.Stored(2, 2)
	})
}
