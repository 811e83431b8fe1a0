package api

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"onceward/internal/orders"
)

const (
	defaultLimit = 50
	maxLimit     = 500
)

// pathParam decodes once. chi matches on RawPath where there is one, and its
// parameters are then still encoded.
func pathParam(r *http.Request, name string) string {
	value := chi.URLParam(r, name)
	if r.URL.RawPath != "" {
		value, _ = url.PathUnescape(value) // net/http has refused bad escapes.
	}
	return value
}

// A query is a request's parameters, and what is wrong with them.
type query struct {
	values map[string]string
	faults faults
}

// readQuery splits the query itself, as net/url does not say which parameter it could not read.
func readQuery(r *http.Request, known ...string) query {
	var q query
	for pair := range strings.FieldsFuncSeq(r.URL.RawQuery, func(c rune) bool { return c == '&' }) {
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(rawName)
		value, err := url.QueryUnescape(rawValue)
		_, repeated := q.values[name]
		switch {
		case len(known) == 0:
			q.refuse(cmp.Or(name, pair), "This route takes no parameters. Remove it.")
		case !slices.Contains(known, name):
			q.refuse(cmp.Or(name, pair), "There is no such parameter. Use one of: "+strings.Join(known, ", ")+".")
		case repeated:
			q.refuse(name, "Send it once.")
		case err != nil:
			q.refuse(name, "Percent-encode the value; write % as %25.")
		case q.values == nil:
			q.values = map[string]string{name: value}
		default:
			q.values[name] = value
		}
	}
	return q
}

func (q *query) refuse(name, detail string) {
	if len(q.faults) < orders.MaxFaults {
		q.faults = append(q.faults, fault{Parameter: name, Detail: detail})
	}
}

// checked returns a parameter, and refuses it if it is there and not valid.
func (q *query) checked(name string, valid func(string) bool, rule string) string {
	value := q.values[name]
	if value != "" && !valid(value) {
		q.refuse(name, rule)
	}
	return value
}

func (q *query) limit() int {
	if q.values["limit"] == "" {
		return defaultLimit
	}
	limit, err := strconv.Atoi(q.values["limit"])
	if err != nil || limit < 1 || limit > maxLimit {
		q.refuse("limit", fmt.Sprintf("Must be a whole number from 1 to %d.", maxLimit))
	}
	return limit
}

// withNoQuery adds to a body's error any parameters, on a route that takes none.
func withNoQuery(r *http.Request, bodyErr error) error {
	if stray := readQuery(r).faults; stray != nil {
		return append(stray, faultsIn(bodyErr)...)
	}
	return bodyErr
}
