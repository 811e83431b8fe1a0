package export

import (
	"io"
	"time"
)

// A Writer writes a file row by row, in constant memory.
type Writer interface {
	// Row reports no error. The next Flush or Close does.
	Row([]Cell)
	// Flush passes on what it can of the rows so far.
	Flush() error
	// Close ends the file.
	Close() error
}

// A Format is a kind of file.
type Format struct {
	Extension, ContentType string
	MaxRows                int // Zero for no limit.
	Memory                 int // What one Writer holds, in bytes.
	// New begins a file whose times are those of the zone.
	New func(out io.Writer, header []string, zone *time.Location) Writer
}

// The formats.
var (
	CSV  = Format{Extension: "csv", ContentType: "text/csv; charset=utf-8", New: newCSV}
	XLSX = Format{
		Extension: "xlsx", ContentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", New: newXLSX,
		MaxRows: 200_000, Memory: 1 << 20, // Nearly all of it is the compressor's.
	}
)
