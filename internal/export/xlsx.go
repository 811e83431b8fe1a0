package export

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"onceward/internal/orders"
)

// An XLSX file is a zip of XML parts (ECMA-376). This writes the few that one
// sheet needs, straight to the caller. excelize's stream writer keeps the whole
// sheet until the end, in memory or in a temporary file that would hold personal data.

const (
	sheetSpace    = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageSpace  = "http://schemas.openxmlformats.org/package/2006"
	relationSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml"
)

var fixedParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + packageSpace + `/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `.sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `.styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `.worksheet+xml"/></Types>`},
	{"_rels/.rels", `<Relationships xmlns="` + packageSpace + `/relationships">` +
		`<Relationship Id="rId1" Type="` + relationSpace + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook xmlns="` + sheetSpace + `" xmlns:r="` + relationSpace + `"><bookViews><workbookView/></bookViews>` +
		`<sheets><sheet name="Onceward" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", `<Relationships xmlns="` + packageSpace + `/relationships">` +
		`<Relationship Id="rId1" Type="` + relationSpace + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relationSpace + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", styles()},
}

// A cell names its style by its index in styles.xml. A number's is numberStyle plus its decimals.
const (
	textStyle = 1 + iota
	timeStyle
	numberStyle
)

func styles() string {
	const firstCustomFormat = 164
	codes := []string{"@", `yyyy\-mm\-dd\ hh:mm:ss`, "0"}
	for decimals := 1; decimals <= orders.MaxDecimals; decimals++ {
		codes = append(codes, "0."+strings.Repeat("0", decimals))
	}
	formats, cellStyles := "", `<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>`
	for i, code := range codes {
		formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomFormat+i, code)
		cellStyles += fmt.Sprintf(`<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`, firstCustomFormat+i)
	}
	return `<styleSheet xmlns="` + sheetSpace + `"><numFmts>` + formats + `</numFmts>` +
		`<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs>` + cellStyles + `</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}

// sheetStart freezes the header row, and makes the columns wide enough for a time.
const sheetStart = `<worksheet xmlns="` + sheetSpace + `"><sheetViews><sheetView workbookViewId="0">` +
	`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>` +
	`<cols><col min="1" max="%d" width="20" customWidth="1"/></cols><sheetData>`

type xlsxWriter struct {
	file  *zip.Writer
	sheet *bufio.Writer // It keeps its first error for Flush.
	zone  *time.Location
	rows  int
	err   error
}

func newXLSX(out io.Writer, header []string, zone *time.Location) Writer {
	w := &xlsxWriter{file: zip.NewWriter(out), zone: zone}
	for _, part := range fixedParts {
		w.err = cmp.Or(w.err, w.beginPart(part[0], part[1]).Flush())
	}
	w.sheet = w.beginPart("xl/worksheets/sheet1.xml", fmt.Sprintf(sheetStart, len(header)))
	names := make([]Cell, len(header))
	for i, name := range header {
		names[i] = textCell(name)
	}
	w.Row(names)
	return w
}

func (w *xlsxWriter) beginPart(name, start string) *bufio.Writer {
	part, err := w.file.Create(name)
	if err != nil {
		w.err, part = err, io.Discard
	}
	buffered := bufio.NewWriter(part)
	_, _ = buffered.WriteString(xml.Header + start)
	return buffered
}

func (w *xlsxWriter) write(parts ...string) {
	for _, part := range parts {
		_, _ = w.sheet.WriteString(part)
	}
}

func (w *xlsxWriter) Row(cells []Cell) {
	w.rows++
	row := strconv.Itoa(w.rows)
	w.write(`<row r="`, row, `">`)
	for i, cell := range cells {
		if cell.kind == empty {
			continue
		}
		w.write(`<c r="`, string(rune('A'+i)), row) // No sheet has more than 26 columns.
		if value, style := w.stored(cell); style != textStyle {
			w.write(`" s="`, strconv.Itoa(style), `"><v>`, value, `</v></c>`)
		} else {
			w.write(`" s="`, strconv.Itoa(style), `" t="inlineStr"><is><t xml:space="preserve">`)
			_ = xml.EscapeText(w.sheet, []byte(escapeForXLSX(value)))
			w.write(`</t></is></c>`)
		}
	}
	w.write(`</row>`)
}

// stored returns a cell's value and its style. What a spreadsheet would get wrong
// as a number becomes text: over 15 digits, or a time before March 1900 or after the year 9999.
func (w *xlsxWriter) stored(cell Cell) (value string, style int) {
	const exactDigits, daysUntil1970, firstExactDay, lastYear = 15, 25569, 61, 9999
	switch cell.kind {
	case number:
		whole, fraction, _ := strings.Cut(cell.text, ".")
		if len(strings.Trim(whole+fraction, "-0")) <= exactDigits {
			return cell.text, numberStyle + len(fraction)
		}
	case instant:
		local := cell.time.In(w.zone)
		_, offset := local.Zone()
		// Whole seconds, so that 23:59:59.9 is not shown as the next day.
		if days := daysUntil1970 + float64(local.Unix()+int64(offset))/(24*60*60); days >= firstExactDay && local.Year() <= lastYear {
			return strconv.FormatFloat(days, 'f', -1, 64), timeStyle
		}
		return local.Format(orders.TimeLayout), textStyle
	}
	return cell.text, textStyle
}

// looksEscaped matches text that a spreadsheet would read as an escape: _x, four hex digits and an underscore.
// That underscore can also be the one with which the next character's own escape begins.
var looksEscaped = regexp.MustCompile(`^_x[[:xdigit:]]{4}[_` + notInXML + `]`)

const notInXML = "\v\f\ufffe\uffff"

func escapeForXLSX(text string) string {
	if !strings.ContainsAny(text, "_"+notInXML) {
		return text
	}
	var escaped strings.Builder
	for i, c := range text {
		if strings.ContainsRune(notInXML, c) || c == '_' && looksEscaped.MatchString(text[i:]) {
			fmt.Fprintf(&escaped, "_x%04X_", c)
		} else {
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}

func (w *xlsxWriter) Flush() error { return cmp.Or(w.err, w.sheet.Flush(), w.file.Flush()) }

func (w *xlsxWriter) Close() error {
	w.write(`</sheetData></worksheet>`)
	return cmp.Or(w.Flush(), w.file.Close())
}
