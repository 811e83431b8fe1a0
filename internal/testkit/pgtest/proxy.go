package pgtest

import (
	"bytes"
	"net"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"onceward/internal/testkit"
)

// A Proxy is a faulty network between a client and its database.
type Proxy struct {
	URL, Address string

	// DropCommitReplies is how many of the next commits succeed unheard.
	DropCommitReplies atomic.Int64
	// Frozen holds all traffic.
	Frozen atomic.Bool
	// FreezeOnWrite sets Frozen once a transaction holds its locks and is about to write.
	FreezeOnWrite atomic.Bool
}

// NewProxy listens until the test ends.
func NewProxy(t testing.TB, database string) *Proxy {
	t.Helper()
	target, err := pgx.ParseConfig(database)
	testkit.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	p := &Proxy{URL: via(t, database, listener.Addr().String()), Address: listener.Addr().String()}
	t.Cleanup(func() {
		p.Frozen.Store(false)
		_ = listener.Close()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", net.JoinHostPort(target.Host, strconv.Itoa(int(target.Port))))
			if err != nil {
				_ = client.Close()
				continue
			}
			go p.relay(client, server, p.passRequest)
			go p.relay(server, client, p.passReply)
		}
	}()
	return p
}

func (p *Proxy) relay(from, to net.Conn, pass func([]byte) bool) {
	defer func() { _, _ = from.Close(), to.Close() }()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			return
		}
		for p.Frozen.Load() {
			time.Sleep(5 * time.Millisecond)
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// passRequest knows a batch's writes by the COMMIT that is sent with them.
func (p *Proxy) passRequest(data []byte) bool {
	if bytes.Contains(data, []byte("COMMIT\x00")) && p.FreezeOnWrite.CompareAndSwap(true, false) {
		p.Frozen.Store(true)
	}
	return true
}

// committed is the CommandComplete message of a COMMIT.
var committed = []byte("C\x00\x00\x00\x0bCOMMIT\x00")

func (p *Proxy) passReply(data []byte) bool {
	due := p.DropCommitReplies.Load()
	if due > 0 && bytes.Contains(data, committed) && p.DropCommitReplies.CompareAndSwap(due, due-1) {
		return false
	}
	return true
}
