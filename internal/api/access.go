package api

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"onceward/internal/tokens"
	"onceward/internal/web"
)

// DefaultOwner owns what is stored while there are no tokens.
const DefaultOwner = "default"

const anyWrite = tokens.Write | tokens.Ship | tokens.Pay | tokens.Erase

// A call is what the API has learned of one request.
type call struct {
	tokens.Caller // Zero on a route that is open to anyone.

	// These affect only how a write's refusal is worded.
	isFact, isPreview bool
}

type callKey struct{}

// callOf returns an empty call for a request that has not been authenticated.
func callOf(r *http.Request) *call {
	if c, ok := r.Context().Value(callKey{}).(*call); ok {
		return c
	}
	return &call{}
}

func isAPI(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == agentsPath
}

// authenticate goes by the path rather than the route, so that a new route under
// /api/ cannot be left open.
func (s *server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var caller tokens.Caller
		var err error
		if s.config.Tokens == nil {
			caller, err = s.anonymous(r)
		} else if isAPI(r) || r.URL.Path == "/metrics" {
			if caller, err = s.bearer(r); err == nil {
				err = s.checkReach(r, caller)
			}
		}
		if err != nil {
			s.fail(w, r, err)
			return
		}
		entry := web.Log(r)
		entry.Owner, entry.Actor = caller.Owner, caller.Name
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callKey{}, &call{Caller: caller})))
	})
}

func (s *server) bearer(r *http.Request) (tokens.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	caller, known := s.config.Tokens.Check(strings.TrimLeft(token, " "))
	if !known || !strings.EqualFold(scheme, "Bearer") {
		return tokens.Caller{}, errUnauthorized
	}
	return caller, nil
}

// checkReach keeps a metrics token from the orders, and an owner's token from the metrics if there are other owners, whom the metrics cover too.
func (s *server) checkReach(r *http.Request, caller tokens.Caller) error {
	switch path := r.URL.Path; {
	case path == "/metrics" && caller.Scopes != tokens.Metrics && s.config.Tokens.SeveralOwners():
		return missingScope(tokens.Metrics)
	case path != "/metrics" && path != "/api/me" && caller.Scopes == tokens.Metrics:
		return missingScope(tokens.Read)
	default:
		return nil
	}
}

var crossOrigin = http.NewCrossOriginProtection()

// anonymous keeps web pages from using a server that trusts whoever can reach
// it: by a form post, or by pointing their own host name at loopback.
func (s *server) anonymous(r *http.Request) (tokens.Caller, error) {
	if s.config.LoopbackOnly && !isLoopback(r.Host) {
		return tokens.Caller{}, web.Explain(errForbidden,
			"The Host is not a loopback name or address. Call localhost, or start the server with -tokens or -allow-anonymous.")
	}
	if crossOrigin.Check(r) != nil {
		return tokens.Caller{}, web.Explain(errForbidden,
			"A web page of another origin cannot write while the server has no tokens. Send this from a program, or from the server's own pages.")
	}
	return tokens.Caller{Owner: DefaultOwner, Scopes: tokens.All}, nil
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// admit comes after authenticate, so that a request without a valid token holds no slot.
func (s *server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isAPI(r) {
			next.ServeHTTP(w, r)
			return
		}
		who := web.Claimant{Owner: callOf(r).Owner, HasQuota: s.config.Tokens != nil && s.config.Tokens.SeveralOwners()}
		if r.Method == http.MethodGet && r.URL.Path == "/api/events" {
			seconds, _ := strconv.Atoi(r.URL.Query().Get("wait"))
			who.Waits = seconds > 0
		}
		s.limiter.Serve(w, r, who, next, s.fail)
	})
}

// require refuses a caller who has none of the scopes.
func (s *server) require(scopes tokens.Scopes) web.Middleware {
	return func(next http.Handler) http.Handler {
		return s.handle(func(w http.ResponseWriter, r *http.Request, caller tokens.Caller) error {
			if !caller.Scopes.HasAny(scopes) {
				return missingScope(scopes)
			}
			next.ServeHTTP(w, r)
			return nil
		})
	}
}

func missingScope(scopes tokens.Scopes) error {
	return web.Explain(errForbidden, fmt.Sprintf("This needs a token with the scope %s. GET /api/me shows this token's scopes.", strings.Join(scopes.Names(), " or ")))
}

func getCaller(_ context.Context, r *http.Request, caller tokens.Caller) ([]byte, error) {
	if err := web.ReadQuery(r).Faults.Err(); err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Owner  string   `json:"owner"`
		Name   string   `json:"name"`
		Scopes []string `json:"scopes"`
	}{caller.Owner, caller.Name, caller.Scopes.Names()})
}
