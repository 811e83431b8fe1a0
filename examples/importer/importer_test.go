package main

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"onceward/examples/client"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var serverBinary string

func TestMain(m *testing.M) {
	folder := must(os.MkdirTemp("", "onceward-importer-"))
	defer func() { _ = os.RemoveAll(folder) }()
	serverBinary = filepath.Join(folder, "server")
	build := exec.Command("go", "build", "-C", "../..", "-o", serverBinary, "./cmd/server")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

func serve(t *testing.T, flags ...string) (address string) {
	server := exec.CommandContext(t.Context(), serverBinary, append(flags, "-addr=127.0.0.1:0", "-store=memory", "-log-level=warn")...)
	log := bufio.NewReader(must(server.StderrPipe()))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	return regexp.MustCompile(`http://\S+`).FindString(must(log.ReadString('\n')))
}

// through puts a faulty network before the server. It counts requests from 1.
func through(t *testing.T, address string, fault func(n int64, w http.ResponseWriter, forward func(http.ResponseWriter))) string {
	var count atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(address)))
	network := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fault(count.Add(1), w, func(w http.ResponseWriter) { proxy.ServeHTTP(w, r) })
	}))
	t.Cleanup(network.Close)
	return network.URL
}

func write(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "sample.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectImport(ctx context.Context, t *testing.T, o options, exitCode int, says ...string) {
	t.Helper()
	var stdout, stderr strings.Builder
	o.workers, o.patience = 4, time.Minute
	got := run(ctx, o, &stdout, &stderr)
	output := stdout.String() + stderr.String()
	if got != exitCode || slices.ContainsFunc(says, func(phrase string) bool { return !strings.Contains(output, phrase) }) {
		t.Errorf("got exit code %d and\n%s\nwant %d and %q", got, output, exitCode, says)
	}
}

func expectOrders(t *testing.T, address string, want int) {
	t.Helper()
	page := must(must(client.NewClientWithResponses(address)).ListOrdersWithResponse(t.Context(), &client.ListOrdersParams{Limit: new(500)}))
	if got := len(page.JSON200.Orders); got != want {
		t.Errorf("%d orders are stored, want %d", got, want)
	}
}

func TestTheSampleIsStoredOnceHoweverItIsSavedOrMended(t *testing.T) {
	address := serve(t)
	expectImport(t.Context(), t, options{url: address, file: "sample.jsonl"}, someRefused,
		`line 4 ("WEB-1004") refused: invalid_request: "/items/0/unitPrice": Write an amount`, "5 created, 0 already there, 1 refused")

	lines := strings.Split(strings.Replace(string(must(os.ReadFile("sample.jsonl"))), `"6,50"`, `"6.50"`, 1), "\n")
	lines[4] = `{"request": ` + strings.ReplaceAll(lines[4], " ", "") + `, "row": 5}`
	slices.Reverse(lines)
	expectImport(t.Context(), t, options{url: address, file: write(t, "\xef\xbb\xbf"+strings.Join(lines, "\r\n\r\n"))}, 0, "1 created, 5 already there, 0 refused")
	expectOrders(t, address, 6)

	others := `{"id":"WEB-1001","currency":"USD"}` + "\nnot JSON\n" + `{"requestId":"mine","currency":"USD"}` + "\n" + lines[1]
	expectImport(t.Context(), t, options{url: address, file: write(t, others), batch: "tomorrow"}, someRefused,
		`line 1 ("WEB-1001") refused: request_key_reused`, "line 2 refused: malformed_json", "2 created, 0 already there, 2 refused")
}

