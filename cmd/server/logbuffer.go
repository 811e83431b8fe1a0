package main

import (
	"io"
	"sync"
	"time"
)

const (
	logDelay       = 2 * time.Millisecond
	logBufferBytes = 64 << 10
)

// A logBuffer spares a busy server a system call for each line. A line is written
// at once, unless another was just before it; then it waits for logDelay at most.
// None is dropped: if the reader is slow, those who log wait.
type logBuffer struct {
	mu        sync.Mutex
	out       io.Writer
	waiting   []byte
	lastWrite time.Time
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	isFirst := len(b.waiting) == 0
	b.waiting = append(b.waiting, line...)
	if time.Since(b.lastWrite) >= logDelay || len(b.waiting) >= logBufferBytes {
		b.writeWaiting()
	} else if isFirst {
		time.AfterFunc(logDelay, b.flush)
	}
	return len(line), nil
}

func (b *logBuffer) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) > 0 {
		b.writeWaiting()
	}
}

func (b *logBuffer) writeWaiting() {
	_, _ = b.out.Write(b.waiting) // There is nowhere to report that the log cannot be written.
	b.waiting, b.lastWrite = b.waiting[:0], time.Now()
}
