package main

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// A progress counts the bytes that have been read from a file, to tell how much is left.
type progress struct {
	file io.Reader
	size int64 // 0 for a pipe.
	read atomic.Int64
}

func (p *progress) Read(buffer []byte) (int, error) {
	n, err := p.file.Read(buffer)
	p.read.Add(int64(n))
	return n, err
}

func (p *progress) show(out io.Writer, results *tally, interval time.Duration) (stop func()) {
	start, stopped := time.Now(), make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(interval):
				_, _ = fmt.Fprintf(out, "so far: %s; %s\n", results, pace(results.lines(), p.read.Load(), p.size, time.Since(start)))
			case <-stopped:
				return
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

func pace(lines int, read, size int64, spent time.Duration) string {
	rate := fmt.Sprintf("%.0f orders/s", float64(lines)/spent.Seconds())
	if lines == 0 || read > size {
		return rate
	}
	left := time.Duration(float64(spent) * float64(size-read) / float64(read))
	return fmt.Sprintf("%s, about %s left", rate, left.Round(time.Second))
}
