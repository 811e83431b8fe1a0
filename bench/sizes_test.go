package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"onceward/internal/testkit"
)

// oneOfEach returns a lines member for the order's lines from first to last.
func oneOfEach(first, last int) string {
	var lines []string
	for line := first; line <= last; line++ {
		lines = append(lines, fmt.Sprintf(`{"line":%d,"quantity":1}`, line))
	}
	return `"lines":[` + strings.Join(lines, ",") + `],`
}

func createConfirmed(id string, lines int) request {
	return create(orderOf(lines, `"status":"confirmed","id":"`+id+`",`))
}

// BenchmarkLines checks that a step costs in proportion to its lines.
func BenchmarkLines(b *testing.B) {
	heading("One step on 500 and on 5,000 lines", "Store", "Step", "ms", "Ratio", "MB allocated", "Ratio")
	for _, kind := range sqlKinds {
		s := onceward(b, kind)
		var times, allocations [4][2]samples
		for range 3 * *rounds {
			for size, lines := range []int{500, 5000} {
				id, all := uuid.NewString(), oneOfEach(1, lines)
				for i, r := range []request{createConfirmed(id, lines), step(id, "adjust", 2, strings.ReplaceAll(all, `"quantity":1`, `"quantity":2`)), step(id, "ship", 3, all), step(id, "return", 4, all)} {
					const allocated = "go_memstats_alloc_bytes_total"
					before := s.metric(allocated)
					times[i][size] = append(times[i][size], s.once(r))
					allocations[i][size] = append(allocations[i][size], (s.metric(allocated)-before)/1e6)
				}
			}
		}
		compare := func(s [2]samples) string {
			return fmt.Sprintf("%.1f, %.1f | %.1f", s[0].median(), s[1].median(), s[1].median()/s[0].median())
		}
		for i, name := range []string{"Create", "Adjust", "Ship", "Return"} {
			fmt.Printf("| %s | %s | %s | %s |\n", kind, name, compare(times[i]), compare(allocations[i]))
		}
		s.discard()
	}
}

// BenchmarkShipments ships an order of 500 lines, a line at a time.
func BenchmarkShipments(b *testing.B) {
	heading("Shipments of one order", "Store", "First, ms", "Hundredth, ms", "Ratio")
	for _, kind := range sqlKinds {
		s := onceward(b, kind)
		var times [100]samples
		for range *rounds {
			id := uuid.NewString()
			s.once(createConfirmed(id, 500))
			for i := range times {
				times[i] = append(times[i], s.once(step(id, "ship", 2+i, oneOfEach(i+1, i+1)+fmt.Sprintf(`"trackingNumber":"T%d",`, i))))
			}
		}
		fmt.Printf("| %s | %.1f | %.1f | %.1f |\n", kind, times[0].median(), times[99].median(), times[99].median()/times[0].median())
		s.discard()
	}
}

// BenchmarkErasure erases 200 revisions of 1 MB, while another caller writes.
func BenchmarkErasure(b *testing.B) {
	heading("Erasing 200 revisions of 1 MB", "Store", "Its answer, ms", "Slowest other write, ms", "Resident MB")
	for _, kind := range sqlKinds {
		s := onceward(b, kind)
		s.once(create(strings.ReplaceAll(orderOf(5000, `"id":"A",`+customer), "Stoneware", strings.Repeat("n", 105))))
		for revision := 1; revision < 200; revision++ {
			s.once(step("A", "amend", revision, `"note":"personal",`))
		}
		others := testkit.Start(func() outcome { return load{next: createSmall, callers: 1, duration: 25 * time.Second}.run(b, s.URL()) })
		answer := s.once(step("A", "erase", 200, ""))
		slowest := percentile(others().served, 100)
		testkit.Equal(b, "erasures still under way", s.count("onceward_pending_scrubs"), 0)
		fmt.Printf("| %s | %.0f | %.0f | %.0f |\n", kind, answer, slowest, s.peakMB())
		s.discard()
	}
}

// BenchmarkCountry moves an order to another country. Each of its lines has a rate of its own, and so two entries.
func BenchmarkCountry(b *testing.B) {
	heading("Another country, in microseconds", "Store", "500 rates", "5,000 rates", "Ratio")
	for _, kind := range sqlKinds {
		s := onceward(b, kind)
		measure := func(rates int) func() float64 {
			items := make([]string, rates)
			for i := range items {
				items[i] = fmt.Sprintf(`{"sku":"A","quantity":1,"unitPrice":10,"taxRate":"%d.%02d"}`, i/100, i%100)
			}
			return func() float64 {
				id := uuid.NewString()
				s.once(create(`{"id":"` + id + `","status":"confirmed","currency":"EUR","calculateTax":"added","shippingAddress":{"country":"DE"},"items":[` + strings.Join(items, ",") + `]}`))
				return 1000 * s.once(step(id, "adjust", 2, `"shippingAddress":{"country":"AT"},`))
			}
		}
		printRatio(kind, inTurns(measure(500), measure(5000)))
		s.discard()
	}
}
