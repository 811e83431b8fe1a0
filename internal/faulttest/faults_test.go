package faulttest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/servertest"
	"onceward/internal/tokens"
)

var (
	seed       = flag.Uint64("seed", 1, "decides the work and the faults, though not the scheduler's timing")
	operations = flag.Int64("operations", 6000, "the fewest write intentions to carry out")
	faults     = flag.Int64("faults", 7, "how many faults to spread over them; on PostgreSQL, one in seven is a failover")
)

const (
	stories = 64 // How many run at once.
	owners  = 3
)

func TestMain(m *testing.M) {
	defer servertest.RemoveBinary()
	m.Run()
}

type cluster struct {
	t            *testing.T
	replicas     []*servertest.Process
	client       *http.Client
	told         told
	callers      []caller
	metricsToken string

	clock                                            atomic.Int64
	failoverEnd                                      atomic.Int64 // By the clock. It is far ahead while one is under way.
	operations, attempts, duplicates, droppedAnswers atomic.Int64
}

type fault struct {
	name   string
	strike func(*rand.Rand)
}

func newCluster(t *testing.T, replicas int, store string) *cluster {
	c := &cluster{t: t, told: told{t: t, effects: map[string]effect{}}}
	c.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * stories * actors}}
	t.Cleanup(c.client.CloseIdleConnections)
	tokenFile := filepath.Join(t.TempDir(), "tokens")
	for i := range owners {
		token, err := tokens.Add(tokenFile, tokens.Caller{Owner: fmt.Sprint("owner-", i), Scopes: tokens.All})
		testkit.Must(t, err)
		c.callers = append(c.callers, caller{c, token})
	}
	var err error
	c.metricsToken, err = tokens.Add(tokenFile, tokens.Caller{Owner: "operator", Scopes: tokens.Metrics})
	testkit.Must(t, err)
	for range replicas {
		c.replicas = append(c.replicas, servertest.Start(t, "-store", store, "-tokens", tokenFile, "-log-level", "warn"))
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

// run strikes with each kind of fault in turn, at seeded points of the work.
func (c *cluster) run(kinds ...fault) {
	t, start := c.t, time.Now()
	t.Logf("seed %d", *seed)
	var begun atomic.Uint64
	var enough atomic.Bool
	done := make(chan struct{})
	go func() {
		defer close(done)
		testkit.Together(stories, func(i int) bool {
			for !enough.Load() && !t.Failed() {
				c.callers[i%owners].tell(begun.Add(1))
			}
			return true
		})
	}()
	events := testkit.Start(func() [][]event {
		return testkit.Together(owners, func(i int) []event { return c.callers[i].follow(done) })
	})
	defer events()
	defer func() { <-done }()

	random, struck, spacing := rand.New(rand.NewPCG(*seed, 0)), map[string]int{}, *operations/(*faults+1)
	for i := int64(0); i < *faults && !t.Failed(); i++ {
		c.reach(c.operations.Load() + spacing/2 + random.Int64N(spacing/2+1))
		kind := kinds[int(i)%len(kinds)]
		kind.strike(random)
		struck[kind.name]++
	}
	c.reach(*operations)
	enough.Store(true)
	<-done

	t.Logf("%d operations in %d requests and %s: %d effects, %d dropped answers, %d duplicates, faults %v", c.operations.Load(), c.attempts.Load(),
		time.Since(start).Round(time.Second), len(c.told.effects), c.droppedAnswers.Load(), c.duplicates.Load(), struck)
	if t.Failed() {
		return
	}
	found := 0
	for i, feed := range events() {
		found += c.callers[i].audit(feed)
	}
	testkit.Equal(t, "acknowledged writes in the feeds", found, len(c.told.effects))
}

// reach waits until so many operations are done.
func (c *cluster) reach(operations int64) {
	for c.operations.Load() < operations && !c.t.Failed() {
		time.Sleep(time.Millisecond)
	}
}
