package main

import "runtime/debug"

// heapLimit has room for what the API's memory budget and allowances let
// requests hold, and for ten thousand connections beside it.
const heapLimit = 512 << 20

// tuneGarbageCollector trades memory for speed, unless the operator has chosen. With a
// SQL store the live heap is a few megabytes, which Go's default would collect
// hundreds of times a second. The memory store's heap is its data, so it gets no limit.
func tuneGarbageCollector(store string, getenv func(string) string) {
	if getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if getenv("GOMEMLIMIT") == "" && store != "memory" {
		debug.SetMemoryLimit(heapLimit)
	}
}
