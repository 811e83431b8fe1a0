package orders

import "time"

// A Time is microseconds since 1970. Its text is RFC 3339 in UTC at a fixed
// width, so that times also sort as strings.
type Time int64

// Day is the length of a day in UTC.
const Day = Time(24 * time.Hour / time.Microsecond)

// At returns t as a Time.
func At(t time.Time) Time { return Time(t.UnixMicro()) }

// In returns t in a time zone.
func (t Time) In(zone *time.Location) time.Time { return time.UnixMicro(int64(t)).In(zone) }

// TimeLayout is how a Time is written.
const TimeLayout = "2006-01-02T15:04:05.000000Z07:00"

// AppendText implements [encoding.TextAppender].
func (t Time) AppendText(b []byte) ([]byte, error) {
	return t.In(time.UTC).AppendFormat(b, TimeLayout), nil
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
