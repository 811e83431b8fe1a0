// Package apitest calls a server as an integrator would, and checks every
// answer against openapi.yaml.
package apitest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"
)

// Draft is a small order that can be confirmed. Its total is 13.00.
const Draft = `{"currency":"GBP","items":[{"sku":"MUG","quantity":2,"unitPrice":"6.50"}]}`

// DraftWith returns Draft with more members, given as JSON.
func DraftWith(members string) string { return "{" + members + "," + Draft[1:] }

// Go's client resends a keyed POST when a reused connection dies, which would hide attempts from a test.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// A Client is safe to use from many goroutines.
type Client struct {
	T      testing.TB
	URL    string
	header http.Header
}

// With returns a client that also sends this header, in place of any default.
func (c Client) With(name string, values ...string) Client {
	if c.header = c.header.Clone(); c.header == nil {
		c.header = http.Header{}
	}
	c.header[http.CanonicalHeaderKey(name)] = values
	return c
}

// As returns a client that sends this token.
func (c Client) As(token string) Client { return c.With("Authorization", "Bearer "+token) }

// NewRequest builds what Do would send. An empty key or body is left out.
func (c Client) NewRequest(method, path, key, body string) *http.Request {
	request, err := http.NewRequest(method, c.URL+path, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	for name, values := range c.header {
		request.Header[name] = values
	}
	request.Host = c.header.Get("Host")
	return request
}

// Send returns an answer of status 0 if none came.
func (c Client) Send(request *http.Request) Answer {
	c.T.Helper()
	answer := Answer{t: c.T}
	response, err := client.Do(request)
	if err == nil {
		answer.Body, err = io.ReadAll(response.Body)
		_ = response.Body.Close()
	}
	if err != nil {
		return Answer{t: c.T, Body: []byte(err.Error())}
	}
	answer.Status, answer.Header = response.StatusCode, response.Header
	_ = json.Unmarshal(answer.Body, &answer.json) // The contract says whether it had to be JSON.
	if err := validateAnswer(request, answer); err != nil {
		c.T.Errorf("%s %s: the answer breaks openapi.yaml: %v", request.Method, request.URL.Path, err)
	}
	return answer
}

// Do sends one request.
func (c Client) Do(method, path, key, body string) Answer {
	c.T.Helper()
	return c.Send(c.NewRequest(method, path, key, body))
}

// Get reads a path.
func (c Client) Get(path string) Answer {
	c.T.Helper()
	return c.Do(http.MethodGet, path, "", "")
}

// Create posts an order.
func (c Client) Create(key, body string) Answer {
	c.T.Helper()
	return c.Do(http.MethodPost, "/api/orders", key, body)
}

// NewOrder creates a Draft with a new key, and returns its ID.
func (c Client) NewOrder() string {
	c.T.Helper()
	return c.Create(uuid.NewString(), Draft).Is(http.StatusCreated).At("order/id")
}

// Step confirms, fulfills or cancels.
func (c Client) Step(key, id, step string, revision int) Answer {
	c.T.Helper()
	return c.Do(http.MethodPost, "/api/orders/"+id+"/"+step, key, fmt.Sprintf(`{"expectedRevision":%d}`, revision))
}

// Act takes any step on an order as an answer showed it, with a new key. members is JSON, or nothing.
func (c Client) Act(seen Answer, step, members string) Answer {
	c.T.Helper()
	body := strings.TrimSuffix(`{"expectedRevision":`+seen.At("order/revision")+","+members, ",") + "}"
	return c.Do(http.MethodPost, "/api/orders/"+url.PathEscape(seen.At("order/id"))+"/"+step, uuid.NewString(), body)
}

// Edit patches members, given as JSON, with a new key.
func (c Client) Edit(id string, revision int, members string) Answer {
	c.T.Helper()
	return c.Do(http.MethodPatch, "/api/orders/"+id, uuid.NewString(), fmt.Sprintf(`{"expectedRevision":%d,%s}`, revision, members))
}

// Void gives up on a key, which must be safe in a path.
func (c Client) Void(key string) Answer {
	c.T.Helper()
	return c.Do(http.MethodPost, "/api/requests/"+key+"/void", "", "")
}

// All follows the list of "orders" or "events" to its end, and returns one member of each row.
func (c Client) All(noun, query, member string) []string {
	c.T.Helper()
	var rows []string
	for cursor := ""; ; {
		page := c.Get("/api/" + noun + "?" + query + "&cursor=" + cursor).Is(http.StatusOK)
		more := page.Each(noun, member)
		rows = append(rows, more...)
		if cursor = page.At("nextCursor"); cursor == "" || len(more) == 0 {
			return rows
		}
	}
}

// Stored checks the number of business effects.
func (c Client) Stored(orders, events int) {
	c.T.Helper()
	gotOrders, gotEvents := len(c.All("orders", "limit=500", "id")), len(c.All("events", "limit=500", "id"))
	if gotOrders != orders || gotEvents != events {
		c.T.Errorf("the store holds %d orders and %d events, want %d and %d", gotOrders, gotEvents, orders, events)
	}
}
