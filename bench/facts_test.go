package bench

import (
	"fmt"
	"os"
	"testing"

	"github.com/google/uuid"

	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
)

func payByReference(id string) request {
	return request{"/api/orders/" + id + "/pay", uuid.NewString(), `{"amount":1,"reference":"` + uuid.NewString() + `"}`}
}

// BenchmarkFacts sets payments that name only a reference beside those that also send a revision.
func BenchmarkFacts(b *testing.B) {
	const orders = 15_000
	heading("Payments on different orders, a second", "Store", "With a revision", "With a reference alone", "Ratio")
	for _, kind := range sqlKinds {
		var rates [2]samples
		for round := range *rounds {
			s := onceward(b, kind)
			s.write(load{next: createNamed, count: 2 * orders, callers: fillingCallers})
			for turn, how := range []int{round % 2, 1 - round%2} {
				rates[how] = append(rates[how], s.write(load{count: orders, next: func(i int) request {
					id := fmt.Sprint("N-", turn*orders+i)
					if how == 0 {
						return step(id, "pay", 1, `"amount":1,"reference":"`+uuid.NewString()+`",`)
					}
					return payByReference(id)
				}}).rate())
			}
			s.finish()
		}
		fmt.Printf("| %s | %s | %s | %.2f |\n", kind, rates[0].spread(), rates[1].spread(), rates[1].median()/rates[0].median())
	}
}

// BenchmarkRacingFacts sends 64 payments at once to one order, through two replicas. It fails on any answer but a success.
func BenchmarkRacingFacts(b *testing.B) {
	heading("64 payments at once on one order", "Store", "Slowest answer, ms")
	for _, kind := range sqlKinds {
		first := onceward(b, kind)
		replicas := []*server{first, start(b, servertest.Binary(b), first.store)}
		var slowest float64
		for round := range *rounds {
			first.once(createNamed(round))
			for _, o := range testkit.Together(2, func(i int) outcome {
				return load{next: func(int) request { return payByReference(fmt.Sprint("N-", round)) }, callers: 32, count: 32}.run(b, replicas[i].URL())
			}) {
				slowest, first.revisions = max(slowest, percentile(o.served, 100)), first.revisions+o.successes
			}
		}
		fmt.Printf("| %s | %.0f |\n", kind, slowest)
		replicas[1].Stop(os.Kill)
		first.finish()
	}
}
