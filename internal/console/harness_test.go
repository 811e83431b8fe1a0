package console_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"onceward/internal/api"
	"onceward/internal/console"
	"onceward/internal/store/memory"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
)

var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
}

func TestMain(m *testing.M) {
	defer pgtest.StopShared()
	testkit.SeedProperties()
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
		// Chromium's own interface and its spare processes would take as much time as the pages do.
		options = append(options, chromedp.Flag("renderer-process-limit", "1"), chromedp.Flag("disable-site-isolation-trials", true),
			chromedp.Flag("disable-features", "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"))
		options = append(options, chromedp.Env("TZ=UTC", "LANGUAGE=en_US"), chromedp.Flag("lang", "en-US")) // Dates are shown in these.
		allocator, _ := chromedp.NewExecAllocator(context.Background(), options...)
		chromium.ctx, _ = chromedp.NewContext(allocator)
		chromium.err = chromedp.Do(chromium.ctx)
	})
	testkit.Must(t, chromium.err)
	return chromium.ctx
}

// A fault stands between the page and the server for one request. deliver hands the request on.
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

// hold keeps a write from the server until release is called.
func hold() (held fault, release func()) {
	released := make(chan struct{})
	return func(w http.ResponseWriter, deliver func(http.ResponseWriter)) {
		<-released
		deliver(w)
	}, sync.OnceFunc(func() { close(released) })
}

type write struct{ path, key, body string }

// A tab is a page on a server of its own. The client reaches that server with no faults.
type tab struct {
	apitest.Client
	t       *testing.T
	ctx     context.Context
	pageURL string

	mu         sync.Mutex
	faults     []fault
	readFaults map[string]fault // By path.
	writes     []write
	problems   []string
}

func newTab(t *testing.T, configure ...func(*api.Config)) *tab {
	config := api.Config{Store: memory.New(nil), Pages: console.Pages(true), DuplicateWait: time.Minute, LoopbackOnly: true}
	for _, change := range configure {
		change(&config)
	}
	return tabOn(t, api.New(config))
}

func tabOn(t *testing.T, server http.Handler) *tab {
	ctx, closeTab := chromedp.NewContext(browser(t))
	b := &tab{t: t, ctx: ctx, readFaults: map[string]fault{}}
	direct, faulty := httptest.NewServer(server), httptest.NewServer(b.intercept(server))
	b.Client, b.pageURL = apitest.Client{T: t, URL: direct.URL}, faulty.URL
	t.Cleanup(func() {
		closeTab()
		direct.Close()
		faulty.Close()
		testkit.Equal(t, "script errors and policy violations", b.takeProblems(), "")
	})
	testkit.Must(t, chromedp.Listen(ctx, b.watch))
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `addEventListener("pageshow", e => e.persisted && sessionStorage.setItem("test:revived", "yes"))`,
	})
	testkit.Must(t, err)
	return b
}

// anotherTab opens a second tab on the same server.
func (b *tab) anotherTab() *tab {
	ctx, closeTab := chromedp.NewContext(browser(b.t))
	b.t.Cleanup(closeTab)
	testkit.Must(b.t, chromedp.Listen(ctx, b.watch))
	return &tab{Client: b.Client, t: b.t, ctx: ctx, pageURL: b.pageURL}
}

func (b *tab) intercept(server http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		b.mu.Lock()
		next := b.readFaults[r.URL.Path]
		if r.URL.Query().Has("preview") {
			next = b.readFaults[previews]
		} else if r.Method != http.MethodGet {
			next, b.writes = nil, append(b.writes, write{r.URL.Path, r.Header.Get("Idempotency-Key"), string(body)})
			if len(b.faults) > 0 {
				next, b.faults = b.faults[0], b.faults[1:]
			}
		}
		b.mu.Unlock()
		if next == nil {
			server.ServeHTTP(w, r)
			return
		}
		next(w, func(w http.ResponseWriter) { server.ServeHTTP(w, r) })
	}
}

// previews stands for the path of every preview, which is a read although it is posted.
const previews = "previews"

// sufferReads puts a fault before every read of a path. A nil fault ends that.
func (b *tab) sufferReads(path string, f fault) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.readFaults[path] = f
}

// suffer puts one fault before each of the next writes.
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

func (b *tab) faultsLeft() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.faults)
}
