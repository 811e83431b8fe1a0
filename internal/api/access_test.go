package api_test

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"onceward/internal/api"
	"onceward/internal/store/memory"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/tokens"
)

func writer(owner string) tokens.Caller { return tokens.Caller{Owner: owner, Scopes: tokens.All} }

func serveWithTokens(site site, callers []tokens.Caller, configure ...func(*api.Config)) (server, []string) {
	path := filepath.Join(site.t.TempDir(), "tokens")
	made := make([]string, len(callers))
	for i, caller := range callers {
		var err error
		made[i], err = tokens.Add(path, caller)
		testkit.Must(site.t, err)
	}
	file, err := tokens.Load(path)
	testkit.Must(site.t, err)
	return site.serve(append(configure, func(c *api.Config) { c.Tokens = file })...), made
}

// routes lists the router's, as "METHOD /pattern".
func routes(t *testing.T) (found []string) {
	testkit.Must(t, chi.Walk(api.New(api.Config{Store: memory.New(nil)}), func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		found = append(found, method+" "+pattern)
		return nil
	}))
	return found
}

// bodyFor returns a valid body for a step on an order at revision 1.
func bodyFor(route string) string {
	switch {
	case strings.HasPrefix(route, "GET"):
		return ""
	case strings.HasSuffix(route, "{n}/amend"):
		return `{"expectedRevision":1,"carrier":"x"}`
	case strings.HasSuffix(route, "/steps"):
		return `{"expectedRevision":1,"steps":[{"step":"cancel"}]}`
	case strings.HasSuffix(route, "pay"):
		return `{"expectedRevision":1,"amount":1}`
	case strings.HasPrefix(route, "PATCH"), strings.HasSuffix(route, "/amend"):
		return `{"expectedRevision":1,"note":"x"}`
	case strings.HasSuffix(route, "/ship"), strings.HasSuffix(route, "/return"), strings.HasSuffix(route, "/adjust"):
		return `{"expectedRevision":1,"lines":[{"line":1,"quantity":1}]}`
	default:
		return `{"expectedRevision":1}`
	}
}

func TestEachScopeAllowsItsStepsAndNoOthers(t *testing.T) {
	t.Parallel()
	allows := map[tokens.Scopes]string{
		tokens.Write: "/api/orders /api/orders/{id} confirm cancel amend adjust reopen steps void",
		tokens.Ship:  "ship fulfill return shipments/{n}/amend shipments/{n}/reverse returns/{n}/reverse void",
		tokens.Pay:   "pay repay payments/{n}/reverse void",
		tokens.Erase: "erase void",
	}
	for scope, steps := range allows {
		s, made := serveWithTokens(inMemory(t), []tokens.Caller{{Owner: "shop", Name: "till", Scopes: tokens.Read | scope}})
		c := s.As(made[0])
		c.Get("/api/me").Has("owner", "shop").Has("name", "till").Has("scopes", `["read","`+scope.Names()[0]+`"]`)
		for _, route := range routes(t) {
			method, pattern, _ := strings.Cut(route, " ")
			if method == http.MethodGet || pattern == "/mcp" {
				continue
			}
			answer := c.Do(method, strings.NewReplacer("{", "", "}", "").Replace(pattern), route, bodyFor(route))
			if slices.Contains(strings.Fields(steps), strings.TrimPrefix(strings.TrimPrefix(pattern, "/api/orders/{id}/"), "/api/requests/{key}/")) {
				testkit.Equal(t, route+" is forbidden", answer.Status == 403, false)
			} else {
				answer.Refused(403, "forbidden").Says("detail", "scope")
			}
		}
	}
}

func TestEventsAndTheLogNameTheActor(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s, made := serveWithTokens(site, []tokens.Caller{{Owner: "shop", Name: "Front desk", Scopes: tokens.Default}, writer("shop")})
		s.As(made[1]).Act(s.As(made[0]).Create("key", draft), "confirm", "").Is(200)
		s.As(made[1]).Get("/api/events").Has("events/0/actor", "Front desk").Has("events/1/actor", "")
		s.log.lineWith(t, `"owner":"shop","actor":"Front desk"`)
	})
}

