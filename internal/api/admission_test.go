package api_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/tokens"
)

func inFlight(slots int) func(*api.Config) {
	return func(c *api.Config) { c.Limits.InFlight = slots }
}

func TestPastTheLimitRequestsAreShedAndHealthStillAnswers(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s := site.serve(inFlight(2))
		first, second := s.holdCreate("1", draft), s.holdCreate("2", draft)
		testkit.Together(20, func(int) apitest.Answer { return s.Create("3", draft).Refused(503, "unavailable") })
		s.Get("/api/absent").Refused(503, "unavailable")
		for _, path := range []string{"/healthz", "/readyz", "/metrics"} {
			s.Get(path).Is(200)
		}
		first().Executed(201)
		second().Executed(201)
		s.Create("3", draft).Executed(201)
		s.Stored(3, 3)
	})
}

func TestWaitingDuplicatesLeaveSlotsForOthers(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve(inFlight(4))
	release := s.holdCreate("stalled", draft)
	answers := make(chan apitest.Answer)
	for range 3 {
		go func() { answers <- s.Create("stalled", draft) }()
	}
	(<-answers).Refused(409, "request_in_progress")
	(<-answers).Refused(409, "request_in_progress")
	s.NewOrder()
	first := release()
	(<-answers).Replays(first)
}

func largeOrder(id string) string {
	line := `{"sku":"A","name":"` + strings.Repeat("n", 250) + `","quantity":1,"unitPrice":1}`
	return `{"id":"` + id + `","currency":"GBP","items":[` + strings.Repeat(line+",", 299) + line + `]}`
}

func TestLargeBodiesAndAnswersShareOneBudgetThatSmallOnesDoNotNeed(t *testing.T) {
	t.Parallel()
	site := inMemory(t)
	site.serve().Create("stored", largeOrder("stored")).Executed(201)
	// A large order of about 90 KB holds about 450 KB beyond its allowance, so one fits.
	s := site.serve(func(c *api.Config) { c.Limits.Memory = 520 << 10 })

	for round := range 3 {
		id := fmt.Sprint("large-", round)
		release := s.holdCreate(id, largeOrder(id))
		s.Create("second", largeOrder("second")).Refused(503, "unavailable")
		s.Get("/api/orders/stored").Refused(503, "unavailable")
		s.Step("confirm", "stored", "confirm", 1).Refused(503, "unavailable")
		s.Void("stored").Refused(503, "unavailable")
		s.NewOrder()
		release().Executed(201)
		s.reports(fmt.Sprint(`onceward_attempts_total{outcome="executed"} `, 2*round+2))
	}
	s.Get("/api/orders/stored").Is(200)
	s.Stored(7, 7)
}

// promise sends a request's headers and the start of its body.
func promise(t *testing.T, s server, length int, start string, headers ...string) *net.TCPConn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /api/orders HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: key\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s\r\n%s",
		length, strings.Join(headers, ""), start)
	testkit.Must(t, err)
	return conn.(*net.TCPConn)
}

// stall returns once a handler is reading a body that never comes. That is when net/http says to continue.
func stall(t *testing.T, s server, length int) {
	conn := promise(t, s, length, "", "Expect: 100-continue\r\n")
	line, err := bufio.NewReader(conn).ReadString('\n')
	testkit.Must(t, err)
	testkit.Equal(t, "the server's first line", line, "HTTP/1.1 100 Continue\r\n")
}

// answerOn returns the status and retryable of a refusal.
func answerOn(t *testing.T, conn net.Conn) string {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	testkit.Must(t, err)
	var problem struct{ Retryable bool }
	testkit.Must(t, errors.Join(json.NewDecoder(response.Body).Decode(&problem), response.Body.Close()))
	return fmt.Sprint(response.StatusCode, problem.Retryable)
}

