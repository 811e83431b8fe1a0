// Package testkit is what the tests' real components have in common.
package testkit

import (
	"net"
	"os"
	"sync"
	"testing"
	"time"
)

// Missing skips a test that needs a program which is not installed, or fails it in CI.
func Missing(t testing.TB, what, install string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed; on Debian: apt-get install %s", what, install)
	}
	t.Skipf("%s is not installed; on Debian: apt-get install %s", what, install)
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test if got is not want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Eventually waits for a condition. Its limit is only there to end a test that has failed.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// FreePort returns a loopback port for a program that cannot pick its own.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port, listener.Close()
}

// Together runs n copies of job from one starting line, and returns their results in order.
func Together[T any](n int, job func(i int) T) []T {
	results, start := make([]T, n), make(chan struct{})
	var jobs sync.WaitGroup
	for i := range n {
		jobs.Go(func() {
			<-start
			results[i] = job(i)
		})
	}
	close(start)
	jobs.Wait()
	return results
}

// Start runs job in the background, and returns a function that waits for its result.
func Start[T any](job func() T) (wait func() T) {
	var result T
	var running sync.WaitGroup
	running.Go(func() { result = job() })
	return func() T {
		running.Wait()
		return result
	}
}
