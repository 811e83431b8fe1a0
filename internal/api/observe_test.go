package api_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/google/uuid"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestACorrelationIDDecidesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		first := s.With("X-Correlation-ID", "old").Create("key", draft).Executed(201)
		retry := s.With("X-Correlation-ID", "new").Create("key", draft).Replays(first)
		testkit.Equal(t, "IDs", retry.Header.Get("X-Correlation-ID")+" "+retry.Header.Get("X-Original-Correlation-ID"), "new old")
		s.With("X-Correlation-ID", "old").Create("another key", draft).Executed(201)
		s.Stored(2, 2)
	})
}

func TestWhereACorrelationIDComesFrom(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	trace, parent, longest := strings.Repeat("ab", 16), "-00f067aa0ba902b7-01", strings.Repeat("x", 128)
	for _, c := range []struct{ header, traceparent, want string }{
		{longest, "00-" + trace + parent, longest},
		{longest + "x", "00-" + trace + parent, trace},
		{"two words", "01-" + trace + parent + "-more", trace},
		{"é", "00-" + trace + parent + "-more", ""},
		{"", "ff-" + trace + parent, ""},
		{"", "00-" + strings.ToUpper(trace) + parent, ""},
		{"", "00-" + strings.Repeat("0", 32) + parent, ""},
		{"", "00-" + trace + "-0000000000000000-01", ""},
	} {
		got := s.With("X-Correlation-ID", c.header).With("traceparent", c.traceparent).Get("/healthz").Header.Get("X-Correlation-ID")
		if isNew := len(got) == 36 && uuid.Validate(got) == nil; got != c.want && (c.want != "" || !isNew) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestEveryAnswerAndItsLogLineCarryTheCorrelationID(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s := site.serve()
		private := apitest.DraftWith(`"id":"A","note":"confidential"`)
		check := func(method, path, key, body string, status int, logged string) {
			id := uuid.NewString()
			answer := s.With("X-Correlation-ID", id).Do(method, path, key, body).Is(status)
			testkit.Equal(t, "the answer's ID", answer.Header.Get("X-Correlation-ID"), id)
			if line := s.log.lineWith(t, `"correlationId":"`+id); !strings.Contains(line, logged) || !strings.Contains(line, fmt.Sprint(`"status":`, status)) {
				t.Errorf("the line lacks %s: %s", logged, line)
			}
		}
		s.store.tap("Commit", func() error { panic("a bug") })
		check("POST", "/api/orders", "k", private, 500, `"idempotencyKey":"k","outcome":"failed","error":"panic: a bug`)
		check("POST", "/api/orders", "k", private, 201, `"idempotencyKey":"k","outcome":"executed"`)
		check("POST", "/api/orders", "k", private, 201, `"outcome":"replayed"`)
		check("POST", "/api/orders", "l", private, 409, `"outcome":"refused"`)
		check("POST", "/api/orders", "m", strings.Repeat(" ", 2<<20+1), 413, `"idempotencyKey":"m"`)
		check("GET", "/absent", "", "", 404, "/absent")
		check("DELETE", "/api/orders", "", "", 405, "DELETE")
		testkit.Equal(t, "the log holds a body", strings.Contains(s.log.String(), "confidential"), false)
	})
}

func TestAtWarnOnlyFailuresAreLogged(t *testing.T) {
	t.Parallel()
	log := &logBuffer{}
	s := inMemory(t).serve(func(c *api.Config) {
		c.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelWarn}))
	})
	s.NewOrder()
	s.Get("/absent")
	s.store.tap("Commit", down)
	s.With("X-Correlation-ID", "trace").Create("key", draft)
	line := log.lineWith(t, "correlationId=trace owner=default idempotencyKey=key outcome=failed")
	testkit.Equal(t, "the log", log.String(), line)
}

func TestMetricsTellAttemptsFromEffects(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve(noWaiting)
	named := apitest.DraftWith(`"id":"private"`)
	release := s.holdCreate("private", named)
	s.reports("onceward_claims_held 1")
	s.Create("private", named)
	release()
	s.Create("private", named)
	s.Create("private", named)
	s.Create("private", draft)
	s.Void("voided")
	s.Create("voided", draft)
	s.Step("stale", "private", "confirm", 9)
	s.Create("", draft)
	s.store.tap("Commit", down)
	s.Create("failed", draft)
	s.Do("PRIVATE", "/private", "", "")

	for outcome, count := range map[string]int{"executed": 1, "replayed": 2, "reused": 1, "in_progress": 1, "voided": 1, "refused": 1, "failed": 1} {
		s.reports(fmt.Sprintf(`onceward_attempts_total{outcome=%q} %d`, outcome, count))
	}
	s.reports("onceward_claims_held 0")
	s.reports(`onceward_request_duration_seconds_count{method="POST",route="/api/orders/{id}/confirm",status="409"} 1`)
	testkit.Equal(t, "a label holds a caller's text", strings.Contains(strings.ToLower(string(s.Get("/metrics").Body)), "private"), false)
}

func TestTheLogHasBothTracingIDsAndNoQueryValue(t *testing.T) {
	t.Parallel()
	s, trace := inMemory(t).serve(), strings.Repeat("ab", 16)
	traced := s.With("X-Correlation-ID", "mine").With("traceparent", "00-"+trace+"-00f067aa0ba902b7-01")
	s.Get("/api/orders?q=confidential").Is(200)
	traced.Get("/api/orders?access_token=confidential").Is(422)
	s.log.lineWith(t, `"correlationId":"mine","traceId":"`+trace)
	testkit.Equal(t, "the log holds a query", strings.Contains(s.log.String(), "confidential"), false)
}

func TestNoAnswerMayBeCachedOrSniffed(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	for _, answer := range []apitest.Answer{s.Create("key", draft), s.Create("key", draft), s.Create("key", otherDraft), s.Get("/api/orders"), s.Get("/api/orders.csv")} {
		testkit.Equal(t, "headers", answer.Header.Get("Cache-Control")+" "+answer.Header.Get("X-Content-Type-Options"), "no-store nosniff")
	}
}
