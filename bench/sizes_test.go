package bench

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/google/uuid"

	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/storetest"
)

// BenchmarkLines checks that an order costs in proportion to its lines.
func BenchmarkLines(b *testing.B) {
	heading("One create of 500 and of 5,000 lines", "Store", "ms", "Ratio", "MB allocated", "Ratio")
	for _, kind := range []string{"memory", "SQLite", "PostgreSQL"} {
		s := onceward(b, kind)
		var times, allocations [2]samples
		for range *rounds {
			for i, lines := range []int{500, 5000} {
				const count, allocated = 30, "go_memstats_alloc_bytes_total"
				body, before := orderOf(lines, customer), s.metric(allocated)
				o := s.write(load{next: func(int) request { return create(body) }, callers: 1, count: count})
				times[i], allocations[i] = append(times[i], percentile(o.served, 50)), append(allocations[i], (s.metric(allocated)-before)/count/1e6)
			}
		}
		compare := func(s [2]samples) string {
			return fmt.Sprintf("%.1f, %.1f | %.1f", s[0].median(), s[1].median(), s[1].median()/s[0].median())
		}
		fmt.Printf("| %s | %s | %s |\n", kind, compare(times), compare(allocations))
		s.finish()
	}
}

// BenchmarkKeyBytes weighs the memory store's records, less their bodies and Locations.
func BenchmarkKeyBytes(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	s, before, answers := memory.New(nil), heap(), 0
	for range *stored {
		record := storetest.Record(uuid.NewString())
		record.Key.Owner, record.CorrelationID = "default", uuid.NewString()
		record.Response.Location, record.Response.Body = "/api/orders/"+uuid.NewString(), make([]byte, 352)
		answers += len(record.Response.Location) + len(record.Response.Body)
		storetest.Win(b, s, record, store.Change{})
	}
	fmt.Printf("\nMemory store: %.0f bytes for a key, beyond its answer\n", (heap()-before-float64(answers))/float64(*stored))
	runtime.KeepAlive(s)
}
