package relay_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"onceward/internal/api"
	"onceward/internal/orders/input"
	"onceward/internal/relay"
	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// These tests run the real API and a receiver as HTTP servers, over pipes and on
// a simulated clock. So minutes pass at once, and their times are exact.

var secrets = []string{"whsec_" + strings.Repeat("A", 32), "whsec_" + strings.Repeat("B", 32)}

type delivery struct {
	Type string `json:"type"`
	Data struct {
		ID       string `json:"id"`
		OrderID  string `json:"orderId"`
		Revision int    `json:"revision"`
	} `json:"data"`
	at time.Time
}

type world struct {
	t      *testing.T
	store  store.Store
	config relay.Config

	mu       sync.Mutex
	server   http.Handler
	receiver func(http.ResponseWriter, *http.Request, delivery)
	attempts []delivery
	log      strings.Builder
}

// A pipeListener accepts the connections that dial makes.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error {
	close(l)
	return nil
}

func (pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

func (l pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	l <- far
	return near, nil
}

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) {
		w, pipes := &world{t: t, receiver: accept}, make(pipeListener, 100)
		w.restartEmpty()
		w.config = relay.Config{
			From: "http://server.test", To: "http://user:hush@receiver.test/hush", Secrets: secrets, CursorFile: filepath.Join(t.TempDir(), "cursor"),
			Logger: slog.New(slog.NewTextHandler(w, nil)), Transport: &http.Transport{DialContext: pipes.dial, MaxIdleConnsPerHost: 64},
		}
		both := &http.Server{Handler: w}
		go func() { _ = both.Serve(pipes) }()
		test(t, w)
		testkit.Must(t, both.Close())
		time.Sleep(time.Minute) // For timers that are still running.
		testkit.Equal(t, "the log holds a secret", strings.Contains(w.log.String(), "hush") || strings.Contains(w.log.String(), "AAAA"), false)
	})
}

func accept(http.ResponseWriter, *http.Request, delivery) {}

func (w *world) restartEmpty() {
	w.store = memory.New(nil)
	w.server = api.New(api.Config{Store: w.store})
}

func (w *world) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(line)
}

