package bench

import (
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"onceward/internal/testkit"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
	"onceward/internal/tokens"
)

var (
	rounds   = flag.Int("rounds", 9, "how often each measurement is taken")
	duration = flag.Duration("duration", 4*time.Second, "how long each takes")
	stored   = flag.Int("stored", 1_000_000, "how many orders a large store holds")
)

func TestMain(m *testing.M) {
	defer pgtest.StopShared()
	defer servertest.RemoveBinary()
	uuid.EnableRandPool()
	debug.SetGCPercent(800)
	m.Run()
}

// A server is a process under load, which knows how many effects it should hold.
type server struct {
	*servertest.Process
	b         *testing.B
	store     string
	isPeer    bool
	revisions int
}

func newStore(b *testing.B, kind string) string {
	switch kind {
	case "SQLite":
		return "sqlite:" + filepath.Join(b.TempDir(), "orders.db")
	case "PostgreSQL":
		return pgtest.Database(b)
	default:
		return "memory"
	}
}

func onceward(b *testing.B, kind string, flags ...string) *server {
	return start(b, servertest.Binary(b), newStore(b, kind), flags...)
}

func start(b *testing.B, program, store string, flags ...string) *server {
	return &server{b: b, store: store, Process: servertest.StartProgram(b, program, append([]string{"-store", store, "-log-level", "warn"}, flags...)...)}
}

var sqlKinds = []string{"SQLite", "PostgreSQL"}

// makeTokens returns a token file, and a token for each of so many owners: owner-0 and on.
func makeTokens(b *testing.B, owners int) (file string, made []string) {
	file = filepath.Join(b.TempDir(), "tokens")
	for i := range owners {
		token, err := tokens.Add(file, tokens.Caller{Owner: fmt.Sprint("owner-", i), Scopes: tokens.All})
		testkit.Must(b, err)
		made = append(made, token)
	}
	return file, made
}

func buildPeer(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "peer")
	if output, err := exec.Command("go", "build", "-o", program, "./peer").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return program
}

// write runs a load, and counts the revisions that it made.
func (s *server) write(l load) outcome {
	o := l.run(s.b, s.URL())
	s.revisions += o.successes * max(1, l.revisions)
	return o
}

func (s *server) read(path string) []byte {
	response, err := http.Get(s.URL() + path)
	testkit.Must(s.b, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	testkit.Must(s.b, err)
	if response.StatusCode != http.StatusOK {
		s.b.Fatalf("%s: %s", path, body)
	}
	return body
}

// pages follows a list for up to so many rows, and returns the sum of their revisions and the last cursor.
func (s *server) pages(path string, rows int) (revisions int, cursor string) {
	for ; rows > 0; rows -= 500 {
		var page struct {
			Orders     []struct{ Revision int }
			NextCursor string
		}
		testkit.Must(s.b, json.Unmarshal(s.read(path+"?limit=500&cursor="+cursor), &page))
		for _, order := range page.Orders {
			revisions += order.Revision
		}
		if cursor = page.NextCursor; cursor == "" {
			break
		}
	}
	return revisions, cursor
}

// audit checks that the stored effects equal the successes.
func (s *server) audit() {
	var effects int
	if s.isPeer {
		effects, _ = strconv.Atoi(string(s.read("/effects")))
	} else {
		effects, _ = s.pages("/api/orders", 2*s.revisions)
	}
	if effects != s.revisions {
		s.b.Fatalf("%d revisions were acknowledged, but %d are stored", s.revisions, effects)
	}
}

// finish audits the server and ends it, so that it takes nothing from the next.
func (s *server) finish() {
	s.audit()
	s.discard()
}

// discard also removes the store, so that no vacuum or flush of it runs later.
func (s *server) discard() {
	s.Stop(os.Kill)
	_ = os.RemoveAll(s.Dir())
	if path, ok := strings.CutPrefix(s.store, "sqlite:"); ok {
		_ = os.RemoveAll(filepath.Dir(path))
	} else if strings.HasPrefix(s.store, "postgres") {
		pgtest.Exec(s.b, s.store, "DROP SCHEMA public CASCADE; CHECKPOINT")
	}
}

// fileMB is the size of the SQLite file, or with the suffix "-wal" of its WAL.
func (s *server) fileMB(suffix string) float64 {
	info, err := os.Stat(strings.TrimPrefix(s.store, "sqlite:") + suffix)
	testkit.Must(s.b, err)
	return float64(info.Size()) / 1e6
}

func numberAfter(label string, text []byte) float64 {
	match := regexp.MustCompile(`(?m)^` + label + `\s+(\S+)`).FindSubmatch(text)
	if match == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(string(match[1]), 64)
	return number
}

func (s *server) metric(name string) float64 { return numberAfter(name, s.read("/metrics")) }

// peakMB is the most resident memory that the process has had. It is 0 without Linux's /proc.
func (s *server) peakMB() float64 { return peakMB(s.PID()) }

func peakMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return numberAfter("VmHWM:", status) * 1024 / 1e6
}

// samples are one figure over the rounds.
type samples []float64

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// over is the median of the rounds' own ratios. The two turns of a round are close in time, so it is steadier than a ratio of medians.
func (s samples) over(base samples) float64 {
	ratios := make(samples, len(s))
	for i := range s {
		ratios[i] = s[i] / base[i]
	}
	return ratios.median()
}

func (s samples) spread() string {
	return fmt.Sprintf("%.0f (%.0f to %.0f)", s.median(), slices.Min(s), slices.Max(s))
}

func heading(title string, columns ...string) {
	fmt.Printf("\n%s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat(" --- |", len(columns)))
}

// database opens the store directly.
func (s *server) database() *sql.DB {
	driver, source := "pgx", s.store
	if path, ok := strings.CutPrefix(s.store, "sqlite:"); ok {
		driver, source = "sqlite", path
	}
	db, err := sql.Open(driver, source)
	testkit.Must(s.b, err)
	return db
}

func (s *server) count(table string) (rows int) {
	db := s.database()
	testkit.Must(s.b, errors.Join(db.QueryRow("SELECT count(*) FROM "+table).Scan(&rows), db.Close()))
	return rows
}

// finishErasures waits until none is under way.
func (s *server) finishErasures() {
	testkit.Eventually(s.b, "the erasures are finished", func() bool { return s.count("onceward_pending_scrubs") == 0 })
}
