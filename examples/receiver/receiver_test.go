package main

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func build(t *testing.T, folder, pkg string) string {
	binary := filepath.Join(t.TempDir(), "program")
	command := exec.Command("go", "build", "-C", folder, "-o", binary, pkg)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatal(string(output))
	}
	return binary
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

type process struct {
	t       *testing.T
	line    []string
	running *exec.Cmd
}

func start(t *testing.T, line ...string) *process {
	p := &process{t: t, line: line}
	p.start()
	t.Cleanup(func() { _ = p.stop(os.Kill) })
	return p
}

func (p *process) start() {
	secret := "whsec_" + strings.Repeat("A", 32)
	p.running = exec.Command(p.line[0], p.line[1:]...)
	p.running.Env = []string{"WEBHOOK_SECRET=" + secret, "ONCEWARD_WEBHOOK_SECRET=" + secret}
	if err := p.running.Start(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) stop(signal os.Signal) error {
	_ = p.running.Process.Signal(signal)
	return p.running.Wait()
}

// post returns 0 if no answer came.
func post(ctx context.Context, url, key, body string) int {
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {key}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	_ = response.Body.Close()
	return response.StatusCode
}

const revisions = 4

// writeOrder takes an order through its revisions, and retries until each is stored.
func writeOrder(ctx context.Context, server, id string) {
	for revision := range revisions {
		path, body := "/"+id+"/amend", fmt.Sprintf(`{"expectedRevision":%d,"note":"n"}`, revision)
		if revision == 0 {
			path, body = "", `{"currency":"GBP","id":"`+id+`"}`
		}
		for post(ctx, server+"/api/orders"+path, fmt.Sprint(id, ":", revision), body)/100 != 2 && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func TestEveryEventHasOneEffectThoughEachProgramIsKilled(t *testing.T) {
	onceward, folder := build(t, "../..", "./cmd/server"), t.TempDir()
	serverAt, receiverAt, effectsFile := freeAddress(), freeAddress(), filepath.Join(folder, "receiver.db")
	receiver := start(t, build(t, ".", "."), "-addr", receiverAt, "-db", effectsFile)
	server := start(t, onceward, "-addr", serverAt, "-store", "sqlite:"+filepath.Join(folder, "orders.db"))
	relay := start(t, onceward, "relay", "-from", "http://"+serverAt, "-to", "http://"+receiverAt, "-cursor", filepath.Join(folder, "cursor"))

	await := func(what string, holds func() bool) {
		for limit := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(limit) {
				t.Fatal("gave up waiting until", what)
			}
		}
	}
	await("an unsigned delivery is refused", func() bool { return post(t.Context(), "http://"+receiverAt, "key", `{"data":{"id":"forged"}}`) == 401 })
	db := must(sql.Open("sqlite", effectsFile+"?_pragma=busy_timeout(5000)"))
	defer func() { _ = db.Close() }()
	count := func(rows string) (n int64) {
		if err := db.QueryRow("SELECT count(*) FROM " + rows).Scan(&n); err != nil {
			t.Fatal(err)
		}
		return n
	}

	var orders atomic.Int64
	var enough atomic.Bool
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for ; !enough.Load() && t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
				writeOrder(t.Context(), "http://"+serverAt, fmt.Sprint(orders.Add(1)))
			}
		})
	}
	for _, victim := range []*process{relay, receiver, server, relay, receiver, server, relay} {
		before := count("effects")
		await("more is delivered", func() bool { return count("effects") > before+100 })
		_ = victim.stop(os.Kill)
		victim.start()
	}
	enough.Store(true)
	writers.Wait()

	events := revisions * orders.Load()
	await("all is delivered", func() bool { return count("handled") >= events })
	if err := relay.stop(syscall.SIGTERM); err != nil {
		t.Error("the relay did not stop cleanly:", err)
	}
	outOfTurn := count("(SELECT revision, row_number() OVER (PARTITION BY order_id ORDER BY number) AS turn FROM effects) WHERE turn <> revision")
	if effects := count("effects"); effects != events || outOfTurn > 0 {
		t.Errorf("%d events had %d effects, %d of them out of turn", events, effects, outOfTurn)
	}
}
