package orders

import (
	"errors"
	"regexp"
	"strings"
	"time"
)

// A Time is microseconds since 1970. Its text is RFC 3339 in UTC at a fixed
// width, so that times also sort as strings.
type Time int64

// Day is the length of a day in UTC.
const Day = Time(24 * time.Hour / time.Microsecond)

// At returns t as a Time.
func At(t time.Time) Time { return Time(t.UnixMicro()) }

// AppendText implements [encoding.TextAppender].
func (t Time) AppendText(b []byte) ([]byte, error) {
	return time.UnixMicro(int64(t)).UTC().AppendFormat(b, "2006-01-02T15:04:05.000000Z"), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Time) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	*t = At(parsed)
	return err
}

func (t Time) String() string {
	text, _ := t.AppendText(nil)
	return string(text)
}

// TimeRule says in words what [ParseTime] accepts.
const TimeRule = `Write a date, such as "2026-03-01", or a time with its offset from UTC, such as "2026-03-01T09:30:00Z" or "2026-03-01T10:30:00+01:00".`

// timePattern is RFC 3339's grammar, which is stricter than time.Parse.
var timePattern = regexp.MustCompile(`^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d{1,30})?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$`)

// ParseTime reads a caller's RFC 3339 time, or a date, which means midnight UTC.
func ParseTime(text string) (t Time, isDate bool, err error) {
	layout := time.DateOnly
	if timePattern.MatchString(text) {
		layout, text = time.RFC3339, strings.ToUpper(strings.Replace(text, " ", "T", 1))
	}
	parsed, err := time.Parse(layout, text)
	if year := parsed.UTC().Year(); err == nil && (year < 1 || year > 9999) {
		err = errors.New("the year is out of range")
	}
	return At(parsed), layout == time.DateOnly, err
}
