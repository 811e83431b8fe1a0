package api

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/google/uuid"
)

// correlationHeader is X-Correlation-ID as net/http spells it.
const correlationHeader = "X-Correlation-Id"

// correlate puts a correlation ID on the call and its answer. It is for tracing
// only, so a bad one is replaced, never refused.
func correlate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := correlationID(r.Header)
		callOf(r).correlationID = id
		w.Header().Set(correlationHeader, id)
		next.ServeHTTP(w, r)
	})
}

func correlationID(header http.Header) string {
	id := header.Get(correlationHeader)
	if id != "" && len(id) <= 128 && !strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return id
	}
	if id, ok := traceID(header["Traceparent"]); ok {
		return id
	}
	return uuid.NewString()
}

var traceparent = regexp.MustCompile(`^([0-9a-f]{2})-([0-9a-f]{32})-([0-9a-f]{16})-[0-9a-f]{2}(-.*)?$`)

// traceID follows W3C Trace Context, in which only later versions may add fields.
func traceID(values []string) (string, bool) {
	if len(values) != 1 {
		return "", false
	}
	parts := traceparent.FindStringSubmatch(values[0])
	if parts == nil {
		return "", false
	}
	version, trace, parent, more := parts[1], parts[2], parts[3], parts[4]
	zeros := strings.Trim(trace, "0") == "" || strings.Trim(parent, "0") == ""
	return strings.Clone(trace), !zeros && version != "ff" && (version != "00" || more == "")
}
