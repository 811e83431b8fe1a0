package console_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"onceward/internal/testkit"

	"pgregory.net/rapid"
)

// changesOf has the page describe how two lists of SKUs differ, as "what | was | now".
func changesOf(b *tab, before, after []string) []string {
	lists, err := json.Marshal([][]string{append([]string{}, before...), append([]string{}, after...)})
	testkit.Must(b.t, err)
	return evaluate[[]string](b, fmt.Sprintf(`Promise.all([import("./static/changes.js"), import("./static/values.js")]).then(([{valueChanges}, {valuesOf}]) =>
		valueChanges(...%s.map(skus => valuesOf({items: skus.map(sku => ({sku, quantity: 1, unitPrice: "1"}))})))
			.map(row => row.join("|").replaceAll("1 × ", "").replaceAll(" at 1", "")))`, lists))
}

// apply follows the rows as a reader would. A removed line has its old number, and any other its new one.
func apply(t *rapid.T, before, rows []string) (after []string) {
	next := 0
	for _, row := range rows {
		cells := strings.Split(row, "|")
		place, how, _ := strings.Cut(strings.TrimPrefix(cells[0], "Line "), ", ")
		number, _ := strconv.Atoi(place)
		for how == "removed" && next < number-1 || how != "removed" && len(after) < number-1 {
			after, next = append(after, before[next]), next+1
		}
		if how != "added" {
			if before[next] != cells[1] {
				t.Fatalf("the row %q does not fit the old line %d, %q", row, next+1, before[next])
			}
			next++
		}
		if how != "removed" {
			after = append(after, cells[2])
		}
	}
	return append(after, before[next:]...)
}

func TestLineDifferences(t *testing.T) {
	b := newTab(t)
	b.open("/")
	sku := rapid.SampledFrom([]string{"a", "b", "c", "d"}) // Few, since equal lines are what misleads.
	lines := rapid.SliceOfN(sku, 0, 12)

	t.Run("applied to the old lines give the new", rapid.MakeCheck(func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		rows := changesOf(b, before, after)
		if got := apply(t, before, rows); !slices.Equal(got, after) {
			t.Fatalf("%q give %q", rows, got)
		}
	}))
	t.Run("are one row for one line", rapid.MakeCheck(func(t *rapid.T) {
		head, tail := lines.Draw(t, "head"), lines.Draw(t, "tail")
		two := rapid.SliceOfNDistinct(sku, 2, 2, rapid.ID).Draw(t, "was and now")
		was, now, without := slices.Concat(head, two[:1], tail), slices.Concat(head, two[1:], tail), slices.Concat(head, tail)
		if rows, want := changesOf(b, was, now), fmt.Sprintf("Line %d|%s|%s", len(head)+1, two[0], two[1]); !slices.Equal(rows, []string{want}) {
			t.Fatalf("got %q, want %q", rows, want)
		}
		if removed, added := changesOf(b, was, without), changesOf(b, without, now); len(removed) != 1 || len(added) != 1 {
			t.Fatalf("got %q for one line removed, and %q for one added", removed, added)
		}
	}))
}
