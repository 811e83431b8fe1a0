package console_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"onceward/internal/testkit"
)

type line struct {
	SKU       string `json:"sku"`
	Quantity  string `json:"quantity"`
	UnitPrice string `json:"unitPrice"`
	Key       int    `json:"key"` // Its place in the first version, or a higher number if it was added.
}

func asJSON(t *testing.T, lists ...[]line) []byte {
	for i := range lists {
		lists[i] = append([]line{}, lists[i]...)
	}
	text, err := json.Marshal(lists)
	testkit.Must(t, err)
	return text
}

// changesOf has the page describe how two lists of SKUs differ, as "what|was|now".
func changesOf(b *tab, before, after []string) []string {
	var lists [2][]line
	for i, skus := range [][]string{before, after} {
		for _, sku := range skus {
			lists[i] = append(lists[i], line{SKU: sku, Quantity: "1", UnitPrice: "1"})
		}
	}
	return evaluate[[]string](b, fmt.Sprintf(`Promise.all([import("./static/changes.js"), import("./static/values.js")]).then(([{valueChanges}, {valuesOf}]) =>
		valueChanges(...%s.map(items => valuesOf({items}))).map(row => row.join("|").replaceAll("1 × ", "").replaceAll(" at 1", "")))`, asJSON(b.t, lists[:]...)))
}

// apply follows the rows as a reader would. A removed line has its old number, and an added one its new one.
func apply(t *rapid.T, before, rows []string) (after []string, wereMoved bool) {
	after, removed := slices.Clone(before), 0
	for _, row := range rows {
		var number int
		var how string
		cells := strings.Split(row, "|")
		_, _ = fmt.Sscanf(cells[0], "Line %d, %s", &number, &how)
		switch {
		case how == "removed" && before[number-1] == cells[1]:
			after, removed = slices.Delete(after, number-1-removed, number-removed), removed+1
		case how == "added":
			after = slices.Insert(after, number-1, cells[2])
		case cells[0] == "Order of the lines":
			wereMoved = true
		default:
			t.Fatalf("the row %q does not fit the old lines", row)
		}
	}
	return after, wereMoved
}

func TestLineDifferences(t *testing.T) {
	b := newTab(t)
	b.open("/")
	sku := rapid.SampledFrom([]string{"a", "b", "c", "d"}) // Few, since equal lines are what misleads.
	lines := rapid.SliceOfN(sku, 0, 12)

	t.Run("applied to the old lines give the new", rapid.MakeCheck(func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		rows := changesOf(b, before, after)
		got, wereMoved := apply(t, before, rows)
		if wereMoved {
			slices.Sort(got)
			slices.Sort(after)
		}
		if !slices.Equal(got, after) {
			t.Fatalf("%q give %q", rows, got)
		}
	}))
	t.Run("are one row for one line", rapid.MakeCheck(func(t *rapid.T) {
		head, tail := lines.Draw(t, "head"), lines.Draw(t, "tail")
		with, without := slices.Concat(head, []string{sku.Draw(t, "line")}, tail), slices.Concat(head, tail)
		if removed, added := changesOf(b, with, without), changesOf(b, without, with); len(removed) != 1 || len(added) != 1 {
			t.Fatalf("got %q for one line removed, and %q for one added", removed, added)
		}
	}))
}
