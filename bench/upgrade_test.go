package bench

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

// BenchmarkUpgrade has another commit's build fill a store, and this one upgrade it. It then asks that store a shop's daily questions.
func BenchmarkUpgrade(b *testing.B) {
	program := buildCommit(b, *against)
	for _, kind := range sqlKinds {
		b.Run(kind, func(b *testing.B) {
			old := start(b, program, newStore(b, kind))
			old.fillWithSettledOrders()
			slowestSearch := max(old.timeRead(neverMeet), old.timeRead(neverMeet+"&status=fulfilled"), old.timeRead(neverMeet+"&from=2020-01-01"))
			old.Stop(os.Interrupt)

			seconds, residentMB := runMeasured(b, "listening", "-addr", "127.0.0.1:0", "-store", old.store)
			heading(fmt.Sprint("Upgrading ", *stored, " one-line orders on ", kind), "Seconds", "Resident MB")
			fmt.Printf("| %.0f | %.0f |\n", seconds, residentMB)

			upgraded := start(b, servertest.Binary(b), old.store)
			upgraded.revisions = old.revisions
			upgraded.analyze()
			upgraded.compareMixes(slowestSearch)
			upgraded.audit()
			upgraded.Stop(os.Interrupt)
			listBesideLongReads(b, upgraded.store)
			upgraded.discard()
		})
	}
}

// fillWithSettledOrders leaves one order in a thousand unpaid, and another unshipped.
func (s *server) fillWithSettledOrders() {
	id := func(i int) string { return fmt.Sprintf("N-%07d", i) }
	s.write(load{count: *stored, revisions: 2, callers: fillingCallers, next: func(i int) request {
		address := []string{`{"city":"London","country":"GB"}`, `{"city":"Paris","country":"FR"}`}[i%2]
		return create(orderOf(1, fmt.Sprintf(`"id":%q,%s"placedAt":"2021-%02d-01","status":"confirmed","shippingAddress":%s,`, id(i), customer, 1+i/100_000%12, address)))
	}})
	const kept = 999 // Of each thousand.
	s.write(load{count: *stored / 1000 * kept, callers: fillingCallers, next: func(i int) request {
		return step(id(i/kept*1000+i%kept), "fulfill", 2, "")
	}})
	s.write(load{count: *stored / 1000 * kept, callers: fillingCallers, next: func(i int) request {
		return request{"/api/orders/" + id(i/kept*1000+i%kept+1) + "/pay", uuid.NewString(), "{" + payment + "}"}
	}})
	s.analyze()
}

// analyze does what autovacuum soon would, in the middle of a measurement.
func (s *server) analyze() {
	if strings.HasPrefix(s.store, "postgres") {
		pgtest.Exec(s.b, s.store, "VACUUM ANALYZE")
	}
}

// timeRead returns the median of one caller's reads, in milliseconds.
func (s *server) timeRead(path string) float64 {
	return percentile(load{next: get(path), callers: 1, count: 51, duration: time.Second / 2}.run(s.b, s.URL()).served, 50)
}

// compareMixes times every mix of status, balance and sort, and names the slowest.
func (s *server) compareMixes(slowestSearch float64) {
	heading("The slowest mix of status, balance and sort", "With", "It is", "ms", "Beside", "ms", "Ratio")
	for _, c := range []struct {
		words, beside string
		base          float64
	}{
		{"", "a plain page", s.timeRead("/api/orders")},
		{"q=london", *against + "'s slowest search", slowestSearch},
		{"q=london+fr", *against + "'s slowest search", slowestSearch},
	} {
		slowest, took := "", 0.0
		for _, status := range []string{"", "&status=draft", "&status=confirmed", "&status=fulfilled"} {
			for _, balance := range []string{"", "&balance=positive", "&balance=zero", "&balance=negative"} {
				for _, sort := range []string{"", "&sort=oldest", "&sort=newest"} {
					if ms := s.timeRead("/api/orders?" + c.words + status + balance + sort); ms > took {
						slowest, took = status+balance+sort, ms
					}
				}
			}
		}
		fmt.Printf("| %s | %s | %.2f | %s | %.2f | %.2f |\n", c.words, slowest, took, c.beside, c.base, took/c.base)
	}
}

// listBesideLongReads times one owner's lists while the owner of the large store does its worst.
func listBesideLongReads(b *testing.B, store string) {
	s, token, neighbour := startWithNeighbour(b, store)
	defer s.Stop(os.Kill)

	heading("The slowest list, ms", "While the first owner", "Another owner's", "Its own")
	for _, c := range []struct {
		while, path string
		callers     int
	}{{"asks for 200 totals", "/api/ledger/totals", 200}, {"reads 80 exports slowly", "/api/orders.csv", 80}} {
		const lasting = 30 * time.Second
		busy := testkit.Start(func() []bool {
			return testkit.Together(c.callers, func(int) bool { return readSlowly(s.URL()+c.path, token, lasting) })
		})
		slowest := testkit.Together(2, func(i int) float64 {
			o := load{next: get("/api/orders"), token: []string{neighbour, token}[i], callers: 1, duration: lasting, shedding: i == 1}.run(b, s.URL())
			return percentile(o.served, 100)
		})
		if !slices.Contains(busy(), true) {
			b.Fatalf("no caller got to %s", c.path)
		}
		fmt.Printf("| %s | %.0f | %.0f |\n", c.while, slowest[0], slowest[1])
	}
}

// readSlowly asks for so long, and takes 4 kB of each answer every tenth of a second. It reports whether any was a success.
func readSlowly(url, token string, lasting time.Duration) (served bool) {
	for end := time.Now().Add(lasting); time.Now().Before(end); time.Sleep(time.Second) {
		request, _ := http.NewRequest(http.MethodGet, url, nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := (&http.Client{Timeout: time.Until(end) + time.Millisecond}).Do(request)
		if err != nil {
			break
		}
		served = served || response.StatusCode == http.StatusOK
		for err == nil {
			_, err = io.CopyN(io.Discard, response.Body, 4096)
			time.Sleep(100 * time.Millisecond)
		}
		_ = response.Body.Close()
	}
	return served
}
