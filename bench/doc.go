// Package bench measures Onceward beside its peers, on loopback. It has only
// benchmarks. README.md has the method, and docs/performance.md the figures.
package bench
