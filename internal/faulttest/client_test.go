package faulttest

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type storedOrder struct {
	ID       string `json:"id"`
	Revision int    `json:"revision"`
	Status   string `json:"status"`
}

type wholeOrder struct {
	storedOrder
	Items     []units `json:"items"`
	Shipments []struct {
		Lines []units `json:"lines"`
	} `json:"shipments"`
	Returns  []struct{} `json:"returns"`
	Payments []struct{} `json:"payments"`
}

type units struct {
	Quantity int `json:"quantity"`
}

type entry struct {
	OrderID string  `json:"orderId"`
	Gross   float64 `json:"gross,string"` // Every amount here is in halves, which a float keeps exact.
	Paid    float64 `json:"paid,string"`
}

type event struct {
	OrderID  string `json:"orderId"`
	Revision int    `json:"revision"`
	Type     string `json:"type"`
	Key      string `json:"idempotencyKey"`
}

// An answer has the members of any route's.
type answer struct {
	Error     string     `json:"error"`
	Retryable bool       `json:"retryable"`
	Order     wholeOrder `json:"order"`
	Request   struct {
		Response struct {
			Body jsontext.Value `json:"body"`
		} `json:"response"`
	} `json:"request"`
	Orders []struct {
		Order wholeOrder `json:"order"`
	} `json:"orders"`
	Entries    []entry `json:"entries"`
	Events     []event `json:"events"`
	NextCursor string  `json:"nextCursor"`

	lost   bool
	header http.Header
	body   []byte
}

func (a answer) final() bool { return !a.lost && !a.Retryable }

type message struct{ method, path, key, body string }

// A caller speaks for one owner.
type caller struct {
	*cluster
	token string
}

// send makes one attempt, on any replica. With hangUp, it leaves once the request is out.
func (c caller) send(random *rand.Rand, m message, hangUp bool) answer {
	ctx, cancel := context.WithTimeout(c.t.Context(), 30*time.Second)
	defer cancel()
	if hangUp {
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
			WroteRequest: func(httptrace.WroteRequestInfo) { time.AfterFunc(300*time.Microsecond, cancel) },
		})
	}
	request, err := http.NewRequestWithContext(ctx, m.method, c.replicas[random.IntN(len(c.replicas))].URL()+m.path, strings.NewReader(m.body))
	if err != nil {
		panic(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	if m.key != "" {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Idempotency-Key", m.key)
		request.GetBody = nil // Or Go would resend it by itself, unknown to the history.
	}
	c.attempts.Add(1)
	response, err := c.client.Do(request)
	if err != nil {
		return answer{lost: true}
	}
	defer func() { _ = response.Body.Close() }()
	a := answer{header: response.Header}
	if a.body, err = io.ReadAll(response.Body); err != nil || hangUp {
		return answer{lost: true}
	}
	if err := json.Unmarshal(a.body, &a); err != nil || response.StatusCode == http.StatusInternalServerError {
		c.t.Errorf("%v: %s (%v)", m, a.body, err)
	}
	return a
}

// retry does as the docs say: the same request again, after Retry-After or a growing pause.
func (c caller) retry(random *rand.Rand, what fmt.Stringer, attempt func() answer) answer {
	stuck := time.Now().Add(2 * time.Minute)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		a := attempt()
		if a.final() || c.t.Failed() {
			return a
		}
		if time.Now().After(stuck) {
			c.t.Errorf("%s is stuck: %s", what, a.body)
		}
		seconds, _ := strconv.Atoi(a.header.Get("Retry-After"))
		time.Sleep(time.Duration(seconds)*time.Second + time.Duration(random.Int64N(int64(pause))))
	}
}

func (m message) String() string { return m.method + " " + m.path + " " + m.key }

func (c caller) get(random *rand.Rand, path string) answer {
	m := message{method: http.MethodGet, path: path}
	return c.retry(random, m, func() answer { return c.send(random, m, false) })
}
