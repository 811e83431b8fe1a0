package idempotency_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"onceward/internal/idempotency"
)

// A ticket is a change: the next number in a waiting room.
type ticket int

func (t ticket) Body() []byte { return fmt.Appendf(nil, `{"ticket":%d}`, t) }

// A dispenser is the store. It keeps each ticket together with its key's record.
type dispenser struct {
	mu      sync.Mutex
	last    ticket
	records map[idempotency.Key]idempotency.Record
}

func (d *dispenser) Lookup(_ context.Context, key idempotency.Key) (idempotency.Record, bool, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	record, found := d.records[key]
	return record, found, nil
}

func (d *dispenser) Commit(_ context.Context, record idempotency.Record, next ticket) (won bool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, taken := d.records[record.Key]; taken || next != d.last+1 {
		return false, nil
	}
	d.records[record.Key], d.last = record, next
	return true, nil
}

// ServeHTTP decides and stages, but stores nothing.
func (d *dispenser) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	next := d.last + 1
	d.mu.Unlock()
	idempotency.Stage(r, next)
	w.WriteHeader(http.StatusCreated)
	_, _ = w.Write(next.Body())
}

func ExampleMiddleware() {
	tickets := &dispenser{records: map[idempotency.Key]idempotency.Record{}}
	guarded := idempotency.Middleware[ticket]{
		Guard: idempotency.New(idempotency.Config[ticket]{Store: tickets, Now: time.Now, Budget: idempotency.RequestBudget}),
		Owner: func(*http.Request) string { return "everyone" },
		Fail: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusConflict)
		},
	}.Wrap(tickets)

	for _, key := range []string{"first", "second", "first"} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/tickets", strings.NewReader("{}"))
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Idempotency-Key", key)
		guarded.ServeHTTP(w, r)
		fmt.Println(w.Code, w.Body, "replayed:", w.Header().Get("Idempotent-Replayed") != "")
	}
	// Output:
	// 201 {"ticket":1} replayed: false
	// 201 {"ticket":2} replayed: false
	// 201 {"ticket":1} replayed: true
}
