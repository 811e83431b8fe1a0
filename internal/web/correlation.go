package web

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/google/uuid"
)

// correlationHeader is X-Correlation-ID as net/http spells it.
const correlationHeader = "X-Correlation-Id"

// Correlate gives a request and its answer a correlation ID. It is for tracing
// only, so a bad one is replaced, never refused.
func Correlate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := chooseCorrelationID(r.Header)
		w.Header().Set(correlationHeader, id)
		exchangeOf(r.Context()).correlationID = id
		next.ServeHTTP(w, r)
	})
}

// CorrelationID returns the ID that [Correlate] gave the request.
func CorrelationID(r *http.Request) string { return exchangeOf(r.Context()).correlationID }

func chooseCorrelationID(header http.Header) string {
	id := header.Get(correlationHeader)
	if id != "" && len(id) <= 128 && !strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return id
	}
	if id := traceID(header); id != "" {
		return id
	}
	return uuid.NewString()
}

var traceparent = regexp.MustCompile(`^([0-9a-f]{2})-([0-9a-f]{32})-([0-9a-f]{16})-[0-9a-f]{2}(-.*)?$`)

// traceID returns "" unless there is one valid traceparent. It follows W3C Trace
// Context, in which only later versions may add fields.
func traceID(header http.Header) string {
	values := header["Traceparent"]
	if len(values) != 1 {
		return ""
	}
	parts := traceparent.FindStringSubmatch(values[0])
	if parts == nil {
		return ""
	}
	version, trace, parent, more := parts[1], parts[2], parts[3], parts[4]
	if strings.Trim(trace, "0") == "" || strings.Trim(parent, "0") == "" || version == "ff" || version == "00" && more != "" {
		return ""
	}
	return strings.Clone(trace)
}
