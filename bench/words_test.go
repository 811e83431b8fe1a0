package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"onceward/internal/testkit"
)

// contentsOf returns the members of an order with 5,000 SKUs and 50 metadata values, each as
// long as it may be. Random words of four letters, joined by the separator, fill them.
func contentsOf(separator string) string {
	text := func(words int) string {
		parts := make([]string, words)
		for i := range parts {
			parts[i] = strconv.FormatInt(36*36*36+rand.Int64N(35*36*36*36), 36)
		}
		return strings.Join(parts, separator)
	}
	items, metadata := make([]string, 5000), make([]string, 50)
	for i := range items {
		items[i] = fmt.Sprintf(`{"sku":%q,"quantity":1,"unitPrice":1}`, text(51))
	}
	for i := range metadata {
		metadata[i] = fmt.Sprintf(`"%d":%q`, i, text(100))
	}
	return `"items":[` + strings.Join(items, ",") + `],"metadata":{` + strings.Join(metadata, ",") + `}`
}

// BenchmarkWords times another owner's slowest write, beside the steps of an order with as many words as it can hold.
func BenchmarkWords(b *testing.B) {
	file, tokens := makeTokens(b, 2)
	heading("Another owner's slowest write, ms", "Store", "Beside", "One word to a value", "The most words", "Ratio")
	for _, kind := range sqlKinds {
		s := onceward(b, kind, "-tokens", file)
		var slowest [3][2]samples
		for range *rounds {
			for wordy, separator := range []string{"x", " "} {
				id := uuid.NewString()
				for i, r := range [][3]string{
					{"POST", "", `{"id":"` + id + `","currency":"GBP",` + contentsOf(separator) + `}`},
					{"PATCH", "/" + id, `{"expectedRevision":1,` + contentsOf(separator) + `}`},
					{"POST", "/" + id + "/erase", `{"expectedRevision":2}`},
				} {
					others := testkit.Start(func() outcome {
						return load{next: createSmall, token: tokens[1], callers: 1, duration: 700 * time.Millisecond, count: math.MaxInt}.run(b, s.URL())
					})
					testkit.Must(b, send(http.DefaultClient, r[0], s.URL()+"/api/orders"+r[1], tokens[0], r[2]))
					slowest[i][wordy] = append(slowest[i][wordy], percentile(others().served, 100))
				}
			}
		}
		for i, name := range []string{"a create", "an edit", "an erasure"} {
			plain, wordy := slowest[i][0].median(), slowest[i][1].median()
			fmt.Printf("| %s | %s | %.0f | %.0f | %.1f |\n", kind, name, plain, wordy, wordy/plain)
		}
		s.discard()
	}
}
