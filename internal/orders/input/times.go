package input

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

const timeExamples = `"2026-03-01T09:30:00Z" or "2026-03-01T10:30:00+01:00"`

// TimeRule says in words what [ParseTime] accepts.
const TimeRule = `Write a date, such as "2026-03-01", or a time with its offset from UTC, such as ` + timeExamples + "."

// timePattern is RFC 3339, and the ways in which exports depart from it: a space for
// the T or before the offset, no seconds, and an offset such as +0200, +02 or UTC.
var timePattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d)(:\d\d(?:\.\d{1,30})?)? ?(?:[Zz]|UTC|([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?)$`)

// ParseTime reads a time with its offset, or a date, which means midnight UTC.
func ParseTime(text string) (t orders.Time, isDate bool, err error) {
	layout := time.DateOnly
	if parts := timePattern.FindStringSubmatch(text); parts != nil {
		date, minute, seconds, offsetHours, offsetMinutes := parts[1], parts[2], parts[3], parts[4], parts[5]
		layout = time.RFC3339
		text = fmt.Sprintf("%sT%s%s%s:%s", date, minute, cmp.Or(seconds, ":00"), cmp.Or(offsetHours, "+00"), cmp.Or(offsetMinutes, "00"))
	}
	parsed, err := time.Parse(layout, text)
	if year := parsed.UTC().Year(); err == nil && (year < 1 || year > 9999) {
		err = errors.New("the year is out of range")
	}
	return orders.At(parsed), layout == time.DateOnly, err
}

// timeOfBareDate is the hour in UTC that has the same date from Hawaii to New Zealand.
const timeOfBareDate = 10 * orders.Day / 24

func (r *reader) timeOrDate(v jsondoc.Value) *orders.Time {
	if blank(v) {
		return nil
	}
	switch t, isDate, err := ParseTime(v.Text()); {
	case err != nil:
		r.fault(v, TimeRule)
		return nil
	case isDate:
		return new(t + timeOfBareDate)
	default:
		return &t
	}
}

// instant reads a time with its offset, and refuses a bare date.
func (r *reader) instant(v jsondoc.Value) *orders.Time {
	if blank(v) {
		return nil
	}
	t, isDate, err := ParseTime(v.Text())
	if err != nil || isDate {
		r.fault(v, "Write a time with its offset from UTC, such as "+timeExamples+".")
		return nil
	}
	return &t
}
