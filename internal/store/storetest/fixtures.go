// Package storetest is the one suite that every store must pass.
package storetest

import (
	"crypto/sha256"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"onceward/internal/idempotency"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/store"
	"onceward/internal/testkit"
	"onceward/internal/testkit/ordertest"
)

// Owner is whom the fixtures belong to.
const Owner = "shop"

// Record returns a success that is live for an hour.
func Record(key string) idempotency.Record { return RecordFor(key, time.Hour) }

// RecordFor returns a success that is live for the given time.
func RecordFor(key string, retention time.Duration) idempotency.Record {
	now := time.UnixMicro(time.Now().UnixMicro())
	return idempotency.Record{
		Key:       idempotency.Key{Owner: Owner, Name: key},
		State:     idempotency.Completed,
		Operation: idempotency.Operation{Fingerprint: sha256.Sum256([]byte(key)), Method: http.MethodPost, Path: "/api/orders", CorrelationID: "trace-" + key},
		Response:  idempotency.Response{Status: http.StatusCreated, Location: "/api/orders/x"},
		CreatedAt: now,
		ExpiresAt: now.Add(retention),
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Create stages a new draft. Either argument may be empty.
func Create(id, customerID string) store.Change {
	return CreateFrom(fmt.Sprintf(`{"id":%q,"currency":"GBP","customer":{"id":%q},"items":[{"sku":"MUG","quantity":2,"unitPrice":"6.50"}]}`, id, customerID))
}

// CreateFrom stages the order in a request's body.
func CreateFrom(body string) store.Change {
	return must(store.NewChange(nil, must(ordertest.Create(body, orders.At(time.Now()))), ""))
}

// Next stages a step, with members given as a JSON object, after another change.
func Next(last store.Change, read input.StepReader, object string) store.Change {
	occasion := orders.Occasion{Now: orders.At(time.Now()), LastTime: func(orders.EventType) (*orders.Time, error) { return nil, nil }}
	return must(store.NewChange(last.After, must(ordertest.Take(last.After, read, object, occasion)), ""))
}

// Confirm stages the step after a draft's change.
func Confirm(draft store.Change) store.Change { return Next(draft, input.Confirm, `{}`) }

// Edit stages a change of members, given as a JSON object, after a draft's change.
func Edit(draft store.Change, object string) store.Change {
	return Next(draft, input.Edit, object)
}

// Large stages a draft of about 100 KB.
func Large(id string) store.Change {
	line := `{"sku":"A","name":"` + strings.Repeat("n", 250) + `","quantity":1,"unitPrice":1}`
	return CreateFrom(`{"id":"` + id + `","currency":"GBP","note":"private","items":[` + strings.Repeat(line+",", 299) + line + `]}`)
}

// Scrub finishes all erasures.
func Scrub(t testing.TB, s store.Store) {
	t.Helper()
	testkit.Eventually(t, "the erasures are finished", func() bool {
		more, err := s.Scrub(t.Context())
		return !more && err == nil
	})
}

// Commit reports whether a commit won, and fails the test on an error.
func Commit(t testing.TB, s store.Store, record idempotency.Record, change store.Change) bool {
	t.Helper()
	won, err := s.Commit(t.Context(), record, change)
	if err != nil {
		t.Errorf("committing %s: %v", record.Key.Name, err)
	}
	return won
}

// Win fails the test unless the commit wins.
func Win(t testing.TB, s store.Store, record idempotency.Record, change store.Change) {
	t.Helper()
	testkit.Equal(t, "won "+record.Key.Name, Commit(t, s, record, change), true)
}

// Live reports whether one of Owner's keys has a live record.
func Live(t testing.TB, s store.Store, key string) bool {
	t.Helper()
	_, live, err := s.Lookup(t.Context(), idempotency.Key{Owner: Owner, Name: key})
	testkit.Must(t, err)
	return live
}

// Events returns Owner's whole feed.
func Events(t testing.TB, s store.Store) []store.Event {
	t.Helper()
	events, err := s.Events(t.Context(), store.EventQuery{Owner: Owner, Limit: math.MaxInt32})
	testkit.Must(t, err)
	return events
}

// Fill commits n creates, with keys key-0 and on, from 64 callers.
func Fill(t testing.TB, s store.Store, n int, retention time.Duration) {
	const callers = 64
	testkit.Together(callers, func(caller int) bool {
		for i := caller; i < n && !t.Failed(); i += callers {
			Win(t, s, RecordFor(fmt.Sprint("key-", i), retention), Create("", ""))
		}
		return true
	})
}
