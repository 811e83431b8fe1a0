// Package bench measures Onceward beside its peers, on loopback. It has only
// benchmarks; docs/performance.md has the command, the method and the figures.
package bench
