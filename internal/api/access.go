package api

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// DefaultOwner owns what is stored while there are no tokens.
const DefaultOwner = "default"

var crossOrigin = http.NewCrossOriginProtection()

// authorize goes by the path rather than the route, so that a new route under
// /api/ cannot be left open.
func (s *server) authorize(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var err error
		if s.Tokens == nil {
			callOf(r).owner, err = DefaultOwner, s.checkAnonymous(r)
		} else if isAPI(r) || r.URL.Path == "/metrics" {
			err = s.checkToken(r)
		}
		if err != nil {
			fail(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) checkToken(r *http.Request) error {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	grant, known := s.Tokens.Check(strings.TrimLeft(token, " "))
	if !known || !strings.EqualFold(scheme, "Bearer") {
		return errUnauthorized
	}
	callOf(r).owner = grant.Owner
	if grant.ReadOnly && r.Method != http.MethodGet && r.Method != http.MethodHead {
		return because(errForbidden, "This token is read-only. Use one that may write.")
	}
	return nil
}

// checkAnonymous keeps web pages from using a server that trusts whoever can
// reach it: by a form post, or by pointing their own host name at loopback.
func (s *server) checkAnonymous(r *http.Request) error {
	if s.LoopbackOnly && !isLoopback(r.Host) {
		return because(errForbidden, "The Host is not a loopback name or address. Call localhost, or start the server with -tokens or -allow-anonymous.")
	}
	if crossOrigin.Check(r) != nil {
		return because(errForbidden, "A web page of another origin cannot write while the server has no tokens. Send this from a program, or from the server's own pages.")
	}
	return nil
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
