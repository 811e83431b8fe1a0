package web_test

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"onceward/internal/testkit"
	"onceward/internal/web"
)

// serve returns a function that opens a connection to a real server, and sends some text on it.
func serve(t *testing.T, limits web.ConnectionLimits, handler http.HandlerFunc) (send func(string) net.Conn) {
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	testkit.Must(t, err)
	server, listener := web.NewServer(web.ManageConnection(web.Recover(unavailable)(handler)), tcp, limits)
	server.ReadHeaderTimeout = time.Hour // Only a limit may close a connection here.
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return func(text string) net.Conn {
		conn, err := net.Dial("tcp", tcp.Addr().String())
		testkit.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		testkit.Must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		_, err = io.WriteString(conn, text)
		testkit.Must(t, err)
		return conn
	}
}

// statusOn returns 0 if no whole answer comes.
func statusOn(conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	defer func() { _ = response.Body.Close() }()
	if _, err := io.ReadAll(response.Body); err != nil {
		return 0
	}
	return response.StatusCode
}

const start = "GET / HTTP/1.1\r\nHost: localhost\r\n"

func answerOK(http.ResponseWriter, *http.Request) {}

func TestUnfinishedHeadersAreClosedToMakeRoomForOthers(t *testing.T) {
	// Each of these connections holds about 370 KB, so only two fit.
	send := serve(t, web.ConnectionLimits{Connections: 100, HeaderMemory: 1 << 20}, answerOK)
	ordinary, closed := send(start), make(chan bool, 10)
	for range 10 {
		conn := send(start + strings.Repeat("a:b\r\n", 3500))
		go func() {
			_, err := conn.Read(make([]byte, 1))
			closed <- !strings.Contains(err.Error(), "timeout")
		}()
	}
	for range 8 {
		testkit.Equal(t, "the server closed it", <-closed, true)
	}
	testkit.Equal(t, "with 31 KiB of headers", statusOn(send(start+"Cookie: "+strings.Repeat("c", 31<<10)+"\r\n\r\n")), 200)
	testkit.Equal(t, "with 40 KiB", statusOn(send(start+"Cookie: "+strings.Repeat("c", 40<<10)+"\r\n\r\n")), 431)
	_, _ = io.WriteString(ordinary, "\r\n")
	testkit.Equal(t, "a slow but ordinary request", statusOn(ordinary), 200)
}

// Both connections are in the system's queue before the first Accept, so only the limit can hold the second back.
func TestAConnectionPastTheLimitWaitsForASlot(t *testing.T) {
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	testkit.Must(t, err)
	for range 2 {
		conn, err := net.Dial("tcp", tcp.Addr().String())
		testkit.Must(t, err)
		defer func() { _ = conn.Close() }()
	}
	synctest.Test(t, func(t *testing.T) {
		server, listener := web.NewServer(nil, tcp, web.ConnectionLimits{Connections: 1})
		accepted := make(chan net.Conn, 2)
		go func() {
			for range 2 {
				conn, _ := listener.Accept()
				accepted <- conn
			}
		}()
		synctest.Wait()
		testkit.Equal(t, "connections accepted", len(accepted), 1)
		first := <-accepted
		server.ConnState(first, http.StateClosed)
		testkit.Must(t, errors.Join(first.Close(), (<-accepted).Close(), listener.Close()))
	})
}

func TestAnAbortOrALatePanicCutsTheConnection(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		status  int
	}{
		"a panic":  {func(http.ResponseWriter, *http.Request) { panic("a bug") }, 503},
		"an abort": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, 0},
		"a panic half-way": {func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(make([]byte, 1<<16))
			panic("a bug")
		}, 0},
	} {
		testkit.Equal(t, name, statusOn(serve(t, web.DefaultConnectionLimits, c.handler)(start+"\r\n")), c.status)
	}
}
