// Package metrics counts what the server does, in Prometheus's format. No label
// holds a key, an ID or an owner.
package metrics

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"onceward/internal/idempotency"
	"onceward/internal/store"
	"onceward/internal/web"
)

// storeFaults names the reasons why a store cannot commit. The last one covers all others.
var storeFaults = []struct {
	label string
	is    error
}{
	{"standby_missing", store.ErrNoStandby}, {"read_only", store.ErrReadOnly}, {"no_room", store.ErrNoRoom}, {"file_lost", store.ErrFileLost},
	{"damaged", store.ErrDamaged}, {"clock_skew", store.ErrClock}, {"privilege_missing", store.ErrPrivilege}, {"unreachable", nil},
}

// Metrics are one server's.
type Metrics struct {
	registry      *prometheus.Registry
	attempts      map[string]prometheus.Counter
	requests      *prometheus.HistogramVec
	toolCalls     *prometheus.CounterVec
	commits       prometheus.Histogram
	batchSize     prometheus.Histogram
	swept         prometheus.Counter
	lockWaits     prometheus.Counter
	atShare       prometheus.Counter
	oldestErasure atomic.Pointer[time.Time]
	faults        *prometheus.GaugeVec
}

// New returns metrics that all stand at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	register := promauto.With(registry)
	seconds := []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}

	attempts := register.NewCounterVec(prometheus.CounterOpts{
		Name: "onceward_attempts_total", Help: "Attempts that carried a key. Each executed one is one business effect.",
	}, []string{"outcome"})
	m := &Metrics{
		registry: registry,
		attempts: map[string]prometheus.Counter{},
		toolCalls: register.NewCounterVec(prometheus.CounterOpts{
			Name: "onceward_tool_calls_total", Help: "Agents' calls, by their tool, and by their error or ok.",
		}, []string{"tool", "result"}),
		requests: register.NewHistogramVec(prometheus.HistogramOpts{
			Name: "onceward_request_duration_seconds", Help: "Time to answer a request.", Buckets: seconds,
		}, []string{"method", "route", "status"}),
		commits: register.NewHistogram(prometheus.HistogramOpts{
			Name: "onceward_commit_duration_seconds", Help: "Time for one transaction, with its flush.", Buckets: seconds,
		}),
		batchSize: register.NewHistogram(prometheus.HistogramOpts{
			Name: "onceward_commit_batch_size", Help: "Requests in one transaction.", Buckets: prometheus.ExponentialBuckets(1, 2, 9),
		}),
		swept: register.NewCounter(prometheus.CounterOpts{Name: "onceward_keys_swept_total", Help: "Expired keys deleted."}),
		lockWaits: register.NewCounter(prometheus.CounterOpts{
			Name: "onceward_owner_lock_waits_total", Help: "Times that a commit stood aside because its owner was locked elsewhere.",
		}),
		atShare: register.NewCounter(prometheus.CounterOpts{
			Name: "onceward_owner_share_refusals_total", Help: "Requests refused because their owner held its whole share of the server.",
		}),
		faults: register.NewGaugeVec(prometheus.GaugeOpts{
			Name: "onceward_store_fault", Help: "1 for the reason why the store cannot commit, at the last check.",
		}, []string{"fault"}),
	}
	for _, outcome := range idempotency.Outcomes() {
		m.attempts[outcome] = attempts.WithLabelValues(outcome)
	}
	m.StoreChecked(nil)
	m.ErasuresChecked(time.Time{})
	register.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "onceward_oldest_unfinished_erasure_seconds", Help: "Age of the oldest erasure whose data may still be on disk, or 0.",
	}, func() float64 {
		if oldest := m.oldestErasure.Load(); !oldest.IsZero() {
			return time.Since(*oldest).Seconds()
		}
		return 0
	})
	return m
}

// Watch reports the claims that are held and the readers who wait. Call it once.
func (m *Metrics) Watch(claims, waitingReaders func() int) {
	gauge := func(name, help string, count func() int) {
		promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(count()) })
	}
	gauge("onceward_claims_held", "Keys that this process is working on.", claims)
	gauge("onceward_feed_waiting_readers", "Readers who are waiting for an event.", waitingReaders)
}

// Request times a request, and counts it as an attempt if it carried a key.
func (m *Metrics) Request(seen web.Observation) {
	m.requests.WithLabelValues(seen.Method, seen.Route, strconv.Itoa(seen.Status)).Observe(seen.Took.Seconds())
	if seen.Tool != "" {
		m.toolCalls.WithLabelValues(seen.Tool, cmp.Or(seen.ToolError, "ok")).Inc()
	}
	if seen.Outcome != "" {
		m.attempts[seen.Outcome].Inc()
	}
}

// StoreChecked records the result of a ping.
func (m *Metrics) StoreChecked(err error) {
	for _, fault := range storeFaults {
		value := 0.0
		if err != nil && (fault.is == nil || errors.Is(err, fault.is)) {
			value, err = 1, nil
		}
		m.faults.WithLabelValues(fault.label).Set(value)
	}
}

// ErasuresChecked records when the oldest unfinished erasure was committed. The zero time means that there is none.
func (m *Metrics) ErasuresChecked(oldest time.Time) { m.oldestErasure.Store(&oldest) }

// OwnerLocked counts a commit that had to wait for its owner's lock.
func (m *Metrics) OwnerLocked() { m.lockWaits.Inc() }

// OwnerAtQuota counts a request that its owner's share had no room for.
func (m *Metrics) OwnerAtQuota() { m.atShare.Inc() }

// Commit times a transaction.
func (m *Metrics) Commit(batchSize int, took time.Duration) {
	m.commits.Observe(took.Seconds())
	m.batchSize.Observe(float64(batchSize))
}

// Swept counts deleted keys.
func (m *Metrics) Swept(keys int) { m.swept.Add(float64(keys)) }

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
