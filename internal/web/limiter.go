package web

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// allowance is the memory that a request may hold without reserving any, so
	// that large requests cannot starve ordinary ones.
	allowance = 32 << 10

	// A refusal costs about a quarter of a write, so unpaced refusals would crowd
	// out the work that was admitted.
	refusalsPerSecond = 2000
	longestRetryAfter = 5 * time.Second
	// longestDelay is short, since a proxy may use the connection for another caller.
	longestDelay = 2 * time.Second
)

// ErrAtQuota is the kind of [ErrOverloaded] that affects only one owner.
var ErrAtQuota = fmt.Errorf("%w: the owner holds its whole quota", ErrOverloaded)

// Limits bound what requests may hold together.
type Limits struct {
	InFlight int           // Requests that are being served.
	Waiting  int           // Requests that wait for something to happen.
	Memory   int           // Bytes, beyond each request's allowance.
	Deadline time.Duration // The time for a request's work, once it has been read.
}

// A Claimant is who asks to be admitted.
type Claimant struct {
	Owner string
	// HasQuota says that there are other owners, so this one gets half of each limit.
	HasQuota bool
	// Waits says that the request counts against Limits.Waiting instead of Limits.InFlight.
	Waits bool
}

// A Limiter admits requests, and accounts for their memory.
type Limiter struct {
	limits    Limits
	server    *capacity
	owners    sync.Map // From an owner's name to its *capacity.
	longReads sync.Map // From a Claimant to its *longReads.
	refusals  *rate.Limiter
}

// A capacity is the whole server's, or one owner's quota of it.
type capacity struct {
	inFlight, waiting, memory *semaphore.Weighted
	largeBodies               *semaphore.Weighted // An owner's large bodies take turns.
	memoryLimit               int
	errFull                   error
}

func newCapacity(limits Limits, divisor int, errFull error) *capacity {
	part := func(limit int) *semaphore.Weighted { return semaphore.NewWeighted(int64(max(1, limit/divisor))) }
	return &capacity{part(limits.InFlight), part(limits.Waiting), part(limits.Memory), semaphore.NewWeighted(1), limits.Memory / divisor, errFull}
}

// NewLimiter returns a limiter that has admitted nobody.
func NewLimiter(limits Limits) *Limiter {
	return &Limiter{limits: limits, server: newCapacity(limits, 1, ErrOverloaded), refusals: rate.NewLimiter(refusalsPerSecond, 1)}
}

func (l *Limiter) quotaOf(owner string) *capacity {
	quota, ok := l.owners.Load(owner)
	if !ok {
		quota, _ = l.owners.LoadOrStore(owner, newCapacity(l.limits, 2, ErrAtQuota))
	}
	return quota.(*capacity)
}

// Serve runs next if there is a slot for the request, and otherwise refuses it at once.
func (l *Limiter) Serve(w http.ResponseWriter, r *http.Request, who Claimant, next http.Handler, fail ErrorWriter) {
	t := &ticket{limiter: l, claimant: who, server: l.server, timeAllowed: l.limits.Deadline, readAt: time.Now()}
	if who.HasQuota {
		t.quota = l.quotaOf(who.Owner)
	}
	slots := inFlightOf
	if who.Waits {
		slots = waitingOf
	}
	if err := t.take(slots, 1); err != nil {
		l.shed(w, r, err, fail)
		return
	}
	defer func() {
		t.endTurn()
		t.releaseTo(0)
		t.giveBack(slots, 1)
	}()

	if err := t.reserve(headerMemory(r)); err != nil {
		fail(w, r, err)
		return
	}
	exchangeOf(r.Context()).ticket = t
	next.ServeHTTP(w, r)
}

// shed tells each refused caller when its turn to come back is. Its connection
// is also left unread for a while, which slows a caller that would not wait.
func (l *Limiter) shed(w http.ResponseWriter, r *http.Request, err error, fail ErrorWriter) {
	now := time.Now()
	wait := longestRetryAfter
	if queued := -l.refusals.TokensAt(now); queued < refusalsPerSecond*longestRetryAfter.Seconds() {
		wait = min(wait, l.refusals.ReserveN(now, 1).DelayFrom(now))
	}
	exchangeOf(r.Context()).delay = min(wait, longestDelay)
	w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(wait.Seconds())))))
	fail(w, r, err)
}

func headerMemory(r *http.Request) int {
	bytes := len(r.URL.Path) + len(r.URL.RawQuery)
	for name, values := range r.Header {
		for _, value := range values {
			bytes += len(name) + len(value) + headerLineOverhead
		}
	}
	return bytes
}
