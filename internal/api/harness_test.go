package api_test

import (
	"bytes"
	"context"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"onceward/internal/api"
	"onceward/internal/idempotency"
	"onceward/internal/store"
	"onceward/internal/store/memory"
	"onceward/internal/store/postgres"
	"onceward/internal/store/sqlite"
	"onceward/internal/store/sqlstore"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
)

func TestMain(m *testing.M) {
	defer pgtest.StopShared()
	m.Run()
}

// A site is one store, on which a test starts as many servers as it likes.
type site struct {
	t            *testing.T
	open         func(sqlstore.Options) (store.Store, error)
	clock        *testkit.Clock // The store and the servers share it.
	maxClockSkew time.Duration
}

func inMemory(t *testing.T) site {
	s, clock := memory.New(nil), &testkit.Clock{}
	s.Now = clock.Now
	return site{t, func(sqlstore.Options) (store.Store, error) { return s, nil }, clock, 0}
}

func inSQLite(t *testing.T, path string) site {
	return site{t, func(o sqlstore.Options) (store.Store, error) { return sqlite.Open(t.Context(), path, o) }, &testkit.Clock{}, 0}
}

// inPostgres allows any skew, since a test that puts its clock forward cannot move the database's.
func inPostgres(t *testing.T, url string) site {
	return site{t, func(o sqlstore.Options) (store.Store, error) { return postgres.Open(t.Context(), url, o) }, &testkit.Clock{}, math.MaxInt64}
}

func eachStore(t *testing.T, test func(*testing.T, site)) {
	t.Parallel()
	for name, newSite := range map[string]func(*testing.T) site{
		"memory":   inMemory,
		"sqlite":   func(t *testing.T) site { return inSQLite(t, filepath.Join(t.TempDir(), "orders.db")) },
		"postgres": func(t *testing.T) site { return inPostgres(t, pgtest.Database(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newSite(t))
		})
	}
}

type server struct {
	apitest.Client
	store *tappedStore
	log   *logBuffer
	// hungUp is closed once the server has seen a caller leave a request that is still running.
	hungUp chan struct{}
}

func (s site) serve(configure ...func(*api.Config)) server {
	s.t.Helper()
	opened, err := s.open(sqlstore.Options{Now: s.clock.Now, MaxClockSkew: s.maxClockSkew})
	testkit.Must(s.t, err)
	tapped, log := &tappedStore{Store: opened, t: s.t, taps: map[string][]func() error{}}, &logBuffer{}
	config := api.Config{Store: tapped, DuplicateWait: time.Minute, Logger: slog.New(slog.NewJSONHandler(log, nil)), Now: s.clock.Now}
	config.Limits.Deadline = time.Minute // A busy test machine must not look like an outage.
	for _, change := range configure {
		change(&config)
	}
	router, hungUp := api.New(config), make(chan struct{})
	noteHangUp := sync.OnceFunc(func() { close(hungUp) })
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer context.AfterFunc(r.Context(), noteHangUp)()
		router.ServeHTTP(w, r)
	}))
	s.t.Cleanup(func() {
		listening.Close()
		testkit.Must(s.t, opened.Close())
	})
	return server{apitest.Client{T: s.t, URL: listening.URL}, tapped, log, hungUp}
}

func noWaiting(c *api.Config) { c.DuplicateWait = 0 }

func deadline(d time.Duration) func(*api.Config) {
	return func(c *api.Config) { c.Limits.Deadline = d }
}

// A tappedStore is the real store, with a way to pause or break its next calls.
type tappedStore struct {
	store.Store
	t    *testing.T
	mu   sync.Mutex
	taps map[string][]func() error
}

// tap runs each function before one of the next calls of a method. An error fails the call.
func (s *tappedStore) tap(method string, taps ...func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taps[method] = append(s.taps[method], taps...)
}

func pass() error { return nil }

func (s *tappedStore) before(method string) error {
	tap := pass
	s.mu.Lock()
	if taps := s.taps[method]; len(taps) > 0 {
		tap, s.taps[method] = taps[0], taps[1:]
	}
	s.mu.Unlock()
	return tap()
}

func (s *tappedStore) Lookup(ctx context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	if err := s.before("Lookup"); err != nil {
		return idempotency.Record{}, false, err
	}
	return s.Store.Lookup(ctx, key)
}

func (s *tappedStore) Order(ctx context.Context, owner, id string) (store.Current, error) {
	if err := s.before("Order"); err != nil {
		return store.Current{}, err
	}
	return s.Store.Order(ctx, owner, id)
}

func (s *tappedStore) Orders(ctx context.Context, q store.OrderQuery) ([]store.Listed, bool, error) {
	if err := s.before("Orders"); err != nil {
		return nil, false, err
	}
	return s.Store.Orders(ctx, q)
}

func (s *tappedStore) Entries(ctx context.Context, q store.EntryQuery) ([]store.Entry, error) {
	if err := s.before("Entries"); err != nil {
		return nil, err
	}
	return s.Store.Entries(ctx, q)
}

func (s *tappedStore) Commit(ctx context.Context, record idempotency.Record, change store.Change) (bool, error) {
	if err := s.before("Commit"); err != nil {
		return false, err
	}
	return s.Store.Commit(ctx, record, change)
}

// hold sends a request, and returns once it has come to a method of the store.
// release lets it go on, and returns its answer.
func (s server) hold(method string, send func() apitest.Answer) (release func() apitest.Answer) {
	t := s.store.t
	t.Helper()
	reached, released := make(chan struct{}), make(chan struct{})
	s.store.tap(method, func() error {
		close(reached)
		select {
		case <-released:
		case <-t.Context().Done():
		}
		return nil
	})
	wait := testkit.Start(send)
	select {
	case <-reached:
	case <-time.After(time.Minute):
		t.Fatalf("the request never came to %s", method)
	}
	return func() apitest.Answer {
		close(released)
		return wait()
	}
}

func (s server) holdCreate(key, body string) (release func() apitest.Answer) {
	s.T.Helper()
	return s.hold("Commit", func() apitest.Answer { return s.Create(key, body) })
}

// reports waits until /metrics has this line. A request is counted just after it is answered.
func (s server) reports(line string) {
	s.T.Helper()
	testkit.Eventually(s.T, "the metrics say "+line, func() bool { return bytes.Contains(s.Get("/metrics").Body, []byte("\n"+line+"\n")) })
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// lineWith waits for the log line that holds a phrase.
func (l *logBuffer) lineWith(t *testing.T, phrase string) (found string) {
	t.Helper()
	testkit.Eventually(t, "the log says "+phrase, func() bool {
		for found = range strings.Lines(l.String()) {
			if strings.Contains(found, phrase) {
				return true
			}
		}
		return false
	})
	return found
}