func TestABodyIsJudgedByWhatArrives(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve(func(c *api.Config) { c.Limits.Memory = 5 << 20 })
	testkit.Equal(t, "for a promise of too much", answerOn(t, promise(t, s, 1<<30, "{")), "413 false")

	testkit.Equal(t, "for a caller that reads only once it has sent it all", answerOn(t, promise(t, s, 20<<20, strings.Repeat(" ", 20<<20))), "413 false")

	cutShort := promise(t, s, len(draft)+1, draft)
	testkit.Must(t, cutShort.CloseWrite())
	testkit.Equal(t, "for a body cut short", answerOn(t, cutShort), "400 true")

	for range 5 {
		stall(t, s, 2<<20) // These hold neither the budget nor the key.
	}
	chunked := func(size int) apitest.Answer {
		request := s.NewRequest("POST", "/api/orders", "key", draft)
		request.ContentLength, request.Body = -1, io.NopCloser(strings.NewReader(draft+strings.Repeat(" ", size-len(draft))))
		return s.Send(request)
	}
	chunked(2 << 20).Executed(201)
	s.reports(`onceward_attempts_total{outcome="executed"} 1`)
	chunked(2<<20+1).Refused(413, "body_too_large")
	s.Stored(1, 1)
}

func TestOneOwnerHoldsAtMostHalfOfTheSlots(t *testing.T) {
	t.Parallel()
	s, made := serveWithTokens(inMemory(t), []tokens.Caller{writer("greedy"), writer("shop"), {Owner: "shop", Scopes: tokens.Metrics}}, inFlight(4))
	greedy, shop := s.As(made[0]), s.As(made[1])
	for range 8 {
		promise(t, s, 100, "{") // With no token, these hold nothing.
	}
	testkit.Eventually(t, "the server has seen them all", func() bool { return strings.Count(s.log.String(), `"status":401`) == 8 })
	var held []func() apitest.Answer
	for _, key := range []string{"1", "2"} {
		held = append(held, s.hold("Commit", func() apitest.Answer { return greedy.Create(key, draft) }))
	}
	greedy.Create("3", draft).Refused(503, "unavailable").Says("detail", "share")
	shop.NewOrder()
	testkit.Equal(t, "it is counted", strings.Contains(string(s.As(made[2]).Get("/metrics").Body), "onceward_owner_share_refusals_total 1\n"), true)
	for _, release := range held {
		release().Executed(201)
	}
}

func TestOneOwnerHoldsAtMostHalfOfTheMemory(t *testing.T) {
	t.Parallel()
	s, made := serveWithTokens(inMemory(t), []tokens.Caller{writer("greedy"), writer("shop")}, func(c *api.Config) { c.Limits.Memory = 1100 << 10 })
	greedy, shop := s.As(made[0]), s.As(made[1])
	greedy.Create("stored", largeOrder("stored")).Executed(201)
	release := s.hold("Commit", func() apitest.Answer { return greedy.Create("held", largeOrder("held")) })
	greedy.Get("/api/orders/stored").Refused(503, "unavailable").Says("detail", "share")
	shop.Create("key", largeOrder("A")).Executed(201)
	release().Executed(201)
}

func TestAnOwnersLargeBodiesTakeTurns(t *testing.T) {
	t.Parallel()
	s, made := serveWithTokens(inMemory(t), []tokens.Caller{writer("greedy"), writer("shop")}, deadline(time.Second))
	greedy := s.As(made[0])
	release := s.hold("Commit", func() apitest.Answer { return greedy.Create("first", largeOrder("first")) })
	greedy.Create("second", largeOrder("second")).Refused(503, "unavailable").Says("detail", "share")
	greedy.NewOrder()
	release()
	greedy.Create("second", largeOrder("second")).Executed(201)
}

func TestAnOwnersLongReadsTakeTurnsAndLeaveRoomForEverythingElse(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		const slots = 16 // An owner has half of them, and its long reads half of those.
		s, made := serveWithTokens(site, []tokens.Caller{writer("busy"), writer("other")}, func(c *api.Config) { c.Limits.InFlight = slots })
		busy, other := s.As(made[0]), s.As(made[1])
		release := s.hold("Entries", func() apitest.Answer { return busy.Get("/api/ledger/totals") })

		answers := make(chan apitest.Answer)
		for range slots / 4 {
			go func() { answers <- busy.Get("/api/ledger/totals") }()
		}
		if runtime.GOMAXPROCS(0) < 4 { // With more cores, the others have turns of their own, and finish.
			(<-answers).Refused(503, "unavailable")
			busy.Get("/api/orders.csv").Refused(503, "unavailable")
		} else {
			<-answers
		}
		busy.Get("/api/orders").Is(200)
		busy.Create("create", draft).Is(201)
		other.Get("/api/ledger/totals").Is(200)
		other.Get("/api/orders.csv").Is(200)

		release().Is(200)
		for range slots/4 - 1 {
			testkit.Equal(t, "a waiting sum is answered", (<-answers).Status != 0, true)
		}
	})
}
