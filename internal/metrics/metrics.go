// Package metrics counts what the server does, in Prometheus's format. No label
// holds a key, an ID or an owner.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// An Outcome is what became of an attempt that carried a key.
type Outcome string

// The outcomes. Only Executed is a business effect.
const (
	Executed   Outcome = "executed"
	Replayed   Outcome = "replayed"
	Reused     Outcome = "reused"
	InProgress Outcome = "in_progress"
	Voided     Outcome = "voided"
	Refused    Outcome = "refused"
	Failed     Outcome = "failed"
)

// Metrics are one server's.
type Metrics struct {
	registry  *prometheus.Registry
	attempts  map[Outcome]prometheus.Counter
	requests  *prometheus.HistogramVec
	commits   prometheus.Histogram
	batchSize prometheus.Histogram
	swept     prometheus.Counter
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
		attempts: map[Outcome]prometheus.Counter{},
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
	}
	for _, outcome := range []Outcome{Executed, Replayed, Reused, InProgress, Voided, Refused, Failed} {
		m.attempts[outcome] = attempts.WithLabelValues(string(outcome))
	}
	return m
}

// WatchClaims reports count as the number of claims held. Call it once.
func (m *Metrics) WatchClaims(count func() int) {
	promauto.With(m.registry).NewGaugeFunc(
		prometheus.GaugeOpts{Name: "onceward_claims_held", Help: "Keys that this process is working on."},
		func() float64 { return float64(count()) })
}

// Attempt counts an attempt that carried a key.
func (m *Metrics) Attempt(outcome Outcome) { m.attempts[outcome].Inc() }

// Request times a request. The route is a pattern, never a path.
func (m *Metrics) Request(method, route string, status int, took time.Duration) {
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Observe(took.Seconds())
}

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
