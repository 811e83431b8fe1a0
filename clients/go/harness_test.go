package onceward_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	onceward "onceward/clients/go"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var serverBinary string

func TestMain(m *testing.M) {
	folder := must(os.MkdirTemp("", "onceward-client-"))
	defer func() { _ = os.RemoveAll(folder) }()
	serverBinary = filepath.Join(folder, "server")
	runGo("../..", "build", "-o", serverBinary, "./cmd/server")
	m.Run()
}

func runGo(folder string, arguments ...string) string {
	command := exec.Command("go", arguments...)
	command.Dir, command.Env = folder, append(os.Environ(), "CGO_ENABLED=0")
	output, err := command.CombinedOutput()
	if err != nil {
		panic(string(output))
	}
	return string(output)
}

// A fault stands between the client and the server for one request.
type fault func(w http.ResponseWriter, forward func(http.ResponseWriter))

func loseRequest(http.ResponseWriter, func(http.ResponseWriter)) { panic(http.ErrAbortHandler) }

func loseAnswer(_ http.ResponseWriter, forward func(http.ResponseWriter)) {
	forward(httptest.NewRecorder())
	panic(http.ErrAbortHandler)
}

// answerWith passes the request on, and then gives its own answer.
func answerWith(status int, body string) fault {
	return func(w http.ResponseWriter, forward func(http.ResponseWriter)) {
		forward(httptest.NewRecorder())
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// A network is a real server, and a proxy before it that can go wrong.
type network struct {
	url    string
	token  string
	shop   *onceward.Client // It goes through the proxy.
	hasty  *onceward.Client // So does this, with patience for one attempt.
	direct *onceward.Client

	mu     sync.Mutex
	faults []fault
	keys   []string // Of each request that came.
	sizes  []int64  // Of their bodies.
}

// startServer returns the URL of a server that ends with ctx, and a function that waits for that.
func startServer(ctx context.Context, arguments ...string) (url string, wait func()) {
	server := exec.CommandContext(ctx, serverBinary, append([]string{"-addr=127.0.0.1:0", "-store=memory", "-log-level=warn"}, arguments...)...)
	log := bufio.NewReader(must(server.StderrPipe()))
	must(0, server.Start())
	for url == "" {
		url = regexp.MustCompile(`http://\S+`).FindString(must(log.ReadString('\n')))
	}
	return url, func() { _ = server.Wait() }
}

func newNetwork(t *testing.T) *network {
	t.Parallel()
	tokens := filepath.Join(t.TempDir(), "tokens")
	n := &network{token: strings.TrimSpace(string(must(exec.Command(serverBinary, "token", "-file", tokens, "-owner", "shop").Output())))}
	address, wait := startServer(t.Context(), "-tokens", tokens)
	t.Cleanup(wait)

	upstream := httputil.NewSingleHostReverseProxy(must(url.Parse(address)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.next(r)(w, func(w http.ResponseWriter) { upstream.ServeHTTP(w, r) })
	}))
	t.Cleanup(proxy.Close)
	n.url = proxy.URL
	n.shop = must(onceward.New(n.url, onceward.Config{Token: n.token}))
	n.hasty = must(onceward.New(n.url, onceward.Config{Token: n.token, Patience: time.Millisecond}))
	n.direct = must(onceward.New(address, onceward.Config{Token: n.token}))
	return n
}

// suffer gives the next requests a fault each, and starts a new count of requests.
func (n *network) suffer(faults ...fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.faults, n.keys, n.sizes = faults, nil, nil
}

func (n *network) sent() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.keys
}

func (n *network) next(r *http.Request) (f fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.keys, n.sizes = append(n.keys, r.Header.Get("Idempotency-Key")), append(n.sizes, r.ContentLength)
	if len(n.faults) == 0 {
		return func(w http.ResponseWriter, forward func(http.ResponseWriter)) { forward(w) }
	}
	f, n.faults = n.faults[0], n.faults[1:]
	return f
}

func (n *network) expectOrders(t *testing.T, want int) {
	t.Helper()
	got := 0
	for summary, err := range n.direct.List(t.Context(), onceward.ListOrdersParams{Limit: new(2)}) {
		must(summary, err)
		got++
	}
	if got != want {
		t.Errorf("%d orders are stored, want %d", got, want)
	}
}

func mugs() onceward.NewOrder {
	return onceward.NewOrder{Currency: "GBP", Items: &onceward.ItemsInput{{SKU: "MUG", Quantity: 3, UnitPrice: "10.00"}}}
}

func as[E error](t *testing.T, err error) E {
	t.Helper()
	found, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got %v, want a %T", err, found)
	}
	return found
}

func expectRefused(t *testing.T, err error, code string) *onceward.Refused {
	t.Helper()
	refused := as[*onceward.Refused](t, err)
	if refused.Code != code {
		t.Fatalf("got %v, want %s", err, code)
	}
	return refused
}
