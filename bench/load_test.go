package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"onceward/internal/testkit"
)

// A request is all that varies between requests. With no body it is a GET.
type request struct{ path, key, body string }

// appendTo takes an empty token for a server that has none.
func (r request) appendTo(b []byte, token string) []byte {
	const start = " HTTP/1.1\r\nHost: localhost\r\n"
	parts := []string{"GET ", r.path, start}
	if r.body != "" {
		parts = []string{"POST ", r.path, start, "Content-Type: application/json\r\nIdempotency-Key: ", r.key, "\r\nContent-Length: ", strconv.Itoa(len(r.body)), "\r\n"}
	}
	for _, part := range parts {
		b = append(b, part...)
	}
	if token != "" {
		b = fmt.Appendf(b, "Authorization: Bearer %s\r\n", token)
	}
	return append(append(b, "\r\n"...), r.body...)
}

// A caller is one connection. It speaks HTTP by hand, because net/http's client
// would take as much of the shared cores as a server does, and flatten every ratio.
type caller struct {
	address, token string
	conn           net.Conn
	reader         *bufio.Reader
	buffer         []byte

	retryAfter int // Seconds, from the last answer that had it.
}

func (c *caller) send(r request) (status int, err error) {
	if c.conn == nil {
		if c.conn, err = net.Dial("tcp", c.address); err != nil {
			return 0, err
		}
		c.reader = bufio.NewReader(c.conn)
	}
	c.buffer = r.appendTo(c.buffer[:0], c.token)
	_ = c.conn.SetDeadline(time.Now().Add(time.Minute))
	_, _ = c.conn.Write(c.buffer) // A refusal may come before it is all sent.

	line, err := c.reader.ReadSlice('\n')
	if err != nil {
		c.close()
		return 0, err
	}
	status, _ = strconv.Atoi(string(line[len("HTTP/1.1 "):][:3]))
	length, closing := 0, false
	for err == nil && len(line) > len("\r\n") {
		line, err = c.reader.ReadSlice('\n')
		if value, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		}
		if value, ok := bytes.CutPrefix(line, []byte("Retry-After: ")); ok {
			c.retryAfter, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		}
		closing = closing || bytes.HasPrefix(line, []byte("Connection: close"))
	}
	if err == nil {
		_, err = c.reader.Discard(length)
	}
	if closing || err != nil {
		c.close()
	}
	return status, err
}

func (c *caller) close() {
	if c.conn != nil {
		_ = c.conn.Close()
		c.conn = nil
	}
}

// A load is callers that each send their next request as soon as they have an answer.
type load struct {
	next      func(i int) request
	token     string
	callers   int           // Zero means 64.
	count     int           // Zero means until the time is up.
	duration  time.Duration // Zero means until the count is reached, or for 20 minutes.
	revisions int           // How many each success makes. Zero means 1.
	shedding  bool          // Whether 503 is an expected answer.
	patient   bool          // Whether a caller honours Retry-After.
	warmUp    time.Duration // The start of the duration, which is not measured.
}

type outcome struct {
	served, shed []time.Duration // Sorted.
	elapsed      time.Duration
	successes    int // Those of the warm-up too.
}

func (l load) run(b *testing.B, url string) outcome {
	var taken atomic.Int64
	start := time.Now()
	end, count := start.Add(cmp.Or(l.duration, 20*time.Minute)), cmp.Or(l.count, math.MaxInt)
	start = start.Add(l.warmUp)
	var all outcome
	for _, one := range testkit.Together(cmp.Or(l.callers, 64), func(int) (o outcome) {
		c := caller{address: strings.TrimPrefix(url, "http://"), token: l.token}
		defer c.close()
		for sent := time.Now(); sent.Before(end); sent = time.Now() {
			i := int(taken.Add(1)) - 1
			if i >= count {
				break
			}
			status, err := c.send(l.next(i))
			now := time.Now()
			// A load with a count measures every answer, even a last one that comes after its time is up.
			measured := now.After(start) && (now.Before(end) || l.count > 0)
			switch {
			case err == nil && status/100 == 2:
				if o.successes++; measured {
					o.served, o.elapsed = append(o.served, now.Sub(sent)), now.Sub(start)
				}
			case err == nil && status == http.StatusServiceUnavailable && l.shedding:
				if measured {
					o.shed = append(o.shed, now.Sub(sent))
				}
				if l.patient {
					time.Sleep(min(time.Duration(c.retryAfter)*time.Second, end.Sub(now)))
				}
			default:
				b.Errorf("%s: status %d, %v", l.next(i).path, status, err)
				return o
			}
		}
		return o
	}) {
		all = outcome{append(all.served, one.served...), append(all.shed, one.shed...), max(all.elapsed, one.elapsed), all.successes + one.successes}
	}
	if b.Failed() {
		b.FailNow()
	}
	slices.Sort(all.served)
	slices.Sort(all.shed)
	return all
}

func (o outcome) rate() float64 { return float64(len(o.served)) / o.elapsed.Seconds() }

// percentile returns milliseconds.
func percentile(sorted []time.Duration, p float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[int(p/100*float64(len(sorted)-1))].Seconds() * 1000
}
