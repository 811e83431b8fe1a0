package bench

import (
	"fmt"
	"os"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
	"onceward/internal/tokens"
)

const (
	fewOrders      = 1000
	fillingCallers = 512 // Large batches fill a store sooner.
)

// neverMeet asks for two common words that no order has together.
const neverMeet = "/api/orders?q=london+fr"

// fill stores n confirmed orders. Only the oldest match the filters that are
// measured, which is the worst case for a store that would scan. Each later
// hundred thousand is dated in a month of its own, from January 2021.
func (s *server) fill(n int) *server {
	s.write(load{count: n, revisions: 2, callers: fillingCallers, next: func(i int) request {
		members := fmt.Sprintf(`%s"placedAt":"2021-%02d-01",`, customer, 1+i/100_000%12)
		if i < fewOrders {
			members = fmt.Sprintf(`"id":"N-%d","customer":{"id":"early-%[2]d","name":"Name%[3]d","email":"%[2]d@example.com","phone":"020 7946 012%[2]d"},"placedAt":"2020-01-01",`, i, i%3, i%20)
		}
		address := []string{`{"city":"London","country":"GB"}`, `{"city":"Paris","country":"FR"}`}[i%2]
		return request{"/api/orders", keyOf(i), orderOf(1, members+`"status":"confirmed","shippingAddress":`+address+",")}
	}})
	s.write(load{count: fewOrders / 2, next: func(i int) request {
		if i%2 == 0 {
			return step(fmt.Sprint("N-", i), "fulfill", 2, "")
		}
		return step(fmt.Sprint("N-", i), "amend", 2, `"customer":{"email":"new@example.com"},`)
	}})
	return s
}

type namedRead struct {
	name string
	next func(int) request
}

func (s *server) reads(orders int) []namedRead {
	_, deepList := s.pages("/api/orders", orders/2)
	_, deepFeed := s.pages("/api/events", orders/2)
	return []namedRead{
		{"List, first page", get("/api/orders")},
		{"List, half-way down", get("/api/orders?cursor=" + deepList)},
		{"List by status", get("/api/orders?status=fulfilled")},
		{"List by customer", get("/api/orders?customerId=early-1")},
		{"List by both", get("/api/orders?status=confirmed&customerId=early-1")},
		{"List by a common customer and a rare status", get("/api/orders?status=cancelled&customerId=C-77")},
		{"Search for a rare word", get("/api/orders?q=name7")},
		{"Search for a common word", get("/api/orders?q=sku")},
		{"Search for both", get("/api/orders?q=name7+sku")},
		{"Search for a phone number typed otherwise", get("/api/orders?q=02079460121")},
		{"List by a former e-mail address", get("/api/orders?email=1@example.com&former=true")},
		{"A page of the ledger", get("/api/ledger?from=2020-01-01")},
		{"The totals of a day with 1,000 entries", get("/api/ledger/totals?from=2020-01-01&to=2020-01-01")},
		{"Two common words that never meet", get(neverMeet)},
		{"Those, with a status", get(neverMeet + "&status=confirmed")},
		{"Those, with a date", get(neverMeet + "&from=2020-01-01")},
		{"List by e-mail address", get("/api/orders?email=1@example.com")},
		{"List by dates", get("/api/orders?from=2020-01-01&to=2020-01-31")},
		{"An old revision", func(i int) request {
			return request{path: fmt.Sprintf("/api/orders/N-%d/revisions/1", (2*i+1)%fewOrders)}
		}},
		{"Feed, half-way", get("/api/events?cursor=" + deepFeed)},
		{"Feed of one order", get("/api/events?orderId=N-7")},
		{"Key look-up", func(i int) request { return request{path: "/api/requests/" + keyOf(i*7919%orders)} }},
	}
}

// BenchmarkScale sets a large store beside a small one.
func BenchmarkScale(b *testing.B) {
	for _, kind := range sqlKinds {
		b.Run(kind, func(b *testing.B) {
			small, large := onceward(b, kind).fill(fewOrders), onceward(b, kind).fill(*stored)
			compareReads(kind, small, large)
			compareErasures(small, large)
			small.finish()
			searchBesideSlowOnes(b, large)
			runJobs(b, kind, large)
			large.finish()
		})
	}
}

func compareReads(kind string, small, large *server) {
	small.analyze()
	large.analyze()
	smallReads, largeReads := small.reads(fewOrders), large.reads(*stored)
	heading("Reads on "+kind+", median ms", "Read", fmt.Sprint(fewOrders, " orders"), fmt.Sprint(*stored, " orders"), "Ratio")
	for i, read := range smallReads {
		var few, many samples
		for round := range *rounds {
			median := func(s *server, next func(int) request) float64 {
				const count = 50
				return percentile(load{next: func(i int) request { return next(round*count + i) }, callers: 1, count: count, duration: time.Second}.run(s.b, s.URL()).served, 50)
			}
			few, many = append(few, median(small, read.next)), append(many, median(large, largeReads[i].next))
		}
		fmt.Printf("| %s | %.3f | %.3f | %.2f |\n", read.name, few.median(), many.median(), many.median()/few.median())
	}
}

// startWithNeighbour serves a store to its owner, and to another owner who has a few orders.
func startWithNeighbour(b *testing.B, store string) (s *server, ownToken, neighbourToken string) {
	file, made := makeTokens(b, 1)
	ownToken, err := tokens.Add(file, tokens.Caller{Owner: api.DefaultOwner, Scopes: tokens.Read})
	testkit.Must(b, err)
	s = start(b, servertest.Binary(b), store, "-tokens", file)
	load{next: createSmall, token: made[0], count: 100}.run(b, s.URL())
	return s, ownToken, made[0]
}

// searchBesideSlowOnes times another owner's list, alone and while eight callers repeat the slowest search.
func searchBesideSlowOnes(b *testing.B, large *server) {
	s, token, neighbour := startWithNeighbour(b, large.store)
	defer s.Stop(os.Interrupt)

	list := load{next: get("/api/orders"), token: neighbour, callers: 1, duration: *duration}
	alone := percentile(list.run(b, s.URL()).served, 50)
	searching := testkit.Start(func() outcome {
		return load{next: get(neverMeet + "&from=2020-01-01"), token: token, callers: 8, duration: *duration, shedding: true}.run(b, s.URL())
	})
	beside := percentile(list.run(b, s.URL()).served, 50)
	searching()
	heading("Another owner's list, median ms", "Alone", "Beside eight slow searches", "Ratio")
	fmt.Printf("| %.2f | %.2f | %.1f |\n", alone, beside, beside/alone)
}

// compareErasures times each from its request to its end, which includes the wait for the server's next check.
func compareErasures(small, large *server) {
	var seconds [2]samples
	for i, s := range []*server{small, large} {
		for round := range *rounds {
			began := time.Now()
			s.once(step(fmt.Sprint("N-", fewOrders-1-round), "erase", 2, ""))
			s.finishErasures()
			seconds[i] = append(seconds[i], time.Since(began).Seconds())
		}
	}
	heading("Finishing an erasure, seconds", fmt.Sprint(fewOrders, " orders"), fmt.Sprint(*stored, " orders"), "Ratio")
	fmt.Printf("| %.2f | %.2f | %.2f |\n", seconds[0].median(), seconds[1].median(), seconds[1].median()/seconds[0].median())
}
