package console_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type merged struct {
	Lines   []line   `json:"lines"`
	Clashes []string `json:"clashes"`
}

func mergeOf(b *tab, base, mine, theirs []line) merged {
	return evaluate[merged](b, fmt.Sprintf(`import("./static/merge.js").then(({merge}) => {
		const versions = %s.map((lines, who) => ({fields: {}, metadata: [], items: lines.map(({key, ...cells}, i) => ({key: who === 1 ? key : i, cells}))}));
		const {values, clashes} = merge(...versions);
		return {lines: values.items.map(({cells}) => cells), clashes} })`, asJSON(b.t, base, mine, theirs)))
}

// edited removes, changes and adds lines at random. No version has a product twice.
func edited(t *rapid.T, base []line) (lines []line) {
	number := rapid.SampledFrom([]string{"1", "1", "2", "3"})
	for key, sku := range []string{"a", "b", "c", "d", "e", "f"} {
		if rapid.IntRange(0, 2).Draw(t, "has "+sku) > 0 {
			lines = append(lines, line{sku, number.Draw(t, "quantity"), number.Draw(t, "price"), len(base) + key})
			if key < len(base) {
				lines[len(lines)-1].Key = key
			}
		}
	}
	return lines
}

// cellsOf returns a product's quantity and price, which are empty if the lines lack it.
func cellsOf(lines []line, sku string) (cells [2]string) {
	if i := slices.IndexFunc(lines, func(l line) bool { return l.SKU == sku }); i >= 0 {
		return [2]string{lines[i].Quantity, lines[i].UnitPrice}
	}
	return cells
}

func TestAMergeDoublesNoProductAndDropsNoChangeUnnamed(t *testing.T) {
	b := newTab(t)
	b.open("/")
	base := []line{{"a", "1", "1", 0}, {"b", "1", "1", 1}, {"c", "1", "1", 2}, {"d", "1", "1", 3}}
	rapid.Check(t, func(t *rapid.T) {
		mine, theirs := edited(t, base), rapid.Permutation(edited(t, base)).Draw(t, "theirs")
		got := mergeOf(b, base, mine, theirs)

		seen := map[string]bool{}
		for _, l := range got.Lines {
			if seen[l.SKU] {
				t.Fatalf("%s is there twice: %v", l.SKU, got)
			}
			seen[l.SKU] = true
		}
		for _, sku := range []string{"a", "b", "c", "d", "e", "f"} {
			was, my, their, now := cellsOf(base, sku), cellsOf(mine, sku), cellsOf(theirs, sku), cellsOf(got.Lines, sku)
			isNamed := slices.ContainsFunc(got.Clashes, func(clash string) bool { return strings.HasPrefix(clash, sku+",") })
			if isNamed && (my == was || their == was) {
				t.Fatalf("only one of them changed %s, yet it clashes: %v", sku, got)
			}
			for i := range now {
				switch {
				case my[i] != was[i] && now[i] != my[i]:
					t.Fatalf("my change to %s is lost: %v", sku, got)
				case their[i] != was[i] && now[i] != their[i] && !isNamed:
					t.Fatalf("their change to %s is lost, and no clash names it: %v", sku, got)
				case my[i] == was[i] && their[i] == was[i] && now[i] != was[i]:
					t.Fatalf("nobody changed %s, yet it differs: %v", sku, got)
				}
			}
		}
	})
}