func TestNoRouteIsOpenToTheWrongToken(t *testing.T) {
	eachStore(t, func(t *testing.T, site site) {
		s, made := serveWithTokens(site, []tokens.Caller{writer("shop"), {Owner: "shop", Scopes: tokens.Read}, writer("rival")})
		owner, reader, rival := s.As(made[0]), s.As(made[1]), s.As(made[2])
		private := apitest.DraftWith(`"id":"private","status":"confirmed"`)
		first := owner.Create("key", private).Executed(201)

		walked := 0
		for _, route := range routes(t) {
			method, pattern, _ := strings.Cut(route, " ")
			if !strings.HasPrefix(pattern, "/api/") {
				continue
			}
			walked++
			path := strings.NewReplacer("{id}", "private", "{key}", "key", "{n}", "1").Replace(pattern)
			body := bodyFor(route)
			send := func(c apitest.Client) apitest.Answer { return c.Do(method, path, route, body) }

			for _, stranger := range []apitest.Client{s.Client, s.As("guess"), s.As(""), s.With("Authorization", "Basic "+made[0])} {
				send(stranger).Refused(401, "unauthorized")
			}
			if method == http.MethodGet {
				send(reader).Is(200)
			} else {
				send(reader).Refused(403, "forbidden")
			}
			answer := send(rival)
			if strings.Contains(pattern, "{id}") {
				answer.Refused(404, "order_not_found")
			}
			testkit.Equal(t, route+" shows the rival an order", strings.Contains(string(answer.Body), "private"), false)
		}
		testkit.Equal(t, "some routes were walked", walked > 0, true)

		reader.Create("key", private).Refused(403, "forbidden")
		s.With("Authorization", "bearer  "+made[0]).Create("key", private).Replays(first)
		owner.Stored(1, 2)
		s.Get("/api/absent").Refused(401, "unauthorized")
		s.Get("/metrics").Refused(401, "unauthorized")
		reader.Get("/metrics").Refused(403, "forbidden")
		for _, open := range []string{"/healthz", "/readyz", "/openapi.yaml"} {
			s.Get(open).Is(200)
		}
		testkit.Equal(t, "the log holds a token", strings.Contains(s.log.String(), "onceward_"), false)
	})
}

func TestTwoOwnersUseOneKeyAndOneID(t *testing.T) {
	eachStore(t, func(_ *testing.T, site site) {
		s, made := serveWithTokens(site, []tokens.Caller{writer(api.DefaultOwner), writer("rival")})
		shop, rival, named := s.As(made[0]), s.As(made[1]), apitest.DraftWith(`"id":"A"`)
		beforeTokens := site.serve().Create("old", draft)
		shop.Create("old", draft).Replays(beforeTokens)

		release := s.hold("Commit", func() apitest.Answer { return shop.Create("key", named) })
		rival.Get("/api/requests/key").Refused(404, "request_not_found")
		theirs := rival.Create("key", named).Executed(201)
		ours := release().Executed(201)
		shop.Create("key", named).Replays(ours)
		rival.Create("key", named).Replays(theirs)

		rival.Get("/api/events?cursor="+shop.Get("/api/events?limit=1").At("nextCursor")).Refused(410, "cursor_expired")
		rival.Get("/api/orders?cursor="+shop.Get("/api/orders?limit=1").At("nextCursor")).Invalid("parameter", "cursor")
		shop.Stored(2, 2)
		rival.Stored(1, 1)
	})
}

func TestWithoutTokensOtherOriginsCannotWrite(t *testing.T) {
	t.Parallel()
	s := inMemory(t).serve()
	for _, page := range []apitest.Client{s.With("Origin", "https://elsewhere.example"), s.With("Origin", "null"), s.With("Sec-Fetch-Site", "same-site")} {
		page.Create("key", draft).Refused(403, "forbidden")
		page.Void("key").Refused(403, "forbidden")
	}
	s.Stored(0, 0)
	s.With("Origin", s.URL).Create("key", draft).Executed(201)
}

func TestOnLoopbackOtherHostsAreRefused(t *testing.T) {
	t.Parallel()
	guarded, open := inMemory(t).serve(func(c *api.Config) { c.LoopbackOnly = true }), inMemory(t).serve()
	for _, host := range []string{"localhost", "LOCALHOST.:80", "shop.localhost:1", "127.8.9.1:8080", "[::1]", "[::1]:8080"} {
		guarded.With("Host", host).Get("/api/orders").Is(200)
	}
	for _, host := range []string{"rebound.example", "localhost.example:8080", "127.0.0.1.example", "notlocalhost", "0.0.0.0"} {
		guarded.With("Host", host).Get("/api/orders").Refused(403, "forbidden")
		open.With("Host", host).Get("/api/orders").Is(200)
	}
}
