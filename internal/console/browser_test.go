package console_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"onceward/internal/api"
	"onceward/internal/console"
	"onceward/internal/store/memory"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.ctx != nil {
		_ = chromedp.Cancel(chromium.ctx)
	}
}

func browser(t *testing.T) context.Context {
	path := os.Getenv("ONCEWARD_TEST_CHROMIUM")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" {
		testkit.Missing(t, "Chromium", "chromium")
	}
	chromium.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute))
		allocator, _ := chromedp.NewExecAllocator(context.Background(), options...)
		chromium.ctx, _ = chromedp.NewContext(allocator)
		chromium.err = chromedp.Do(chromium.ctx)
	})
	testkit.Must(t, chromium.err)
	return chromium.ctx
}

// A fault stands between the page and the server for one write. deliver hands the request on.
type fault func(w http.ResponseWriter, deliver func(http.ResponseWriter))

// cutOff ends the connection within the answer. Chromium would resend by itself if no byte came.
func cutOff(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "100")
	_, _ = io.WriteString(w, "{")
}

func loseAnswer(w http.ResponseWriter, deliver func(http.ResponseWriter)) {
	deliver(httptest.NewRecorder())
	cutOff(w)
}

func badGateway(w http.ResponseWriter, _ func(http.ResponseWriter)) {
	http.Error(w, "<h1>Bad gateway</h1>", http.StatusBadGateway)
}

type write struct{ path, key, body string }

// A tab is a page on a server of its own. The client reaches that server with no faults.
type tab struct {
	apitest.Client
	t       *testing.T
	ctx     context.Context
	pageURL string

	mu       sync.Mutex
	faults   []fault
	writes   []write
	problems []string
}

func newTab(t *testing.T, configure ...func(*api.Config)) *tab {
	ctx, closeTab := chromedp.NewContext(browser(t))
	config := api.Config{Store: memory.New(nil), Pages: console.Pages(true), DuplicateWait: time.Minute, LoopbackOnly: true}
	for _, change := range configure {
		change(&config)
	}
	server := api.New(config)
	b := &tab{t: t, ctx: ctx}
	direct, faulty := httptest.NewServer(server), httptest.NewServer(b.intercept(server))
	b.Client, b.pageURL = apitest.Client{T: t, URL: direct.URL}, faulty.URL
	t.Cleanup(func() {
		closeTab()
		direct.Close()
		faulty.Close()
		testkit.Equal(t, "script errors and policy violations", b.takeProblems(), "")
	})
	testkit.Must(t, chromedp.Listen(ctx, b.watch))
	return b
}

func (b *tab) intercept(server http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		deliver := func(w http.ResponseWriter) { server.ServeHTTP(w, r) }
		next := fault(func(w http.ResponseWriter, deliver func(http.ResponseWriter)) { deliver(w) })
		if r.Method != http.MethodGet {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			b.mu.Lock()
			b.writes = append(b.writes, write{r.URL.Path, r.Header.Get("Idempotency-Key"), string(body)})
			if len(b.faults) > 0 {
				next, b.faults = b.faults[0], b.faults[1:]
			}
			b.mu.Unlock()
		}
		next(w, deliver)
	}
}

func (b *tab) suffer(faults ...fault) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = append(b.faults, faults...)
}

// sent returns the writes that have left the page, and checks how many there are.
func (b *tab) sent(count int) []write {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.writes) != count {
		b.t.Fatalf("the page sent %.300v, want %d writes", b.writes, count)
	}
	return b.writes
}

func (b *tab) watch(event any) {
	var problem string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		problem = fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			problem = fmt.Sprint("console.error ", e.Args[0])
		}
	case *log.EventEntryAdded: // The API's refusals are logged too, and are no fault of the page.
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || !strings.Contains(e.Entry.URL, "/api/")) {
			problem = e.Entry.Text + " " + e.Entry.URL
		}
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; strings.HasPrefix(url, "http") && !strings.HasPrefix(url, b.pageURL) {
			problem = "a request to " + url
		}
	}
	if problem != "" {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.problems = append(b.problems, problem)
	}
}

func (b *tab) takeProblems() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer func() { b.problems = nil }()
	return strings.Join(b.problems, "\n")
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	testkit.Must(b.t, err)
	return value
}

func (b *tab) do(what string, actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatalf("%s: %v\nThe page says: %.1500s", what, err, evaluate[string](b, "document.body.innerText"))
	}
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do("opening "+path, chromedp.Navigate("about:blank"), chromedp.Navigate(b.pageURL+path))
}

func (b *tab) reload() {
	b.t.Helper()
	b.do("reloading", chromedp.Reload())
}

func (b *tab) await(condition string) {
	b.t.Helper()
	b.do("waiting for "+condition, chromedp.Poll[chromedp.Void](condition, chromedp.WithPollingInterval(15*time.Millisecond), chromedp.WithPollingTimeout(0)))
}

// shows waits until an element's text has each phrase, however it is spaced.
func (b *tab) shows(selector string, phrases ...string) {
	b.t.Helper()
	for _, phrase := range phrases {
		b.await(fmt.Sprintf(`document.querySelector(%q)?.innerText.replace(/\s+/g, " ").includes(%q)`, selector, phrase))
	}
}

// find waits for the enabled button or link with this text, and returns its middle.
func (b *tab) find(within, text string) (x, y float64) {
	b.t.Helper()
	control := fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.innerText.trim() === %q && e.checkVisibility())`, within+" :is(a, button:enabled)", text)
	b.await("!!" + control)
	at := evaluate[[2]float64](b, `(e => { e.scrollIntoView({block: "center"}); const r = e.getBoundingClientRect(); return [r.x + r.width/2, r.y + r.height/2] })(`+control+`)`)
	return at[0], at[1]
}

func (b *tab) clickIn(within, text string) {
	b.t.Helper()
	b.do("clicking "+text, chromedp.MouseClickXY(b.find(within, text)))
}

func (b *tab) click(text string) {
	b.t.Helper()
	b.clickIn("body", text)
}

// fill types over what the named fields hold. Its arguments are pairs of a name and a text.
func (b *tab) fill(pairs ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		b.await(fmt.Sprintf(`(e => e && (e.focus(), e.select(), true))(document.querySelector('[name="%s"]:enabled'))`, pair[0]))
		b.do("typing", chromedp.KeyEvent(pair[1]))
	}
}

func (b *tab) holds(name, want string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.querySelector('[name="%s"]')?.value === %q`, name, want))
}
