package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// A tally counts final answers, and names each refused line as it comes.
type tally struct {
	out io.Writer

	mu                         sync.Mutex
	created, replayed, refused int
}

func (t *tally) add(l line, r result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case r.refusal != "":
		t.refused++
		name := fmt.Sprint("line ", l.number)
		if l.id != "" {
			name += fmt.Sprintf(" (%q)", l.id)
		}
		_, _ = fmt.Fprintf(t.out, "%s refused: %s\n", name, r.refusal)
	case r.replayed:
		t.replayed++
	default:
		t.created++
	}
}

func (t *tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return fmt.Sprintf("%d created, %d already there, %d refused", t.created, t.replayed, t.refused)
}

func (t *tally) showProgress(out io.Writer, interval time.Duration) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(interval):
				_, _ = fmt.Fprintln(out, "so far:", t)
			case <-stopped:
				return
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}
