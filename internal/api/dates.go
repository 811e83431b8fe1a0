package api

import (
	"regexp"
	"sort"
	"time"
	_ "time/tzdata" // The image has no zone files.

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/store"
	"onceward/internal/web"
)

var dateParameters = []string{"from", "to", "tz"}

// zoneName rules out the other files that a system keeps among its zones, such as localtime.
var zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*){0,2}$`)

func readZone(q *web.Query) *time.Location {
	name := q.Get("tz")
	if name == "" {
		return time.UTC
	}
	if zoneName.MatchString(name) && name != "Local" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	q.AddFault("tz", "Must be the IANA name of a time zone, such as Europe/Berlin, America/New_York or UTC. Letter case matters.")
	return time.UTC
}

// readDates returns nil if there is neither a from nor a to.
func readDates(q *web.Query, zone *time.Location) *store.DateRange {
	if q.Get("from") == "" && q.Get("to") == "" {
		return nil
	}
	dates := store.AllTime
	latestFrom := dates.To
	if from, ok := readSpan(q, "from", zone); ok {
		dates.From = from.start
	}
	if to, ok := readSpan(q, "to", zone); ok && to.isDay { // The whole day is included.
		dates.To, latestFrom = to.end, max(to.start, to.end-1)
	} else if ok {
		dates.To, latestFrom = to.start, to.start
	}
	if dates.From > latestFrom {
		q.AddFault("from", "Must not be after to. Write the earlier date first, as in from=2026-03-01&to=2026-03-31.")
	}
	return &dates
}

// A span is the day or the microsecond that a parameter names. It does not include its end.
type span struct {
	start, end orders.Time
	isDay      bool
}

// spaceForPlus matches an offset whose + was not encoded, and so arrived as a space.
var spaceForPlus = regexp.MustCompile(`:\d\d(\.\d+)? +\d\d(:?\d\d)?$`)

func readSpan(q *web.Query, name string, zone *time.Location) (span, bool) {
	text := q.Get(name)
	switch t, isDate, err := input.ParseTime(text); {
	case err == nil && isDate:
		return span{startOfDay(t, zone), startOfDay(t+orders.Day, zone), true}, true
	case err == nil:
		return span{t, t + 1, false}, true
	case spaceForPlus.MatchString(text):
		q.AddFault(name, "The + of the offset arrived as a space. In a URL, write + as %2B, as in 2026-03-01T10:30:00%2B01:00.")
	case text != "":
		q.AddFault(name, input.TimeRule)
	}
	return span{}, false
}

// startOfDay takes a date as its midnight in UTC. It searches for the first second
// that has that date in the zone, since a zone's midnight can be skipped or come twice.
func startOfDay(date orders.Time, zone *time.Location) orders.Time {
	const second, secondsPerDay = orders.Time(time.Second / time.Microsecond), 24 * 60 * 60
	earliest := date - orders.Day // No zone is a whole day from UTC.
	return earliest + second*orders.Time(sort.Search(2*secondsPerDay, func(seconds int) bool {
		t := earliest + second*orders.Time(seconds)
		_, offset := t.In(zone).Zone()
		return t+second*orders.Time(offset) >= date
	}))
}
