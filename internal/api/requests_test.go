package api_test

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"onceward/internal/testkit/apitest"
)

func TestAKeyCanBeLookedUpAtEachStage(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		keys := []string{"erp/2026 #7?", "100%", "a b", "%2F", "a+b", "clé 🔑", `"quoted"`}
		for _, key := range keys {
			path := "/api/requests/" + url.PathEscape(key)
			s.Get(path).Refused(404, "request_not_found")
			release := s.holdCreate("", apitest.DraftWith(`"requestId":`+strconv.Quote(key)))
			s.Get(path).Has("request/state", "processing").Has("request/key", key).Has("request/expiresAt", "")
			first := release().Executed(201)
			found := s.Get(path).Has("request/state", "completed").Has("request/key", key).
				Has("request/method", "POST").Has("request/path", "/api/orders").Has("request/correlationId", first.Header.Get("X-Correlation-ID")).
				Has("request/response/status", "201").Has("request/response/body/order", first.At("order"))
			s.Void(url.PathEscape(key)).Refused(409, "request_completed").Has("request", found.At("request"))
		}
		for _, bad := range []string{"%20", "%00", "%FF", "%2E", strings.Repeat("k", 256), strings.Repeat("é", 101)} {
			s.Get("/api/requests/"+bad).Invalid("parameter", "key")
			s.Void(bad).Invalid("parameter", "key")
		}
		s.Stored(len(keys), len(keys))
	})
}

func TestAfterAVoidNoCopyTakesEffect(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s, other := site.serve(), site.serve()
		here, there := s.holdCreate("key", draft), other.holdCreate("key", draft)
		voided := s.Void("key").Is(200).Has("request/state", "voided").Has("request/method", "")
		s.Create("key", otherDraft).Refused(409, "request_voided")
		here().Refused(409, "request_voided")
		there().Refused(409, "request_voided")
		other.Create("key", draft).Refused(409, "request_voided")
		other.Void("key").Is(200).Has("request", voided.At("request"))
		other.Get("/api/requests/key").Has("request", voided.At("request"))
		s.Stored(0, 0)
	})
}

func TestAVoidThatIsOvertakenSaysSo(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve()
		void := s.hold("Commit", func() apitest.Answer { return s.Void("key") })
		first := s.Create("key", draft).Executed(201)
		void().Refused(409, "request_completed").Has("request/response/body/order", first.At("order"))
		s.Create("key", draft).Replays(first)

		s.store.tap("Commit", down)
		s.Void("unsure").Refused(503, "unavailable")
		s.Stored(1, 1)
	})
}
