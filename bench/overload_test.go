package bench

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/testkit"
)

// probe asks for the health routes every 20 ms, and returns the slowest answer in milliseconds.
func (s *server) probe(duration time.Duration) (wait func() float64) {
	return testkit.Start(func() (slowest float64) {
		c := caller{address: strings.TrimPrefix(s.URL(), "http://")}
		defer c.close()
		for i, end := 0, time.Now().Add(duration); time.Now().Before(end); i++ {
			start := time.Now()
			if status, err := c.send(request{path: []string{"/healthz", "/readyz"}[i%2]}); status != 200 {
				s.b.Errorf("a health route answered %d, %v", status, err)
			}
			slowest = max(slowest, time.Since(start).Seconds()*1000)
			time.Sleep(20 * time.Millisecond)
		}
		return slowest
	})
}

// BenchmarkOverload sets ten times as many callers as slots beside exactly as many.
// Each has its own store, since a store slows as it fills.
func BenchmarkOverload(b *testing.B) {
	heading("Ten times -max-in-flight callers", "Store", "Slots", "Honour Retry-After", "Successes/s", "Of the peak", "503s/s", "503's p50, p99, ms", "Slowest health, ms")
	for _, kind := range []string{"SQLite", "PostgreSQL"} {
		for _, slots := range []int{64, api.DefaultMaxInFlight} {
			for _, patient := range []bool{true, false} {
				if !regexp.MustCompile(*only).MatchString(fmt.Sprint(slots, "/", kind, "/", patient)) {
					continue
				}
				var peak, rate, shed, p50, p99, health samples
				for range *rounds {
					work := load{next: createSmall, callers: slots, duration: 6 * time.Second, warmUp: 3 * time.Second, shedding: true, patient: patient}
					s := onceward(b, kind, "-max-in-flight", strconv.Itoa(slots))
					peak = append(peak, s.write(work).rate())
					s.finish()

					work.callers *= 10
					s = onceward(b, kind, "-max-in-flight", strconv.Itoa(slots))
					slowest := s.probe(work.duration)
					o := s.write(work)
					rate, shed, health = append(rate, o.rate()), append(shed, float64(len(o.shed))/o.elapsed.Seconds()), append(health, slowest())
					p50, p99 = append(p50, percentile(o.shed, 50)), append(p99, percentile(o.shed, 99))
					s.finish()
				}
				fmt.Printf("| %s | %d | %v | %.0f | %.2f | %.0f | %.0f, %.0f | %.0f |\n",
					kind, slots, patient, rate.median(), rate.median()/peak.median(), shed.median(), p50.median(), p99.median(), health.median())
			}
		}
	}
}

// open makes so many connections that send these bytes, and then neither send nor read.
func (s *server) open(count int, sent []byte) (closeAll func()) {
	conns := testkit.Together(count, func(int) net.Conn {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL(), "http://"))
		if err != nil {
			s.b.Error(err)
			return nil
		}
		_ = conn.(*net.TCPConn).SetReadBuffer(4 << 10)
		_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
		_, _ = conn.Write(sent) // It may be refused half-way.
		return conn
	})
	return func() {
		for _, conn := range conns {
			if conn != nil {
				_ = conn.Close()
			}
		}
	}
}

// stall has every slot taken by such a connection for a while.
func (s *server) stall(sent []byte) {
	defer s.open(api.DefaultMaxInFlight, sent)()
	time.Sleep(6 * time.Second)
}

// BenchmarkMemoryBound has as many callers as there are slots, all at their worst.
func BenchmarkMemoryBound(b *testing.B) {
	largest := strings.ReplaceAll(orderOf(5000, ""), `"SKU-`, `"`+strings.Repeat("s", 240))
	largest = strings.ReplaceAll(largest, "Stoneware", strings.Repeat("n", 95))
	densest := `{"items":[0` + strings.Repeat(",0", 1<<20-8) + `]}`
	storedLargest := request{"/api/orders", "largest", `{"id":"largest",` + largest[1:]}

	store := func(s *server) { s.write(load{next: func(int) request { return storedLargest }, count: 1}) }
	unfinishedHeaders := []byte("GET /healthz HTTP/1.1\r\nHost: localhost\r\n")
	for i := range 3500 {
		unfinishedHeaders = fmt.Appendf(unfinishedHeaders, "%x:b\r\n", i)
	}

	heading("Resident memory with SQLite and 1,024 callers", "Every caller", "Resident MB")
	for _, c := range []struct {
		name string
		run  func(*server)
	}{
		{"sends the largest order, over and over", func(s *server) {
			for range *rounds {
				s.stall(create(largest).appendTo(nil, ""))
			}
		}},
		{"sends 2 MiB of the smallest JSON values", func(s *server) { s.stall(create(densest).appendTo(nil, "")) }},
		{"stops just short of the end of 2 MiB", func(s *server) { s.stall(create(largest).appendTo(nil, "")[:len(largest)]) }},
		{"asks for the largest order, and does not read it", func(s *server) {
			store(s)
			s.stall(bytes.Repeat(request{path: "/api/orders/largest"}.appendTo(nil, ""), 4))
		}},
		{"exports it, and does not read", func(s *server) {
			store(s)
			s.stall(bytes.Repeat(request{path: "/api/orders.csv?rows=lines"}.appendTo(nil, ""), 4))
		}},
		{"exports it as XLSX, and does not read", func(s *server) {
			store(s)
			s.stall(bytes.Repeat(request{path: "/api/orders.xlsx?rows=lines"}.appendTo(nil, ""), 4))
		}},
		{"amends it", func(s *server) {
			store(s)
			for i := range api.DefaultMaxInFlight {
				defer s.open(1, request{"/api/orders/largest/amend", keyOf(i), `{"expectedRevision":1,"note":"n"}`}.appendTo(nil, ""))()
			}
			time.Sleep(6 * time.Second)
		}},
		{"and 3,072 more, wait on the feed for it, and do not read", func(s *server) {
			defer s.open(4096, request{path: "/api/events?wait=25&expand=order"}.appendTo(nil, ""))()
			time.Sleep(time.Second)
			store(s)
			time.Sleep(6 * time.Second)
		}},
		{"and 8,976 more, send 3,500 short headers and never finish", func(s *server) {
			defer s.open(10_000, unfinishedHeaders)()
			time.Sleep(6 * time.Second)
		}},
	} {
		s := onceward(b, "SQLite")
		c.run(s)
		fmt.Printf("| %s | %.0f |\n", c.name, s.peakMB())
		s.Stop(os.Kill)
	}
}
