package bench

import (
	"bytes"
	"fmt"
	"net"
	"os"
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

// BenchmarkOverload sets ten times as many callers as places beside exactly as many.
// Each has its own store, since a store slows as it fills.
func BenchmarkOverload(b *testing.B) {
	heading("Ten times -max-in-flight callers", "Store", "Places", "Honour Retry-After", "Successes/s", "Of the peak", "503s/s", "503's p50, p99, ms", "Slowest health, ms")
	for _, kind := range []string{"SQLite", "PostgreSQL"} {
		for _, places := range []int{64, api.DefaultMaxInFlight} {
			for _, patient := range []bool{true, false} {
				var peak, rate, shed, p50, p99, health samples
				for range min(*rounds, 3) {
					work := load{next: createSmall, callers: places, duration: 3 * *duration, warmUp: 3 * *duration / 2, shedding: true, patient: patient}
					s := onceward(b, kind, "-max-in-flight", strconv.Itoa(places))
					peak = append(peak, s.write(work).rate())
					s.finish()

					work.callers *= 10
					s = onceward(b, kind, "-max-in-flight", strconv.Itoa(places))
					slowest := s.probe(work.duration)
					o := s.write(work)
					rate, shed, health = append(rate, o.rate()), append(shed, float64(len(o.shed))/o.elapsed.Seconds()), append(health, slowest())
					p50, p99 = append(p50, percentile(o.shed, 50)), append(p99, percentile(o.shed, 99))
					s.finish()
				}
				fmt.Printf("| %s | %d | %v | %.0f | %.2f | %.0f | %.0f, %.0f | %.0f |\n",
					kind, places, patient, rate.median(), rate.median()/peak.median(), shed.median(), p50.median(), p99.median(), health.median())
			}
		}
	}
}

// stall has every place taken by a caller that sends these bytes, and then neither sends nor reads.
func (s *server) stall(sent []byte) {
	conns := testkit.Together(api.DefaultMaxInFlight, func(int) net.Conn {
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
	time.Sleep(3 * *duration)
	for _, conn := range conns {
		if conn != nil {
			_ = conn.Close()
		}
	}
}

// BenchmarkMemoryBound has as many callers as there are places, all at their worst.
func BenchmarkMemoryBound(b *testing.B) {
	largest := strings.ReplaceAll(orderOf(5000, ""), `"SKU-`, `"`+strings.Repeat("s", 240))
	largest = strings.ReplaceAll(largest, "Stoneware", strings.Repeat("n", 95))
	densest := `{"items":[0` + strings.Repeat(",0", 1<<20-8) + `]}`
	storedLargest := request{"/api/orders", "largest", `{"id":"largest",` + largest[1:]}

	heading("Resident memory with SQLite and 1,024 callers", "Every caller", "Resident MB")
	for _, c := range []struct {
		name string
		run  func(*server)
	}{
		{"sends the largest order, over and over", func(s *server) {
			for range *rounds {
				s.stall(create(largest).appendTo(nil))
			}
		}},
		{"sends 2 MiB of the smallest JSON values", func(s *server) { s.stall(create(densest).appendTo(nil)) }},
		{"stops just short of the end of 2 MiB", func(s *server) { s.stall(create(largest).appendTo(nil)[:len(largest)]) }},
		{"asks for the largest order, and does not read it", func(s *server) {
			s.write(load{next: func(int) request { return storedLargest }, count: 1})
			s.stall(bytes.Repeat(request{path: "/api/orders/largest"}.appendTo(nil), 4))
		}},
	} {
		s := onceward(b, "SQLite")
		c.run(s)
		fmt.Printf("| %s | %.0f |\n", c.name, s.peakMB())
		s.Stop(os.Kill)
	}
}
