package bench

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
)

// inTurns takes two measurements in alternating order, once in each round.
func inTurns(first, second func() float64) (figures [2]samples) {
	for round := range *rounds {
		for _, i := range []int{round % 2, 1 - round%2} {
			figures[i] = append(figures[i], []func() float64{first, second}[i]())
		}
	}
	return figures
}

// onFresh returns a measurement that has a new process and an empty store each time.
func onFresh(b *testing.B, program, kind string, measure func(*server) float64) func() float64 {
	return func() float64 {
		s := start(b, program, newStore(b, kind), defaultLog...)
		defer s.finish()
		s.write(load{next: createInvoice, revisions: 2, duration: time.Second / 2}) // To warm up.
		return measure(s)
	}
}

func printRatio(name string, figures [2]samples) {
	fmt.Printf("| %s | %s | %s | %.2f |\n", name, figures[0].spread(), figures[1].spread(), figures[1].over(figures[0]))
}

const payment = `"amount":"2.55","method":"card","reference":"ch_1"`

// BenchmarkCheckout sets an order and its payment in one request beside the other commit's two requests.
func BenchmarkCheckout(b *testing.B) {
	released := buildCommit(b, *against)
	paid := orderOf(1, `"status":"confirmed","steps":[{"step":"pay",`+payment+`}],`+customer)
	heading("Paid checkouts a second", "Store", *against+", in two requests", "This build, in one", "Ratio")
	for _, kind := range sqlKinds {
		printRatio(kind, inTurns(onFresh(b, released, kind, checkOutInTwo), onFresh(b, servertest.Binary(b), kind, func(s *server) float64 {
			return s.write(load{next: func(int) request { return create(paid) }, revisions: 3, duration: *duration}).rate()
		})))
	}
}

func checkOutInTwo(s *server) float64 {
	var checkouts atomic.Int64
	began := time.Now()
	testkit.Together(64, func(int) bool {
		c := caller{address: strings.TrimPrefix(s.URL(), "http://")}
		defer c.close()
		for time.Since(began) < *duration {
			id := uuid.Must(uuid.NewV7()).String() // As the server makes them, so that both fill their indexes alike.
			for _, r := range []request{create(`{"id":"` + id + `",` + smallConfirmedOrder[1:]), {"/api/orders/" + id + "/pay", uuid.NewString(), "{" + payment + "}"}} {
				if status, err := c.send(r); status/100 != 2 {
					s.b.Errorf("%s: status %d, %v", r.path, status, err)
					return false
				}
			}
			checkouts.Add(1)
		}
		return true
	})
	s.revisions += 3 * int(checkouts.Load())
	return float64(checkouts.Load()) / time.Since(began).Seconds()
}

// BenchmarkList has one caller record 20 payments on an order of 25 lines, one by one and as a list.
func BenchmarkList(b *testing.B) {
	heading("20 steps, in microseconds", "Store", "One by one", "As a list", "Ratio")
	var members []string
	for i := range 20 {
		members = append(members, fmt.Sprintf(`"amount":1,"reference":"ch_%d"`, i))
	}
	for _, kind := range sqlKinds {
		s := onceward(b, kind)
		measure := func(path string, bodies ...string) func() float64 {
			return func() float64 {
				id := uuid.NewString()
				s.once(createConfirmed(id, 25))
				next := func(i int) request {
					return request{"/api/orders/" + id + path, uuid.NewString(), "{" + bodies[i] + "}"}
				}
				return float64(s.write(load{next: next, callers: 1, count: len(bodies)}).elapsed.Microseconds())
			}
		}
		printRatio(kind, inTurns(measure("/pay", members...), measure("/steps", `"steps":[{"step":"pay",`+strings.Join(members, `},{"step":"pay",`)+`}]`)))
		s.discard()
	}
}

// BenchmarkTax sets invoices whose tax is worked out beside the same invoices without tax.
func BenchmarkTax(b *testing.B) {
	heading("Invoices a second", "Store", "Without tax", "With calculateTax", "Ratio")
	for _, kind := range sqlKinds {
		measure := func(bodies []string) func() float64 {
			return onFresh(b, servertest.Binary(b), kind, func(s *server) float64 {
				return s.write(load{next: func(i int) request { return create(bodies[i%len(bodies)]) }, revisions: 2, duration: *duration}).rate()
			})
		}
		printRatio(kind, inTurns(measure(invoices), measure(ratedInvoices)))
	}
}

// BenchmarkReturns times a payment and a refund on an order that has 99 refunds, each for a hundredth of its lines.
func BenchmarkReturns(b *testing.B) {
	programs := [2]string{buildCommit(b, *against), servertest.Binary(b)}
	heading("One step after 99 returns, in microseconds", "Store, lines and step", *against, "This build", "Ratio")
	for _, kind := range sqlKinds {
		for _, lines := range []int{500, 5000} {
			servers := [2]*server{start(b, programs[0], newStore(b, kind)), start(b, programs[1], newStore(b, kind))}
			var revisions [2]int
			take := func(i int, name, members string) float64 {
				revisions[i]++
				return 1000 * servers[i].once(step("A", name, revisions[i]+1, members))
			}
			for i, s := range servers {
				s.once(create(strings.ReplaceAll(orderOf(lines, `"status":"confirmed","id":"A",`), `"unitPrice"`, `"taxRate":20,"tax":"0.51","unitPrice"`)))
				take(i, "fulfill", "")
				for n := range 99 {
					take(i, "return", oneOfEach(n*lines/100+1, (n+1)*lines/100)+`"refund":"10.00",`)
				}
			}
			pay := func(i int) func() float64 { return func() float64 { return take(i, "pay", `"amount":1,`) } }
			printRatio(fmt.Sprint(kind, ", ", lines, ", pay"), inTurns(pay(0), pay(1)))
			// The release counts reversed returns towards its limit, so the hundredth can be timed only once.
			last := oneOfEach(lines, lines) + `"refund":"1.00",`
			printRatio(fmt.Sprint(kind, ", ", lines, ", return"), [2]samples{{take(0, "return", last)}, {take(1, "return", last)}})
			servers[0].discard()
			servers[1].discard()
		}
	}
}
