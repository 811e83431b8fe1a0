package web

import (
	"bytes"
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	headerTimeout  = 10 * time.Second
	maxHeaderBytes = 32 << 10

	// headerLineOverhead is what net/http keeps for a header line, beyond its text.
	headerLineOverhead = 100
	// headerAllowance is the memory of ordinary headers, which is not counted.
	headerAllowance = 4 << 10
)

// ConnectionLimits bound the memory that connections hold before a handler sees them.
type ConnectionLimits struct {
	// Connections is how many are open at once. Further ones wait in the system's queue.
	Connections int
	// HeaderMemory is the bytes that unusually large headers may hold together.
	// Past it, the connection that has held its part for longest is closed.
	HeaderMemory int
}

// DefaultConnectionLimits are those that the documented memory bound assumes.
var DefaultConnectionLimits = ConnectionLimits{Connections: 16_384, HeaderMemory: 32 << 20}

// NewServer returns a server with time limits, and the listener that it must serve.
func NewServer(handler http.Handler, tcp *net.TCPListener, limits ConnectionLimits) (*http.Server, net.Listener) {
	l := &listener{TCPListener: tcp, slots: semaphore.NewWeighted(int64(limits.Connections)), headers: headerBudget{free: limits.HeaderMemory}}
	l.open, l.markClosed = context.WithCancel(context.Background())
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       headerTimeout + BodyTimeout, // For bodies that no handler reads.
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnState:         func(c net.Conn, state http.ConnState) { c.(*meteredConn).enter(state) },
	}, l
}

// A listener is like netutil.LimitListener, but its connections keep
// CloseWrite, which net/http needs to deliver a 431.
type listener struct {
	*net.TCPListener
	slots      *semaphore.Weighted
	headers    headerBudget
	open       context.Context
	markClosed context.CancelFunc
}

func (l *listener) Accept() (net.Conn, error) {
	if l.slots.Acquire(l.open, 1) != nil {
		return nil, net.ErrClosed
	}
	tcp, err := l.AcceptTCP()
	if err != nil {
		l.slots.Release(1)
		return nil, err
	}
	return &meteredConn{TCPConn: tcp, listener: l}, nil
}

func (l *listener) Close() error {
	l.markClosed()
	return l.TCPListener.Close()
}

// A meteredConn estimates the memory of the headers that net/http reads from it.
type meteredConn struct {
	*net.TCPConn
	listener     *listener
	inHeaders    atomic.Bool
	headerMemory int // Of the current request.

	// These belong to the headerBudget.
	charged int
	holder  *list.Element
}

// enter follows net/http, which makes a connection active once it has read the headers.
func (c *meteredConn) enter(state http.ConnState) {
	c.inHeaders.Store(state == http.StateNew || state == http.StateIdle)
	if state == http.StateActive {
		return
	}
	if c.headerMemory > headerAllowance {
		c.listener.headers.charge(c, 0)
	}
	c.headerMemory = 0
	if state == http.StateClosed || state == http.StateHijacked {
		c.listener.slots.Release(1)
	}
}

func (c *meteredConn) Read(p []byte) (int, error) {
	n, err := c.TCPConn.Read(p)
	if c.inHeaders.Load() {
		headers, _, _ := bytes.Cut(p[:n], []byte("\r\n\r\n"))
		c.headerMemory += len(headers) + headerLineOverhead*bytes.Count(headers, []byte("\n"))
		if c.headerMemory > headerAllowance {
			c.listener.headers.charge(c, c.headerMemory)
		}
	}
	return n, err
}

// A headerBudget closes old holders instead of refusing new ones. Otherwise
// callers who never finish their headers could lock out everyone with a large cookie.
type headerBudget struct {
	mu      sync.Mutex
	free    int
	holders list.List // Of *meteredConn, oldest first.
}

// charge sets the bytes that c holds.
func (b *headerBudget) charge(c *meteredConn, bytes int) {
	for _, evicted := range b.update(c, bytes) {
		_ = evicted.Close()
	}
}

func (b *headerBudget) update(c *meteredConn, bytes int) (evicted []*meteredConn) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.set(c, bytes)
	for b.free < 0 {
		oldest := b.holders.Front().Value.(*meteredConn)
		b.set(oldest, 0)
		evicted = append(evicted, oldest)
	}
	return evicted
}

func (b *headerBudget) set(c *meteredConn, bytes int) {
	b.free += c.charged - bytes
	c.charged = bytes
	if bytes > 0 && c.holder == nil {
		c.holder = b.holders.PushBack(c)
	} else if bytes == 0 && c.holder != nil {
		b.holders.Remove(c.holder)
		c.holder = nil
	}
}
