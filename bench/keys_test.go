package bench

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/testkit"
)

// addKeys puts voids straight into a SQLite file. Their digests are as scattered as those of real keys.
func (s *server) addKeys(count int, expiresAt time.Time) {
	s.Stop(os.Interrupt)
	db := s.database()
	_, err := db.Exec(`PRAGMA cache_size = -1000000;
		WITH RECURSIVE each_one (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each_one WHERE n < ?)
		INSERT INTO onceward_keys SELECT randomblob(16), ?, 0, n, '' FROM each_one`, count, expiresAt.UnixMicro())
	testkit.Must(s.b, errors.Join(err, db.Close()))
	s.Resume()
}

// BenchmarkKeys sets SQLite's creates beside five times as many permanent keys as -stored, and beside none.
func BenchmarkKeys(b *testing.B) {
	full := onceward(b, "SQLite")
	full.addKeys(5**stored, idempotency.Never)
	var emptyRates, fullRates samples
	for range *rounds {
		empty := onceward(b, "SQLite")
		empty.write(load{next: createSmall, duration: time.Second / 2})
		emptyRates = append(emptyRates, empty.write(load{next: createSmall, duration: *duration}).rate())
		empty.finish()
		fullRates = append(fullRates, full.write(load{next: createSmall, duration: *duration}).rate())
	}
	heading("Fresh creates on SQLite", "No keys", fmt.Sprint(5**stored, " keys"), "Ratio", "Resident MB")
	fmt.Printf("| %s | %s | %.2f | %.0f |\n", emptyRates.spread(), fullRates.spread(), fullRates.median()/emptyRates.median(), full.peakMB())
	full.finish()
}

// BenchmarkSweep writes and reads until a SQLite store's expired keys are all swept.
func BenchmarkSweep(b *testing.B) {
	s, expired := onceward(b, "SQLite"), *stored
	s.addKeys(expired, time.Now())

	var quiet, sweeping, p99s samples
	var longest, walMB float64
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
		walMB = max(walMB, s.fileMB("-wal"))
	}
	heading(fmt.Sprint("Sweeping ", expired, " keys under writes and reads"), "Seconds", "Writes/s before", "Writes/s during", "p99, ms", "Longest, ms", "Largest WAL, MB")
	fmt.Printf("| %.0f | %s | %s | %.0f | %.0f | %.0f |\n", time.Since(start).Seconds(), quiet.spread(), sweeping.spread(), p99s.median(), longest, walMB)
}
