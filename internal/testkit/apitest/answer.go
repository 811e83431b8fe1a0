package apitest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// An Answer is a response, read whole. Its checks return it, so that they chain.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte

	t    testing.TB
	json any
}

func descend(value any, path string) any {
	for step := range strings.SplitSeq(path, "/") {
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else {
			object, _ := value.(map[string]any)
			value = object[step]
		}
	}
	return value
}

func show(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// At returns what stands at a path such as "order/items/0/sku": a string as it
// is, nothing as "", and anything else as JSON.
func (a Answer) At(path string) string { return show(descend(a.json, path)) }

// Each returns one member of each element of the array at a path.
func (a Answer) Each(path, member string) []string {
	var values []string
	list, _ := descend(a.json, path).([]any)
	for _, element := range list {
		values = append(values, show(descend(element, member)))
	}
	return values
}

// Replayed reports whether the answer says that it is a replay.
func (a Answer) Replayed() bool { return a.Header.Get("Idempotent-Replayed") == "true" }

// Is checks the status.
func (a Answer) Is(status int) Answer {
	a.t.Helper()
	if a.Status != status {
		a.t.Errorf("got status %d, want %d: %.400s", a.Status, status, a.Body)
	}
	return a
}

// Has checks what stands at a path.
func (a Answer) Has(path, want string) Answer {
	a.t.Helper()
	if got := a.At(path); got != want {
		a.t.Errorf("%s is %q, want %q", path, got, want)
	}
	return a
}

// Says checks that the text at a path holds a phrase.
func (a Answer) Says(path, phrase string) Answer {
	a.t.Helper()
	if got := a.At(path); !strings.Contains(got, phrase) {
		a.t.Errorf("%s is %q, which does not say %q", path, got, phrase)
	}
	return a
}

// Executed checks for a first answer.
func (a Answer) Executed(status int) Answer {
	a.t.Helper()
	if a.Header.Get("Idempotent-Replayed")+a.Header.Get("X-Original-Correlation-ID") != "" {
		a.t.Errorf("got a replay, want a first answer")
	}
	return a.Is(status)
}

// Replays checks for a replay of first, byte for byte.
func (a Answer) Replays(first Answer) Answer {
	a.t.Helper()
	same := func(header string) bool { return a.Header.Get(header) == first.Header.Get(header) }
	if !a.Replayed() || !bytes.Equal(a.Body, first.Body) || !same("Location") || !same("Idempotency-Expires") {
		a.t.Errorf("got %v %.300s\nwant a replay of %v %.300s", a.Header, a.Body, first.Header, first.Body)
	}
	return a.Is(first.Status)
}

// Refused checks for a problem, with all that goes with its code.
func (a Answer) Refused(status int, code string) Answer {
	a.t.Helper()
	waits := code == "unavailable" || code == "request_in_progress"
	if waits != (a.Header.Get("Retry-After") != "") {
		a.t.Errorf("%s came with Retry-After %q", code, a.Header.Get("Retry-After"))
	}
	if a.Header.Get("Content-Type") != "application/problem+json" || a.At("detail") == "" {
		a.t.Errorf("not a problem with a detail: %v %.300s", a.Header, a.Body)
	}
	return a.Is(status).Has("error", code).Has("status", strconv.Itoa(status)).
		Has("retryable", strconv.FormatBool(waits || code == "internal_error")).
		Has("correlationId", a.Header.Get("X-Correlation-ID"))
}

// Invalid checks for invalid_request at exactly these places, of one kind:
// "pointer", "header" or "parameter".
func (a Answer) Invalid(kind string, places ...string) Answer {
	a.t.Helper()
	if got := a.Each("errors", kind); !slices.Equal(got, places) {
		a.t.Errorf("got errors at %s %q, want %q: %.400s", kind, got, places, a.Body)
	}
	return a.Refused(http.StatusUnprocessableEntity, "invalid_request")
}
