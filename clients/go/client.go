// Package onceward is the client for Onceward. It retries a write with the same
// key until the answer is final, and it never sends one again on a revision that
// nobody reviewed.
//
//	shop, err := onceward.New("http://127.0.0.1:8080", onceward.Config{Token: token})
//	order, err := shop.Create(ctx, draft, onceward.WithKey("checkout:1042"))
//	order, err = shop.Confirm(ctx, order, onceward.Step{})
//
// A write's error is a [*Refused] or an [*OutcomeUnknown], unless nothing was sent.
package onceward

// go run shares CI's build cache, and keeps the generator out of this module's requirements.
//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config generate.yaml ../../openapi.yaml

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Config is a client's settings. The zero value works.
type Config struct {
	Token string
	// Patience is how long a call is retried. Zero means two minutes.
	Patience time.Duration
	// Transport may be nil, for one that keeps enough connections for concurrent calls.
	Transport http.RoundTripper
}

// A Client is safe to use from many goroutines.
type Client struct {
	url      string // It ends with a slash.
	patience time.Duration
	http     *http.Client
	// authorize holds the token, so that printing a Client does not show it.
	authorize func(http.Header)
}

// New returns a client of the server at a URL, which may have a path.
func New(serverURL string, config Config) (*Client, error) {
	u, err := url.Parse(serverURL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(serverURL, "?#") {
		return nil, errors.New("onceward: the URL must be like http://127.0.0.1:8080, with no password and no query")
	}
	token := strings.TrimSpace(config.Token)
	if !isPrintable(token) || strings.Contains(token, " ") {
		return nil, errors.New("onceward: the token holds a space or another character that no token has")
	}
	if config.Transport == nil {
		config.Transport = &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 256, IdleConnTimeout: 90 * time.Second}
	}
	return &Client{
		url: strings.TrimRight(serverURL, "/") + "/", patience: cmp.Or(config.Patience, 2*time.Minute),
		// A redirect could turn a write into a read.
		http: &http.Client{Transport: config.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		authorize: func(header http.Header) {
			if token != "" {
				header.Set("Authorization", "Bearer "+token)
			}
		},
	}, nil
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' })
}
