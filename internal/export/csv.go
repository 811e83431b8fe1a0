package export

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"time"

	"onceward/internal/orders"
)

// A csvWriter does not use encoding/csv, which cannot be told to quote a cell.
// A spreadsheet that also splits at semicolons would split a bare one.
type csvWriter struct {
	out  *bufio.Writer // It keeps its first error for Flush.
	zone *time.Location
}

func newCSV(out io.Writer, header []string, zone *time.Location) Writer {
	const byteOrderMark = "\ufeff" // It tells a spreadsheet that this is UTF-8.
	w := csvWriter{bufio.NewWriter(out), zone}
	_, _ = w.out.WriteString(byteOrderMark + strings.Join(header, ",") + "\r\n")
	return w
}

var quoted = strings.NewReplacer(`"`, `""`, "\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n")

func (w csvWriter) Row(cells []Cell) {
	line := w.out.AvailableBuffer()
	for i, cell := range cells {
		if i > 0 {
			line = append(line, ',')
		}
		switch cell.kind {
		case text:
			line = append(line, `"`+quoted.Replace(withoutFormulas(cell.text))+`"`...)
		case instant:
			line = cell.time.In(w.zone).AppendFormat(line, orders.TimeLayout)
		default:
			line = append(line, cell.text...)
		}
	}
	_, _ = w.out.Write(append(line, "\r\n"...))
}

func (w csvWriter) Flush() error { return w.out.Flush() }
func (w csvWriter) Close() error { return w.out.Flush() }

// formulaSigns include the full-width ones, which some spreadsheets take too.
const formulaSigns = "=+-@＝＋－＠"

var formulaAfterSeparator = regexp.MustCompile(`([;\t])([\p{Zs}"]*[=+\-@＝＋－＠])`)

// withoutFormulas puts an apostrophe wherever a spreadsheet could see a formula
// begin: at the start, or after another separator. Some skip white space first.
func withoutFormulas(text string) string {
	startsWith := func(text, characters string) bool { return strings.IndexAny(text, characters) == 0 }
	if startsWith(text, "\t\r\n") || startsWith(strings.TrimSpace(text), formulaSigns) {
		text = "'" + text
	}
	if strings.ContainsAny(text, ";\t") {
		return formulaAfterSeparator.ReplaceAllString(text, "$1'$2")
	}
	return text
}
