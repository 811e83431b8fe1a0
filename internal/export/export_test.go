package export

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io/fs"
	"strings"
	"testing"
	"time"

	"onceward/internal/orders"
	"onceward/internal/testkit"
)

func written(t *testing.T, format Format, cells ...Cell) []byte {
	var file bytes.Buffer
	w := format.New(&file, []string{"h"}, time.FixedZone("", 3600))
	w.Row(cells)
	testkit.Must(t, w.Close())
	return file.Bytes()
}

func TestNoSeparatorMakesAFormulaOfText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+44": "'+44", "-2": "'-2", "@SUM(A1)": "'@SUM(A1)", " =1": "' =1", "\t1": "'\t1", "\r=1": "'\r\n=1", "＝1": "'＝1", "Zoë = 1": "Zoë = 1",
		"Ann;=1+1": "Ann;'=1+1", "a\t@b; -c": "a\t'@b;' -c", `a;"=1`: `a;'""=1`, "Smith; Jones": "Smith; Jones",
	} {
		testkit.Equal(t, "the row", string(written(t, CSV, textCell(text), countCell(-1))), "\ufeffh\r\n\""+want+"\",-1\r\n")
	}
}

func TestAWorkbookKeepsEachCellsType(t *testing.T) {
	dinars, huge := orders.NewAmount(1, 250_000).In(3), orders.NewAmount(999_999_999_999_999, 10_000)
	newYear := orders.At(time.Date(2025, 12, 31, 23, 0, 0, 0, time.UTC))
	file := written(t, XLSX, textCell("00042"), Cell{}, amountCell(&dinars), timeCell(newYear), textCell(" =1<\v_x0041_"), amountCell(&huge), timeCell(-100*365*orders.Day),
		textCell("a_x2 _x0041_x0042_ _x0043\v"), timeCell(orders.At(time.Date(9999, 12, 31, 23, 30, 0, 0, time.UTC))))
	book, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	testkit.Must(t, err)
	for _, part := range book.File {
		content, err := fs.ReadFile(book, part.Name)
		testkit.Must(t, err)
		testkit.Must(t, xml.Unmarshal(content, new(struct{})))
	}

	content, _ := fs.ReadFile(book, "xl/worksheets/sheet1.xml")
	var sheet struct {
		Cells []struct {
			At     string `xml:"r,attr"`
			Style  string `xml:"s,attr"`
			Number string `xml:"v"`
			Text   string `xml:"is>t"`
		} `xml:"sheetData>row>c"`
	}
	testkit.Must(t, xml.Unmarshal(content, &sheet))
	var got []string
	for _, c := range sheet.Cells {
		got = append(got, c.At+" "+c.Style+" "+c.Number+"|"+c.Text)
	}
	testkit.Equal(t, "the cells", strings.Join(got, "\n"), strings.Join([]string{
		"A1 1 |h", "A2 1 |00042", "C2 6 1.250|", "D2 2 46023|", "E2 1 | =1<_x000B__x005F_x0041_", "F2 1 |999999999999999.01", "G2 1 |1870-01-25T01:00:00.000000+01:00",
		"H2 1 |a_x2 _x005F_x0041_x005F_x0042_ _x005F_x0043_x000B_", "I2 1 |10000-01-01T00:30:00.000000+01:00",
	}, "\n"))
	testkit.Equal(t, "the header stays in view", bytes.Contains(content, []byte(`state="frozen"`)), true)
}
