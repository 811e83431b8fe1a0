package faulttest

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

var (
	seed       = flag.Uint64("seed", 1, "decides the work and the faults, though not the scheduler's timing")
	operations = flag.Int64("operations", 6000, "the fewest write intentions to carry out")
	faults     = flag.Int64("faults", 6, "how many crashes and dropped commit replies to spread over them")
)

// stories is how many run at once.
const stories = 64

func TestMain(m *testing.M) {
	defer servertest.RemoveBinary()
	m.Run()
}

type cluster struct {
	t        *testing.T
	replicas []*servertest.Process
	client   *http.Client
	ledger   ledger

	clock                                            atomic.Int64
	operations, attempts, duplicates, droppedAnswers atomic.Int64
}

type fault struct {
	name   string
	strike func(*rand.Rand)
}

func newCluster(t *testing.T, replicas int, store string) *cluster {
	c := &cluster{t: t, ledger: ledger{t: t, effects: map[string]effect{}}}
	c.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * stories * actors}}
	t.Cleanup(c.client.CloseIdleConnections)
	for range replicas {
		c.replicas = append(c.replicas, servertest.Start(t, "-store", store, "-log-level", "warn"))
	}
	return c
}

func (c *cluster) killReplica() fault {
	return fault{"kill -9", func(random *rand.Rand) {
		replica := c.replicas[random.IntN(len(c.replicas))]
		replica.Stop(os.Kill)
		replica.Resume()
	}}
}

func TestFaultsOnSQLite(t *testing.T) {
	c := newCluster(t, 1, "sqlite:orders.db")
	c.run(c.killReplica())
}

func TestFaultsOnPostgres(t *testing.T) {
	database := pgtest.Start(t)
	proxy := pgtest.NewProxy(t, database.Database(t))
	c := newCluster(t, 3, proxy.URL)
	c.run(c.killReplica(),
		fault{"immediate stop of PostgreSQL", func(*rand.Rand) {
			testkit.Must(t, database.Crash())
			testkit.Must(t, database.Resume())
		}},
		fault{"dropped reply to a commit", func(*rand.Rand) {
			proxy.DropCommitReplies.Store(1)
			testkit.Eventually(t, "a reply is dropped", func() bool { return proxy.DropCommitReplies.Load() == 0 || t.Failed() })
		}})
}

// run strikes with each kind of fault in turn, at seeded points of the work.
func (c *cluster) run(kinds ...fault) {
	t, start := c.t, time.Now()
	t.Logf("seed %d", *seed)
	var told atomic.Uint64
	var enough atomic.Bool
	done := make(chan struct{})
	go func() {
		defer close(done)
		testkit.Together(stories, func(int) bool {
			for !enough.Load() && !t.Failed() {
				c.tell(told.Add(1))
			}
			return true
		})
	}()
	events := testkit.Start(func() []event { return c.follow(done) })
	defer events()
	defer func() { <-done }()

	reach := func(count int64) {
		for c.operations.Load() < count && !t.Failed() {
			time.Sleep(time.Millisecond)
		}
	}
	random, struck, spacing := rand.New(rand.NewPCG(*seed, 0)), map[string]int{}, *operations/(*faults+1)
	for i := int64(0); i < *faults && !t.Failed(); i++ {
		reach(c.operations.Load() + spacing/2 + random.Int64N(spacing/2+1))
		kind := kinds[int(i)%len(kinds)]
		kind.strike(random)
		struck[kind.name]++
	}
	reach(*operations)
	enough.Store(true)
	<-done

	t.Logf("%d operations in %d requests and %s: %d effects, %d dropped answers, %d duplicates, faults %v", c.operations.Load(), c.attempts.Load(),
		time.Since(start).Round(time.Second), len(c.ledger.effects), c.droppedAnswers.Load(), c.duplicates.Load(), struck)
	if !t.Failed() {
		c.audit(events())
	}
}
