package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

// BenchmarkNeighbours times one owner's small creates while other owners are at their worst.
func BenchmarkNeighbours(b *testing.B) {
	file, tokens := makeTokens(b, 41)
	heading("One caller's small creates, ms", "While", "Store", "Median", "Slowest")
	measure := func(while, kind string, s *server, neighbours func()) {
		done := testkit.Start(func() bool {
			neighbours()
			return true
		})
		o := load{next: createSmall, token: tokens[40], callers: 1, duration: *duration}.run(b, s.URL())
		done()
		fmt.Printf("| %s | %s | %.1f | %.0f |\n", while, kind, percentile(o.served, 50), percentile(o.served, 100))
	}

	large := strings.ReplaceAll(orderOf(5000, ""), "Stoneware", strings.Repeat("n", 230))
	large = strings.ReplaceAll(large, `"SKU-`, `"`+strings.Repeat("s", 100)+"-")
	for _, kind := range sqlKinds {
		s := onceward(b, kind, "-tokens", file)
		measure("another owner's 48 writers send 2 MB orders", kind, s, func() {
			load{next: func(int) request { return create(large) }, token: tokens[0], callers: 48, duration: *duration, shedding: true}.run(b, s.URL())
		})
		s.discard()
	}

	s := onceward(b, "PostgreSQL", "-tokens", file)
	eachLocked := func(l load) {
		testkit.Together(40, func(i int) outcome {
			own := l
			own.token = tokens[i]
			return own.run(b, s.URL())
		})
	}
	eachLocked(load{next: createSmall, count: 1})
	release := pgtest.Hold(b, s.store, "SELECT FROM onceward_feeds FOR UPDATE")
	measure("40 owners are locked, and keep trying", "PostgreSQL", s, func() { eachLocked(load{next: createSmall, callers: 2, duration: *duration, shedding: true}) })
	release()
	s.discard()
}

// BenchmarkReplicas shares 64 callers of one owner between replicas, and adds a synchronous standby.
func BenchmarkReplicas(b *testing.B) {
	primary := pgtest.Start(b)
	rate := func(replicas int, run func(s *server, callers int) outcome) (sum float64) {
		database, servers := primary.Database(b), make([]*server, replicas)
		for i := range servers {
			servers[i] = start(b, servertest.Binary(b), database)
		}
		for _, o := range testkit.Together(replicas, func(i int) outcome { return run(servers[i], 64/replicas) }) {
			sum += o.rate()
		}
		for _, s := range servers {
			s.Stop(os.Kill)
		}
		servers[0].discard()
		return sum
	}
	creates := func(s *server, callers int) outcome {
		return s.write(load{next: createSmall, callers: callers, duration: *duration})
	}
	replays := func(s *server, _ int) outcome { return replay(s) }

	var one, two, replayed, withStandby, replayedWithStandby samples
	for range *rounds {
		one, two, replayed = append(one, rate(1, creates)), append(two, rate(2, creates)), append(replayed, rate(1, replays))
	}
	primary.Standby(b)
	for range *rounds {
		withStandby, replayedWithStandby = append(withStandby, rate(1, creates)), append(replayedWithStandby, rate(1, replays))
	}
	heading("PostgreSQL, requests a second", "Work", "One replica, no standby", "As the row says", "Ratio")
	row := func(name string, base, other samples) {
		fmt.Printf("| %s | %s | %s | %.2f |\n", name, base.spread(), other.spread(), other.median()/base.median())
	}
	row("Creates, on two replicas", one, two)
	row("Creates, with a synchronous standby", one, withStandby)
	row("Replays, with a synchronous standby", replayed, replayedWithStandby)
}

// BenchmarkFailover freezes the primary of a URL with two hosts, and promotes its standby.
func BenchmarkFailover(b *testing.B) {
	primary := pgtest.Start(b)
	database, standby := primary.Database(b), primary.Standby(b)
	s := start(b, servertest.Binary(b), pgtest.At(b, database, primary.Address(), standby.Address()))
	s.once(createSmall(0))
	primary.Freeze(b)
	testkit.Must(b, standby.Promote())
	standby.Set(b, "synchronous_standby_names = ''")

	promoted, slowest := time.Now(), 0.0
	for served := 0; served == 0 && time.Since(promoted) < time.Minute; {
		o := load{next: createSmall, callers: 8, count: 8, shedding: true}.run(b, s.URL())
		served, slowest = len(o.served), max(slowest, percentile(o.shed, 100), percentile(o.served, 100))
	}
	heading("A frozen primary", "From the promotion to a success, s", "Slowest answer, s")
	fmt.Printf("| %.1f | %.1f |\n", time.Since(promoted).Seconds(), slowest/1000)
}