func (w *world) ServeHTTP(answer http.ResponseWriter, r *http.Request) {
	if r.Host == "server.test" {
		w.mu.Lock()
		server := w.server
		w.mu.Unlock()
		server.ServeHTTP(answer, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	d := delivery{at: time.Now()}
	testkit.Equal(w.t, "the body's error", json.Unmarshal(body, &d), nil)
	var parsed any
	testkit.Equal(w.t, "the schema's error", errors.Join(json.Unmarshal(body, &parsed), apitest.Contract().Components.Schemas["Webhook"].Value.VisitJSON(parsed)), nil)
	testkit.Equal(w.t, "the keys", r.Header.Get("webhook-id")+r.Header.Get("Idempotency-Key"), d.Data.ID+d.Data.ID)
	for _, secret := range secrets {
		verifier, _ := webhooks.NewWebhook(secret)
		testkit.Equal(w.t, "the signature's error", verifier.Verify(body, r.Header), nil)
	}
	w.mu.Lock()
	w.attempts = append(w.attempts, d)
	receiver := w.receiver
	w.mu.Unlock()
	receiver(answer, r, d)
}

func (w *world) change(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *world) commit(change store.Change) store.Change {
	record := storetest.Record(uuid.NewString())
	record.Key.Owner = api.DefaultOwner
	storetest.Win(w.t, w.store, record, change)
	return change
}

// create stores an order, and confirms it too if it is to have two events.
func (w *world) create(id string, events int) store.Change {
	draft := w.commit(storetest.Create(id, ""))
	if events == 2 {
		return w.commit(storetest.Confirm(draft))
	}
	return draft
}

// runFor runs the relay for a while, and returns its attempts.
func (w *world) runFor(d time.Duration) (attempts []delivery) {
	ctx, stop := context.WithTimeout(context.Background(), d)
	defer stop()
	running, cancel := context.WithCancel(context.Background())
	context.AfterFunc(ctx, cancel)
	testkit.Must(w.t, relay.Run(running, w.config))
	w.change(func() { attempts, w.attempts = w.attempts, nil })
	return attempts
}

// sent names each revision that was attempted, once and sorted.
func sent(attempts []delivery) string {
	var names []string
	for _, d := range attempts {
		names = append(names, fmt.Sprint(d.Data.OrderID, d.Data.Revision))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func refusing(id string) func(http.ResponseWriter, *http.Request, delivery) {
	return func(w http.ResponseWriter, _ *http.Request, d delivery) {
		if d.Data.OrderID == id {
			w.WriteHeader(http.StatusBadRequest)
		}
	}
}

func TestPausesGrowFromASecondToFiveMinutes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.create("A", 1)
		w.receiver = refusing("A")
		attempts := w.runFor(time.Hour)
		testkit.Equal(t, "it goes on", len(attempts) > 15, true)
		for i := 1; i < len(attempts); i++ {
			pause, nominal := attempts[i].at.Sub(attempts[i-1].at), min(time.Second<<(i-1), 5*time.Minute)
			if pause < max(time.Second, nominal*8/10) || pause > min(5*time.Minute, nominal*12/10+1) {
				t.Errorf("pause %d is %s", i, pause)
			}
		}
		testkit.Equal(t, "the log names it", strings.Contains(w.log.String(), attempts[0].Data.ID+` type=order.created order=A cause="the answer was 400`), true)
	})
}

func TestOnlyA2xxIsADelivery(t *testing.T) {
	for name, c := range map[string]struct {
		receiver func(http.ResponseWriter, *http.Request, delivery)
		attempts int // In 40 seconds.
	}{
		"silence": {func(_ http.ResponseWriter, r *http.Request, _ delivery) { <-r.Context().Done() }, 3},
		"a redirect with Retry-After": {func(w http.ResponseWriter, r *http.Request, _ delivery) {
			w.Header().Set("Retry-After", "30")
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}, 2},
		"a 200 with an endless body": {func(w http.ResponseWriter, _ *http.Request, _ delivery) {
			for err := error(nil); err == nil; time.Sleep(time.Millisecond) {
				_, err = w.Write(make([]byte, 8192))
			}
		}, 1},
	} {
		inWorld(t, func(t *testing.T, w *world) {
			w.create("A", 1)
			w.receiver = c.receiver
			testkit.Equal(t, "attempts after "+name, len(w.runFor(40*time.Second)), c.attempts)
		})
	}
}

func TestAStuckEventHoldsBackOnlyItsOrderAndTheCursor(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.create("A", 2)
		w.create("B", 2)
		w.receiver = refusing("A")
		first := w.runFor(time.Minute)
		testkit.Equal(t, "the first run", sent(first), "A1 B1 B2")
		testkit.Equal(t, "the second", sent(w.runFor(time.Minute)), "A1 B1 B2")

		w.config.Skip = []string{first[len(first)-1].Data.ID}
		w.change(func() { w.receiver = accept })
		testkit.Equal(t, "with it skipped", sent(w.runFor(time.Minute)), "A2 B1 B2")
		testkit.Equal(t, "once all is delivered", sent(w.runFor(time.Minute)), "")
	})
}

func TestItReadsOnlySoFarPastAStuckEvent(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		for i := range 10_200 {
			w.create(fmt.Sprint(i, "-"), 1)
		}
		w.receiver = refusing("0-")
		testkit.Equal(t, "events attempted", len(strings.Fields(sent(w.runFor(time.Minute)))), 10_000)
	})
}

// These events are small, but each of their orders takes a goroutine.
func TestItStopsReadingWhenStuckOrdersFillItsMemory(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		const orders = 5000
		for i := range orders {
			w.create(fmt.Sprint(i, "-"), 1)
		}
		w.receiver = func(answer http.ResponseWriter, _ *http.Request, _ delivery) {
			answer.WriteHeader(http.StatusBadRequest)
		}
		if attempted := len(strings.Fields(sent(w.runFor(time.Second / 2)))); attempted < orders/2 || attempted == orders {
			t.Errorf("%d of %d events were attempted; want most, but not all", attempted, orders)
		}
	})
}

