package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"onceward/internal/fault"

	"github.com/go-chi/chi/v5"
)

// PathParam returns a route's parameter, decoded once. chi matches on RawPath
// where there is one, and its parameters are then still encoded.
func PathParam(r *http.Request, name string) string {
	value := chi.URLParam(r, name)
	if r.URL.RawPath != "" {
		value, _ = url.PathUnescape(value) // net/http has refused bad escapes.
	}
	return value
}

// CanonicalPath returns the request's path with only the escapes that it needs.
func CanonicalPath(r *http.Request) string {
	if r.URL.RawPath == "" && !strings.ContainsAny(r.URL.Path, ",;") {
		return r.URL.EscapedPath() // It escapes all else as PathEscape does.
	}
	segments := strings.Split(cmp.Or(r.URL.RawPath, r.URL.EscapedPath()), "/")
	for i, segment := range segments {
		decoded, _ := url.PathUnescape(segment)
		segments[i] = url.PathEscape(decoded)
	}
	return strings.Join(segments, "/")
}

// A Query is a request's parameters, and what is wrong with them. An empty
// parameter is the same as none, except to [Query.Has].
type Query struct {
	values map[string]string
	Faults fault.Faults
}

// ReadQuery refuses parameters that are unknown or repeated. It splits the query
// itself, as net/url does not say which parameter it could not read.
func ReadQuery(r *http.Request, known ...string) *Query {
	q := &Query{}
	for pair := range strings.FieldsFuncSeq(r.URL.RawQuery, func(c rune) bool { return c == '&' }) {
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(rawName)
		value, err := url.QueryUnescape(rawValue)
		_, repeated := q.values[name]
		switch {
		case len(known) == 0:
			q.AddFault(cmp.Or(name, pair), "This route takes no parameters. Remove it.")
		case !slices.Contains(known, name):
			q.AddFault(cmp.Or(name, pair), "There is no such parameter. Use one of: "+strings.Join(known, ", ")+".")
		case repeated:
			q.AddFault(name, "Send it once.")
		case err != nil:
			q.AddFault(name, "Percent-encode the value; write % as %25.")
		case q.values == nil:
			q.values = map[string]string{name: value}
		default:
			q.values[name] = value
		}
	}
	return q
}

// AddFault adds a fault.
func (q *Query) AddFault(name, detail string) {
	if !q.Faults.Full() {
		q.Faults = append(q.Faults, fault.AtParameter(name, detail))
	}
}

// Has reports whether a parameter was sent, even if it is empty.
func (q *Query) Has(name string) bool {
	_, sent := q.values[name]
	return sent
}

// Get returns a parameter as it was sent.
func (q *Query) Get(name string) string { return q.values[name] }

// Checked returns a parameter, and refuses it if it is there and not valid.
func (q *Query) Checked(name string, valid func(string) bool, rule string) string {
	value := q.values[name]
	if value != "" && !valid(value) {
		q.AddFault(name, rule)
	}
	return value
}

// OneOf returns a parameter that must be one of the choices.
func (q *Query) OneOf(name string, choices ...string) string {
	isChoice := func(value string) bool { return slices.Contains(choices, value) }
	return q.Checked(name, isChoice, "Must be "+strings.Join(choices, " or ")+". You can also leave it out.")
}

// Int returns a parameter that must be a whole number from least to most.
func (q *Query) Int(name string, least, most, byDefault int) int {
	if q.values[name] == "" {
		return byDefault
	}
	n, err := strconv.Atoi(q.values[name])
	if err != nil || n < least || n > most {
		q.AddFault(name, fmt.Sprintf("Must be a whole number from %d to %d.", least, most))
	}
	return n
}
