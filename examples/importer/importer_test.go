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
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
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
	for address == "" {
		address = regexp.MustCompile(`http://\S+`).FindString(must(log.ReadString('\n')))
	}
	return address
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

// losingAnswers loses every seventh answer, and calls stop at one request.
func losingAnswers(stopAt int64, stop func()) func(int64, http.ResponseWriter, func(http.ResponseWriter)) {
	return func(n int64, w http.ResponseWriter, forward func(http.ResponseWriter)) {
		if n == stopAt {
			stop()
		}
		if n%7 != 0 {
			forward(w)
			return
		}
		forward(httptest.NewRecorder())
		w.WriteHeader(http.StatusBadGateway)
	}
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

func connect(address string) *onceward.Client { return must(onceward.New(address, onceward.Config{})) }

func expectOrders(t *testing.T, address string, want int) {
	t.Helper()
	got := 0
	for summary, err := range connect(address).List(t.Context(), onceward.ListOrdersParams{}) {
		must(summary, err)
		got++
	}
	if got != want {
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
	faulty := through(t, address, losingAnswers(orders/2, stop))
	expectImport(ctx, t, options{url: faulty, file: file}, unfinished, "safe to run the same command again")
	expectImport(t.Context(), t, options{url: faulty, file: file}, 0, "0 refused")
	expectOrders(t, address, orders)
}

func TestAMissingTokenStopsTheImport(t *testing.T) {
	tokens := filepath.Join(t.TempDir(), "tokens")
	token := strings.TrimSpace(string(must(exec.Command(serverBinary, "token", "-file", tokens, "-owner", "shop").Output())))
	address := serve(t, "-tokens", tokens)
	expectImport(t.Context(), t, options{url: address, file: "sample.jsonl"}, unfinished, "ONCEWARD_TOKEN", "0 refused")
	expectImport(t.Context(), t, options{url: address, file: "sample.jsonl", token: token}, someRefused, "5 created")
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
		if _, err := connect(address).Get(t.Context(), id); err != nil {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func TestTheKeysOfTheReleasedImporterStillHold(t *testing.T) {
	var got []string
	content := `{"id":"A","currency":"GBP"}` + strings.Repeat("\n"+`{"currency":"GBP"}`, 2) + "\n" + `{"currency":"GBP","steps":[{"step":"confirm"}]}`
	_ = readLines(strings.NewReader(content), "may.jsonl", func(l line) bool { got = append(got, l.key); return true })
	if want := []string{"import:559aead08264d5795d3909718cdd05ab", "import:58457b955f90e579f5d8cabc39d2c2b0:1", "import:58457b955f90e579f5d8cabc39d2c2b0:2", "import:58457b955f90e579f5d8cabc39d2c2b0:3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// invoice is sold for 30.00, and paid. past is what follows.
func invoice(n int, past ...string) string {
	steps := append([]string{
		`{"step":"confirm","at":"2025-03-01T10:00:00Z"}`,
		fmt.Sprintf(`{"step":"pay","amount":"30.00","reference":"ch_%d","at":"2025-03-01T10:00:00Z"}`, n),
		`{"step":"fulfill","at":"2025-03-02T10:00:00Z"}`,
	}, past...)
	return fmt.Sprintf(`{"id":"INV-%d","currency":"GBP","placedAt":"2025-03-01T09:00:00Z","items":[{"sku":"MUG","quantity":3,"unitPrice":"10.00"}],"steps":[%s]}`+"\n",
		n, strings.Join(steps, ","))
}

func creditNote(reference string) string {
	return `{"step":"return","reference":"` + reference + `","lines":[{"line":1,"quantity":1}],"refund":"10.00"}`
}

func expectLedger(t *testing.T, address, gross, paid string) {
	t.Helper()
	if got := must(connect(address).Totals(t.Context(), onceward.GetTotalsParams{})); len(got) != 1 || got[0].Gross != gross || got[0].Paid != paid {
		t.Errorf("the ledger has %+v, want a gross of %s, and %s paid", got, gross, paid)
	}
}

func TestAnOrdersPastIsTakenOnceThroughLostAnswersAndAStop(t *testing.T) {
	var content string
	for n := range 40 {
		content += invoice(n, creditNote(fmt.Sprint("C", n)))
	}
	address, file := serve(t), write(t, content)
	ctx, stop := context.WithCancel(t.Context())
	faulty := through(t, address, losingAnswers(90, stop))
	expectImport(ctx, t, options{url: faulty, file: file}, unfinished)
	expectImport(t.Context(), t, options{url: faulty, file: file}, 0, "0 refused", "steps taken")
	expectImport(t.Context(), t, options{url: address, file: file}, 0, "0 created, 40 already there, 0 refused\n")
	expectLedger(t, address, "800.00", "1200.00")
}

func TestStepsCanBeAddedLaterButNoDecisionIsTakenOnSomebodyElsesChange(t *testing.T) {
	address := serve(t)
	expect := func(content string, exitCode int, says string) {
		t.Helper()
		expectImport(t.Context(), t, options{url: address, file: write(t, content)}, exitCode, says)
	}
	amend := `{"step":"amend","note":"from the file"}`
	expect(invoice(1, creditNote("C1"))+invoice(2), 0, "steps taken: 7")
	expect(invoice(1, creditNote("C1"), amend, amend), 0, "steps taken: 2")

	shop := connect(address)
	must(shop.Amend(t.Context(), must(shop.Get(t.Context(), "INV-2")), onceward.Amendment{Note: new("from a clerk")}))
	expect(invoice(2, amend), someRefused, "step 4 (amend): order_changed")
	expect(invoice(2, creditNote("C2")), 0, "steps taken: 1")
	expectLedger(t, address, "40.00", "60.00")
}

func TestALineWithAWrongStepSendsNothing(t *testing.T) {
	address := serve(t)
	content := invoice(1, `{"step":"refund"}`) + invoice(2, `{"step":"../INV-1/cancel"}`) + `{"currency":"GBP","steps":"confirm"}` + "\n" +
		invoice(4, `{"step":"pay","amount":1,"amount":100}`)
	expectImport(t.Context(), t, options{url: address, file: write(t, content)}, someRefused, `line 1 ("INV-1") refused: "/steps/3/step"`, `line 3 refused: "/steps"`, "repeats a member")
	expectOrders(t, address, 0)
}

func TestProgressTellsTheRateAndTheTimeLeft(t *testing.T) {
	if got, want := pace(500, 1000, 4000, 10*time.Second), "50 orders/s, about 30s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := pace(500, 1000, 0, 10*time.Second), "50 orders/s"; got != want {
		t.Errorf("for a pipe: got %q, want %q", got, want)
	}
}