func TestItStartsAtTheLatestAndSendsOnlyTheTypesAskedFor(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.create("A", 2)
		w.config.StartAtLatest, w.config.Types = true, []string{"order.confirmed"}
		testkit.Equal(t, "the first run", sent(w.runFor(time.Second)), "")
		w.create("B", 2)
		testkit.Equal(t, "the second", sent(w.runFor(time.Second)), "B2")
	})
}

func TestItWaitsOutAServerButNotALostCursor(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.create("A", 1)
		up := w.server
		w.server = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		time.AfterFunc(time.Hour, func() { w.change(func() { w.server = up }) })
		testkit.Equal(t, "after an hour's outage", sent(w.runFor(time.Hour+11*time.Second)), "A1")

		saved, _ := os.ReadFile(w.config.CursorFile)
		w.change(w.restartEmpty)
		testkit.Equal(t, "it says what to do", strings.Contains(fmt.Sprint(relay.Run(t.Context(), w.config)), "-resume"), true)
		kept, _ := os.ReadFile(w.config.CursorFile)
		testkit.Equal(t, "the cursor", string(kept), string(saved))
	})
}

func TestAnErasureIsSentWhateverTheTypes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.config.Types = []string{"order.confirmed"}
		w.commit(storetest.Next(w.create("A", 2), input.Erase, "{}"))
		testkit.Equal(t, "sent", sent(w.runFor(time.Second)), "A2 A3")
	})
}

func answering(status int, retryAfter string) func(http.ResponseWriter, *http.Request, delivery) {
	return func(w http.ResponseWriter, _ *http.Request, _ delivery) {
		time.Sleep(time.Millisecond)
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func TestAReceiverThatAsksForLessGetsOneEventAPause(t *testing.T) {
	for _, c := range []struct {
		status     int
		retryAfter string
		pauses     string
	}{
		{429, "3600", "[60 60 60]"}, {503, "45", "[45 45 45 45]"}, {502, "", "[1 2 4 8 16 32 60 60]"}, {504, "soon", "[1 2 4 8 16 32 60 60]"},
	} {
		inWorld(t, func(t *testing.T, w *world) {
			for i := range 200 {
				w.create(fmt.Sprint(i, "-"), 1)
			}
			w.receiver = answering(c.status, c.retryAfter)
			attempts := w.runFor(200 * time.Second)
			var pauses []int
			for i := 32; i < len(attempts); i++ {
				pauses = append(pauses, int(attempts[i].at.Sub(attempts[i-1].at).Seconds()))
			}
			testkit.Equal(t, fmt.Sprint("pauses after ", c.status), fmt.Sprint(pauses), c.pauses)
			testkit.Equal(t, "each is of another order", len(strings.Fields(sent(attempts))), len(attempts))
		})
	}
}

func TestOneEventThatIsRefusedSoHoldsTheOthersBackForAMinuteAtMost(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.create("A", 1)
		w.receiver = func(answer http.ResponseWriter, r *http.Request, d delivery) {
			if d.Data.OrderID == "A" {
				answering(503, "3600")(answer, r, d)
			}
		}
		time.AfterFunc(time.Second, func() { w.create("B", 2) })
		attempts := w.runFor(time.Hour + time.Minute)
		var times []string
		for _, d := range attempts {
			times = append(times, fmt.Sprint(d.Data.OrderID, " at ", d.at.Sub(attempts[0].at).Round(time.Second)))
		}
		testkit.Equal(t, "attempts", strings.Join(times, ", "), "A at 0s, B at 1m0s, B at 1m0s, A at 1h0m0s")
	})
}

func TestResumeActsOnlyOnALostCursor(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.config.Resume, w.config.StartAtLatest = true, true
		w.runFor(time.Second)
		w.create("A", 1)
		testkit.Equal(t, "with a good cursor", sent(w.runFor(time.Second)), "A1")
		testkit.Equal(t, "and again", sent(w.runFor(time.Second)), "")
		w.change(w.restartEmpty)
		w.create("B", 2)
		testkit.Equal(t, "with a lost one", sent(w.runFor(time.Second)), "B1 B2")
	})
}