func TestLostAnswersAndAStopHalfWayMakeNoDuplicate(t *testing.T) {
	const orders = 120
	address, file := serve(t), write(t, strings.Repeat(`{"currency":"GBP"}`+"\n", orders))
	ctx, stop := context.WithCancel(t.Context())
	faulty := through(t, address, func(n int64, w http.ResponseWriter, forward func(http.ResponseWriter)) {
		if n == orders/2 {
			stop()
		}
		if n%7 != 0 {
			forward(w)
			return
		}
		forward(httptest.NewRecorder())
		w.WriteHeader(http.StatusBadGateway)
	})
	expectImport(ctx, t, options{url: faulty, file: file}, unfinished, "safe to run the same command again")
	expectImport(t.Context(), t, options{url: faulty, file: file}, 0, "0 refused")
	expectOrders(t, address, orders)
}

func TestARetryNeverComesBeforeRetryAfter(t *testing.T) {
	var notBefore atomic.Int64
	busy := through(t, serve(t), func(n int64, w http.ResponseWriter, forward func(http.ResponseWriter)) {
		if time.Now().UnixNano() < notBefore.Load() {
			t.Error("the retry came early")
		}
		if n > 1 {
			forward(w)
			return
		}
		notBefore.Store(time.Now().Add(time.Second).UnixNano())
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	expectImport(t.Context(), t, options{url: busy, file: write(t, `{"currency":"GBP"}`)}, 0, "1 created")
}

func TestAMissingTokenStopsTheImport(t *testing.T) {
	tokens := filepath.Join(t.TempDir(), "tokens")
	token := strings.TrimSpace(string(must(exec.Command(serverBinary, "token", "-file", tokens, "-owner", "shop").Output())))
	address := serve(t, "-tokens", tokens)
	expectImport(t.Context(), t, options{url: address, file: "sample.jsonl"}, unfinished, "ONCEWARD_TOKEN", "0 refused")
	expectImport(t.Context(), t, options{url: address, file: "sample.jsonl", token: token}, someRefused, "5 created")
}

func TestAPatchThroughTheGeneratedClientClearsNoOtherMember(t *testing.T) {
	api := must(client.NewClientWithResponses(serve(t)))
	want := must(api.CreateOrderWithResponse(t.Context(), &client.CreateOrderParams{IdempotencyKey: new("create")}, client.NewOrder{
		Currency: "GBP", Customer: &client.CustomerInput{Id: new("C")}, ShippingAddress: &client.AddressInput{City: new("Leeds")},
		Items:    &client.ItemsInput{{Sku: "MUG", Quantity: 2, UnitPrice: "999999999.99"}},
		Shipping: new("1"), Tax: new("2"), Discount: new("3"), Note: new("old"), Metadata: &client.MetadataInput{"a": "b"},
	})).JSON201.Order

	expectEdit := func(edit client.OrderEdit) {
		t.Helper()
		edit.ExpectedRevision, edit.RequestId = want.Revision, new(fmt.Sprint("edit-", want.Revision))
		got := must(api.EditOrderWithResponse(t.Context(), want.Id, nil, edit)).JSON200.Order
		if want.Revision, want.UpdatedAt = want.Revision+1, got.UpdatedAt; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	want.Note = new("new")
	expectEdit(client.OrderEdit{Note: new("new")})
	want.Customer = nil
	expectEdit(client.OrderEdit{Customer: &client.CustomerInput{}})
}

func TestRealOrderNumbersAreImportedOnceAndReachedThroughTheClient(t *testing.T) {
	address, ids := serve(t), []string{"#1001", "INV/2026/001", "100%", "a?b", "SO 4711", "注文"}
	lines := `{"id":1001,"requestId":null,"currency":"GBP"}`
	for _, id := range ids {
		lines += fmt.Sprintf("\n"+`{"id":%q,"currency":"GBP"}`, id)
	}
	expectImport(t.Context(), t, options{url: address, file: write(t, lines)}, 0, "7 created")
	expectImport(t.Context(), t, options{url: address, file: write(t, lines), batch: "another"}, 0, "7 already there")
	for _, id := range append(ids, "1001") {
		if read := must(must(client.NewClientWithResponses(address)).GetOrderWithResponse(t.Context(), id, nil)); read.JSON200 == nil {
			t.Errorf("%s: got %s", id, read.Body)
		}
	}
}
