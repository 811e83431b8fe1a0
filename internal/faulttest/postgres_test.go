package faulttest

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
)

// A node is a PostgreSQL server behind a faulty network.
type node struct {
	*pgtest.Server
	database string
	proxy    *pgtest.Proxy
}

// A pair is a primary and its synchronous standby. They trade places at each failover.
type pair struct {
	*cluster
	primary, standby node
}

func TestFaultsOnPostgres(t *testing.T) {
	first := pgtest.Start(t)
	database := first.Database(t)
	newNode := func(server *pgtest.Server) node {
		own := pgtest.At(t, database, server.Address())
		return node{server, own, pgtest.NewProxy(t, own)}
	}
	p := &pair{primary: newNode(first), standby: newNode(first.Standby(t))}
	p.cluster = newCluster(t, 3, pgtest.At(t, database, p.primary.proxy.Address, p.standby.proxy.Address))
	p.run(p.killReplica(),
		fault{"immediate stop of the primary", p.restartPrimary},
		fault{"dropped reply to a commit", p.dropReply},
		fault{"failover", p.failOver},
		fault{"locked owner", p.lockOwner},
		fault{"stop of the standby", p.restartStandby},
		fault{"stall of the standby", p.stallStandby})
}

func (p *pair) restartPrimary(*rand.Rand) {
	testkit.Must(p.t, errors.Join(p.primary.Crash(), p.primary.Resume()))
	p.primary.AwaitStandby(p.t)
}

func (p *pair) dropReply(*rand.Rand) {
	due := &p.primary.proxy.DropCommitReplies
	due.Store(1)
	testkit.Eventually(p.t, "a reply is dropped", func() bool { return due.Load() == 0 || p.t.Failed() })
}

// failOver first has the primary show commits that the standby lacks, for long
// enough that their callers retry. The promotion then loses them.
func (p *pair) failOver(*rand.Rand) {
	p.failoverEnd.Store(math.MaxInt64)
	testkit.Must(p.t, p.standby.Crash())
	events := func() string {
		return pgtest.Ask(p.t, p.primary.database, "SELECT sum(last_position)::text FROM onceward_feeds")
	}
	revealUntil := func(what string, holds func() bool) {
		testkit.Eventually(p.t, what, func() bool {
			p.primary.CancelWaits(p.t)
			return holds() || p.t.Failed()
		})
	}
	replicated := events()
	revealUntil("a commit that the standby lacks is visible", func() bool { return events() != replicated })
	attempts := p.attempts.Load()
	revealUntil("the callers have retried", func() bool { return p.attempts.Load() > attempts+3*stories*actors })
	testkit.Must(p.t, errors.Join(p.primary.Crash(), p.standby.Resume(), p.standby.Promote()))
	p.failoverEnd.Store(p.clock.Add(1))
	p.primary, p.standby = p.standby, p.primary
	p.standby.Follow(p.t, p.primary.Server)
}

// lockOwner holds the lock until the other owners have made progress.
func (p *pair) lockOwner(*rand.Rand) {
	defer pgtest.Hold(p.t, p.primary.database, "SELECT FROM onceward_feeds WHERE owner = 'owner-0' FOR UPDATE")()
	time.Sleep(time.Second)
	p.reach(p.operations.Load() + 200)
}

func (p *pair) restartStandby(*rand.Rand) {
	testkit.Must(p.t, p.standby.Crash())
	time.Sleep(time.Second)
	testkit.Must(p.t, p.standby.Resume())
	p.primary.AwaitStandby(p.t)
}

// stallStandby sometimes outlasts a request's deadline.
func (p *pair) stallStandby(random *rand.Rand) {
	defer p.standby.Freeze(p.t)()
	time.Sleep(time.Duration(1+random.IntN(6)) * time.Second)
}
