package api_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"onceward/internal/api"
	"onceward/internal/store/memory"
	"onceward/internal/testkit/apitest"
)

// A sink is a connection that costs nothing.
type sink struct {
	header http.Header
	status int
}

func (s *sink) Header() http.Header            { return s.header }
func (s *sink) WriteHeader(status int)         { s.status = status }
func (*sink) Write(body []byte) (int, error)   { return len(body), nil }
func (*sink) SetReadDeadline(time.Time) error  { return nil }
func (*sink) SetWriteDeadline(time.Time) error { return nil }

// BenchmarkCreate is the work of one create without the network, for profiling.
func BenchmarkCreate(b *testing.B) {
	router, body := api.New(api.Config{Store: memory.New(nil)}), apitest.DraftWith(`"customer":{"id":"C-77"}`)
	request := httptest.NewRequest(http.MethodPost, "/api/orders", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	b.ReportAllocs()
	for b.Loop() {
		w := &sink{header: http.Header{}}
		request.Header.Set("Idempotency-Key", uuid.NewString())
		request.Body = io.NopCloser(strings.NewReader(body))
		if router.ServeHTTP(w, request); w.status != http.StatusCreated {
			b.Fatalf("got status %d", w.status)
		}
	}
}
