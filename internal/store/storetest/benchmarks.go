package storetest

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"onceward/internal/idempotency"
	"onceward/internal/store"
	"onceward/internal/store/sqlstore"
	"onceward/internal/testkit"
)

// BenchmarkCommits has 64 callers commit creates with random keys: grouped, and
// with a transaction for each. Both flush.
func BenchmarkCommits(b *testing.B, open func(testing.TB, sqlstore.Options) store.Store) {
	for _, maxBatch := range []int{1, 256} {
		b.Run(fmt.Sprint("batch=", maxBatch), func(b *testing.B) {
			s := open(b, sqlstore.Options{MaxBatch: maxBatch})
			records, changes := make([]idempotency.Record, b.N), make([]store.Change, b.N)
			for i := range b.N {
				records[i], changes[i] = Record(uuid.NewString()), Create("", "")
			}
			var taken atomic.Int64
			b.ResetTimer()
			testkit.Together(64, func(int) bool {
				for i := taken.Add(1); i <= int64(b.N); i = taken.Add(1) {
					Win(b, s, records[i-1], changes[i-1])
				}
				return true
			})
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "commits/s")
		})
	}
}
