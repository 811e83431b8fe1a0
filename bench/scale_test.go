package bench

import (
	"bufio"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

const (
	fewOrders      = 1000
	fillingCallers = 512 // Large batches fill a store sooner.
)

// fill stores n orders. Only the oldest match the filters that are measured,
// which is the worst case for a store that would scan.
func (s *server) fill(n int) *server {
	s.write(load{count: n, callers: fillingCallers, next: func(i int) request {
		body := smallOrder
		if i < fewOrders {
			body = orderOf(1, fmt.Sprintf(`"id":"N-%d","customer":{"id":"early-%[2]d","name":"Name%[3]d","email":"%[2]d@example.com"},"placedAt":"2020-01-01","status":%[4]q,`,
				i, i%3, i%20, []string{"draft", "confirmed"}[i%2]))
		}
		return request{"/api/orders", keyOf(i), body}
	}})
	s.revisions += fewOrders / 2 // Created as confirmed, they have two revisions.
	return s
}

type namedRead struct {
	name string
	next func(int) request
}

func (s *server) reads(orders int) []namedRead {
	_, deepList := s.pages("/api/orders", orders/2)
	_, deepFeed := s.pages("/api/events", orders/2)
	return []namedRead{
		{"List, first page", get("/api/orders")},
		{"List, half-way down", get("/api/orders?cursor=" + deepList)},
		{"List by status", get("/api/orders?status=confirmed")},
		{"List by customer", get("/api/orders?customerId=early-1")},
		{"List by both", get("/api/orders?status=draft&customerId=early-1")},
		{"List by a common customer and a rare status", get("/api/orders?status=cancelled&customerId=C-77")},
		{"Search for a rare word", get("/api/orders?q=name7")},
		{"Search for a common word", get("/api/orders?q=sku")},
		{"Search for both", get("/api/orders?q=name7+sku")},
		{"List by e-mail address", get("/api/orders?email=1@example.com")},
		{"List by dates", get("/api/orders?from=2020-01-01&to=2020-01-31")},
		{"An old revision", func(i int) request {
			return request{path: fmt.Sprintf("/api/orders/N-%d/revisions/1", (2*i+1)%fewOrders)}
		}},
		{"Feed, half-way", get("/api/events?cursor=" + deepFeed)},
		{"Feed of one order", get("/api/events?orderId=N-7")},
		{"Key look-up", func(i int) request { return request{path: "/api/requests/" + keyOf(i*7919%orders)} }},
	}
}

// BenchmarkScale sets a large store beside a small one.
func BenchmarkScale(b *testing.B) {
	for _, kind := range sqlKinds {
		b.Run(kind, func(b *testing.B) {
			small, large := onceward(b, kind).fill(fewOrders), onceward(b, kind).fill(*stored)
			compareReads(kind, small, large)
			small.finish()
			exportAndCopy(b, kind, large)
			if kind == "SQLite" {
				compareWrites(b, large)
				eraseBesideWrites(large)
				sweepUnderLoad(b, large)
			}
			large.finish()
		})
	}
}

func compareReads(kind string, small, large *server) {
	if kind == "PostgreSQL" { // As autovacuum soon would, in the middle of a measurement.
		pgtest.Exec(small.b, small.store, "VACUUM ANALYZE")
		pgtest.Exec(large.b, large.store, "VACUUM ANALYZE")
	}
	smallReads, largeReads := small.reads(fewOrders), large.reads(*stored)
	heading("Reads on "+kind+", median ms", "Read", fmt.Sprint(fewOrders, " orders"), fmt.Sprint(*stored, " orders"), "Ratio")
	for i, read := range smallReads {
		var few, many samples
		for round := range *rounds {
			median := func(s *server, next func(int) request) float64 {
				const count = 200
				return percentile(load{next: func(i int) request { return next(round*count + i) }, callers: 1, count: count}.run(s.b, s.URL()).served, 50)
			}
			few, many = append(few, median(small, read.next)), append(many, median(large, largeReads[i].next))
		}
		fmt.Printf("| %s | %.3f | %.3f | %.2f |\n", read.name, few.median(), many.median(), many.median()/few.median())
	}
}

// exportAndCopy restarts the server first, so that its peak memory is the export's.
func exportAndCopy(b *testing.B, kind string, s *server) {
	s.Stop(os.Interrupt)
	target := newStore(b, map[string]string{"SQLite": "PostgreSQL", "PostgreSQL": "SQLite"}[kind])
	copySeconds, copyMB := runMeasured(b, "the copy is complete", "copy", "-from", s.store, "-to", target)
	start(b, servertest.Binary(b), target).discard()

	s.Resume()
	began := time.Now()
	testkit.Equal(b, "rows", bytes.Count(s.read("/api/orders.csv"), []byte("\n")), 1+*stored)
	heading("From "+kind, "Export, s", "Resident MB", "Copy to the other engine, s", "Resident MB")
	fmt.Printf("| %.0f | %.0f | %.0f | %.0f |\n", time.Since(began).Seconds(), s.peakMB(), copySeconds, copyMB)
}

// runMeasured runs the program until it logs a phrase, and returns its time and its peak memory.
func runMeasured(b *testing.B, until string, arguments ...string) (seconds, residentMB float64) {
	command, began := exec.Command(servertest.Binary(b), arguments...), time.Now()
	log, err := command.StderrPipe()
	testkit.Must(b, err)
	testkit.Must(b, command.Start())
	defer func() { _, _ = command.Process.Signal(os.Interrupt), command.Wait() }()
	lines, last := bufio.NewScanner(log), ""
	for ; lines.Scan(); last = lines.Text() {
		if residentMB = max(residentMB, peakMB(command.Process.Pid)); strings.Contains(lines.Text(), until) {
			return time.Since(began).Seconds(), residentMB
		}
	}
	b.Fatal("it ended with ", last)
	return 0, 0
}

func compareWrites(b *testing.B, large *server) {
	bytesEach := large.fileMB("") * 1e6 / float64(*stored)
	var emptyRates, largeRates samples
	for range *rounds {
		empty := onceward(b, "SQLite")
		empty.write(load{next: createSmall, duration: time.Second / 2})
		emptyRates = append(emptyRates, empty.write(load{next: createSmall, duration: *duration}).rate())
		empty.finish()
		largeRates = append(largeRates, large.write(load{next: createSmall, duration: *duration}).rate())
	}
	heading("Fresh creates on SQLite", "Empty", fmt.Sprint(*stored, " orders"), "Ratio", "Resident MB", "File, bytes an order")
	fmt.Printf("| %s | %s | %.2f | %.0f | %.0f |\n", emptyRates.spread(), largeRates.spread(), largeRates.median()/emptyRates.median(), large.peakMB(), bytesEach)
}

// eraseBesideWrites times an erasure to its end, for which the server reads the whole word index.
func eraseBesideWrites(s *server) {
	began := time.Now()
	s.once(step("N-0", "erase", 1, ""))
	var slowest float64
	for s.count("onceward_scrubs") > 0 {
		if time.Since(began) > time.Minute {
			s.b.Fatal("the erasure has not finished within a minute")
		}
		slowest = max(slowest, percentile(s.write(load{next: createSmall, callers: 1, duration: time.Second / 2}).served, 100))
	}
	heading("Erasing one order on SQLite", "Seconds until it is finished", "Slowest other write, ms")
	fmt.Printf("| %.1f | %.0f |\n", time.Since(began).Seconds(), slowest)
}

// sweepUnderLoad ages every key past its expiry, and then writes and reads until all are swept.
func sweepUnderLoad(b *testing.B, s *server) {
	s.Stop(os.Interrupt)
	db, err := sql.Open("sqlite", strings.TrimPrefix(s.store, "sqlite:"))
	testkit.Must(b, err)
	result, err := db.Exec("UPDATE onceward_keys SET expires_at = expires_at / 2")
	testkit.Must(b, errors.Join(err, db.Close()))
	expired, _ := result.RowsAffected()
	s.Resume()

	var quiet, sweeping, p99s samples
	var longest, logMB float64
	start := time.Now()
	for swept := 0.0; swept < float64(expired); {
		if time.Since(start) > 20*time.Minute {
			b.Fatalf("only %.0f of %d keys were swept", swept, expired)
		}
		reading := testkit.Start(func() outcome { return load{next: get("/api/orders"), callers: 2, duration: *duration}.run(b, s.URL()) })
		o := s.write(load{next: createSmall, duration: *duration})
		reading()
		if swept = s.metric("onceward_keys_swept_total"); swept == 0 {
			quiet = append(quiet, o.rate())
		} else {
			sweeping, p99s, longest = append(sweeping, o.rate()), append(p99s, percentile(o.served, 99)), max(longest, percentile(o.served, 100))
		}
		logMB = max(logMB, s.fileMB("-wal"))
	}
	heading(fmt.Sprint("Sweeping ", expired, " keys under writes and reads"), "Seconds", "Writes/s before", "Writes/s during", "p99, ms", "Longest, ms", "Largest log, MB")
	fmt.Printf("| %.0f | %s | %s | %.0f | %.0f | %.0f |\n", time.Since(start).Seconds(), quiet.spread(), sweeping.spread(), p99s.median(), longest, logMB)
}
