package sqlite

import (
	"fmt"
	"slices"
	"testing"

	"onceward/internal/store/sqlstore"
	"onceward/internal/testkit"
)

// Each order holds the term 1 in the main table. An even one holds 2 there, and one that 3 divides holds it in the overflow.
func TestHoldingFindsTheSameAmongFewPositionsAndAmongMany(t *testing.T) {
	_, e, writer := openEngine(t, newPath(t), sqlstore.Options{})
	var changes []sqlstore.WordChange
	for position := int64(1); position <= 200; position++ {
		change := sqlstore.WordChange{Owner: "shop", Position: position, Main: sqlstore.TermChange{Added: []int64{1}}}
		if position%2 == 0 {
			change.Main.Added = []int64{1, 2}
		} else if position%3 == 0 {
			change.Overflow.Added = []int64{2}
		}
		changes = append(changes, change)
	}
	testkit.Must(t, writer.transact(t.Context(), func(tx sqlstore.Tx) error {
		tx.IndexWords(changes)
		return nil
	}))

	for _, gap := range []int64{5, 35} {
		var asked, want []int64
		for position := int64(9); position <= 194; position += gap {
			asked = append(asked, position)
			if position%2 == 0 || position%3 == 0 {
				want = append(want, position)
			}
		}
		held, err := e.Holding(t.Context(), sqlstore.TermSearch{Owner: "shop", Spellings: [][]int64{{1, 2}}}, asked)
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint("among ", len(asked)), fmt.Sprint(slices.Sorted(slices.Values(held))), fmt.Sprint(want))
	}
}
