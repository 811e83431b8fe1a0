package store_test

import (
	"errors"
	"testing"
	"time"

	"onceward/internal/store"
	"onceward/internal/store/storetest"
	"onceward/internal/testkit"
)

func TestDecideWithinOneBatch(t *testing.T) {
	now := time.Now()
	draft := storetest.Create("A", "")
	standing := store.Standing{Revision: 1}
	batch := []*store.Commit{
		{Record: storetest.Record("late"), Change: storetest.Confirm(draft), Standing: standing, Deadline: now},
		{Record: storetest.Record("first"), Change: storetest.Confirm(draft), Standing: standing},
		{Record: storetest.Record("second"), Change: storetest.Confirm(draft), Standing: standing},
		{Record: storetest.Record("first"), Change: storetest.Create("B", "")},
		{Record: storetest.Record("second"), Change: storetest.Create("B", "")},
		{Record: storetest.Record("void 1")},
		{Record: storetest.Record("void 2")},
	}
	last := map[string]int64{storetest.Owner: 7}
	store.Decide(batch, last, now)

	for i, want := range []bool{false, true, false, false, true, true, true} {
		testkit.Equal(t, "won "+batch[i].Record.Key.Name, batch[i].Won, want)
		testkit.Equal(t, "is late", errors.Is(batch[i].Err, store.ErrLate), i == 0)
	}
	testkit.Equal(t, "positions", [3]int64{batch[1].Position, batch[4].Position, last[storetest.Owner]}, [3]int64{8, 9, 9})
}
