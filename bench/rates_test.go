package bench

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"onceward/internal/testkit/servertest"
)

var only = flag.String("only", "", "a pattern that picks rows: WORK/SERVER in BenchmarkRates and BenchmarkAgainst, and SLOTS/STORE/PATIENT in BenchmarkOverload")

const floor = "Bare net/http"

var defaultLog = []string{"-log-level", "info"}

type contender struct {
	name  string
	start func() *server
}

func contenders(b *testing.B) []contender {
	program := buildPeer(b)
	peer := func(design, kind string) func() *server {
		return func() *server {
			store := newStore(b, kind)
			return &server{b: b, store: store, isPeer: true, Process: servertest.StartProgram(b, program, "-design", design, "-store", store)}
		}
	}
	return []contender{
		{floor, peer("bare", "")},
		{"Fiber, in memory", peer("fiber", "")},
		{"Onceward, memory", func() *server { return onceward(b, "memory", defaultLog...) }},
		{"Onceward, SQLite", func() *server { return onceward(b, "SQLite", defaultLog...) }},
		{"Onceward, SQLite, -log-level warn", func() *server { return onceward(b, "SQLite") }},
		{"Textbook, SQLite", peer("textbook", "SQLite")},
		{"Onceward, PostgreSQL", func() *server { return onceward(b, "PostgreSQL", defaultLog...) }},
		{"Textbook, PostgreSQL", peer("textbook", "PostgreSQL")},
	}
}

var workloads = []struct {
	name string
	run  func(*server) outcome
}{
	{"Fresh creates", func(s *server) outcome { return s.write(load{next: createSmall, duration: *duration}) }},
	{"Replays", replay},
	{"Confirms", func(s *server) outcome {
		drafts := s.write(load{next: createNamed, duration: *duration}).successes
		return s.write(load{next: confirmNamed, count: drafts, duration: *duration})
	}},
	{"Invoices", func(s *server) outcome { return s.write(load{next: createInvoice, revisions: 2, duration: *duration}) }},
}

func replay(s *server) outcome {
	const keys = 2000
	again := func(i int) request { return request{"/api/orders", keyOf(i % keys), smallOrder} }
	s.write(load{next: again, count: keys})
	return load{next: again, duration: *duration}.run(s.b, s.URL())
}

// BenchmarkRates gives every run a new process and an empty store. Contenders
// take turns within each round, so that a slow minute is shared between them.
func BenchmarkRates(b *testing.B) {
	all := contenders(b)
	for _, work := range workloads {
		running := slices.DeleteFunc(slices.Clone(all), func(c contender) bool {
			return !regexp.MustCompile(*only).MatchString(work.name+"/"+c.name) || work.name == "Replays" && c.name == floor
		})
		rates, p50s, p99s, peaks := map[string]samples{}, map[string]samples{}, map[string]samples{}, map[string]samples{}
		for range *rounds {
			for _, c := range running {
				s := c.start()
				s.write(load{next: createSmall, duration: time.Second / 2}) // To warm up.
				o := work.run(s)
				rates[c.name] = append(rates[c.name], o.rate())
				p50s[c.name] = append(p50s[c.name], percentile(o.served, 50))
				p99s[c.name] = append(p99s[c.name], percentile(o.served, 99))
				peaks[c.name] = append(peaks[c.name], s.peakMB())
				s.finish()
			}
		}
		if len(running) > 0 {
			heading(work.name, "Server", "Requests/s", "Over the first row", "p50, ms", "p99, ms", "Resident MB")
		}
		for _, c := range running {
			rate := rates[c.name]
			fmt.Printf("| %s | %s | %.2f | %.1f | %.1f | %.0f |\n", c.name, rate.spread(), rate.median()/rates[running[0].name].median(),
				p50s[c.name].median(), p99s[c.name].median(), peaks[c.name].median())
		}
	}
}
