package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
)

// BenchmarkWaking times a waiting reader's answer from the write's.
func BenchmarkWaking(b *testing.B) {
	heading("From a write's answer to a waiting reader's, ms", "Store", "Reader on", "Median", "p99")
	for _, kind := range sqlKinds {
		writer := onceward(b, kind)
		other := start(b, servertest.Binary(b), writer.store)
		for i, reader := range []*server{writer, other} {
			var delays []time.Duration
			for round := range 100 {
				var latest struct{ NextCursor string }
				testkit.Must(b, json.Unmarshal(reader.read("/api/events?cursor=latest"), &latest))
				woken := testkit.Start(func() time.Time {
					reader.read("/api/events?wait=25&cursor=" + latest.NextCursor)
					return time.Now()
				})
				time.Sleep(time.Duration(10+round) * time.Millisecond) // The write falls anywhere between two polls.
				writer.once(createSmall(0))
				answered := time.Now()
				delays = append(delays, max(0, woken().Sub(answered)))
			}
			slices.Sort(delays)
			fmt.Printf("| %s | %s | %.1f | %.1f |\n", kind, []string{"the same replica", "another"}[i], percentile(delays, 50), percentile(delays, 99))
		}
		other.Stop(os.Kill)
		writer.finish()
	}
}

// BenchmarkWaiting has 4,000 readers of 40 owners wait while one more owner writes.
func BenchmarkWaiting(b *testing.B) {
	file, tokens := makeTokens(b, 41)
	heading("Creates a second", "Store", "With no readers", "With 4,000", "Ratio")
	for _, kind := range sqlKinds {
		var rates [2]samples
		for range *rounds {
			for i, owners := range []int{0, 40} {
				s := onceward(b, kind, "-tokens", file)
				closers := testkit.Together(owners, func(owner int) func() {
					return s.open(100, request{path: "/api/events?wait=25"}.appendTo(nil, tokens[owner]))
				})
				rates[i] = append(rates[i], load{next: createSmall, token: tokens[40], duration: *duration + time.Second, warmUp: time.Second}.run(b, s.URL()).rate())
				s.discard()
				for _, closeAll := range closers {
					closeAll()
				}
			}
		}
		fmt.Printf("| %s | %s | %s | %.2f |\n", kind, rates[0].spread(), rates[1].spread(), rates[1].median()/rates[0].median())
	}
}

// relay runs one for the benchmark's duration, and returns its deliveries a second and its peak memory.
func (s *server) relay(accepts func(r *http.Request) bool) (rate, residentMB float64) {
	var delivered atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if accepts(r) {
			delivered.Add(1)
		} else {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	defer receiver.Close()
	command := exec.Command(servertest.Binary(s.b), "relay", "-from", s.URL(), "-to", receiver.URL, "-cursor", filepath.Join(s.b.TempDir(), "cursor"))
	command.Env = []string{"ONCEWARD_WEBHOOK_SECRET=whsec_" + strings.Repeat("A", 32)}
	testkit.Must(s.b, command.Start())
	defer func() { _, _ = command.Process.Kill(), command.Wait() }()
	time.Sleep(*duration)
	return float64(delivered.Load()) / duration.Seconds(), peakMB(command.Process.Pid)
}

// BenchmarkRelay follows a backlog of 100,000 invoices' events.
func BenchmarkRelay(b *testing.B) {
	s := onceward(b, "SQLite")
	s.write(load{next: createInvoice, revisions: 2, count: 50_000})
	var feed struct{ Events []struct{ ID string } }
	testkit.Must(b, json.Unmarshal(s.read("/api/events?limit=1"), &feed))

	heading("The relay, with a backlog of 100,000 invoices", "The receiver", "Deliveries/s", "Resident MB")
	row := func(name string, accepts func(*http.Request) bool) {
		rate, residentMB := s.relay(accepts)
		fmt.Printf("| %s | %.0f | %.0f |\n", name, rate, residentMB)
	}
	row("takes 20 ms, so one at a time would make 50 a second", func(*http.Request) bool {
		time.Sleep(20 * time.Millisecond)
		return true
	})
	row("refuses the first event", func(r *http.Request) bool { return r.Header.Get("webhook-id") != feed.Events[0].ID })
	row("refuses every event", func(*http.Request) bool { return false })
	s.finish()
}
