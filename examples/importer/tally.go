package main

import (
	"fmt"
	"io"
	"sync"
)

// A tally counts final answers, and names each refused line as it comes.
type tally struct {
	out io.Writer

	mu                                sync.Mutex
	created, replayed, refused, steps int
}

func (t *tally) add(l line, r result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steps += r.steps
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
	text := fmt.Sprintf("%d created, %d already there, %d refused", t.created, t.replayed, t.refused)
	if t.steps > 0 {
		text += fmt.Sprintf("; steps taken: %d", t.steps)
	}
	return text
}

func (t *tally) lines() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.created + t.replayed + t.refused
}
