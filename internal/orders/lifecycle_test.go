package orders_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
	"onceward/internal/testkit/ordertest"
)

func TestAnyWalkKeepsTheStateRules(t *testing.T) {
	leadsTo := map[string]orders.Status{
		"draft updated": "draft", "draft confirmed": "confirmed", "draft cancelled": "cancelled",
		"confirmed fulfilled": "fulfilled", "confirmed cancelled": "cancelled",
	}
	fits := map[string]bool{
		`{"items":null,"discount":0}`:                        false,
		`{` + items(1, line("1", "5")) + `,"discount":5.01}`: false,
		`{` + items(1, line("1", "5")) + `,"discount":5}`:    true,
	}
	readers := map[string]input.StepReader{"updated": input.Edit, "confirmed": input.Confirm, "fulfilled": input.Fulfill, "cancelled": input.Cancel}
	edits := slices.Sorted(maps.Keys(fits))
	rapid.Check(t, func(t *rapid.T) {
		order, _ := create(`{"currency":"GBP"}`)
		fit := false
		for _, step := range rapid.SliceOfN(rapid.SampledFrom([]string{"updated", "confirmed", "fulfilled", "cancelled"}), 4, 12).Draw(t, "steps") {
			now := orders.Time(rapid.Int64Range(0, 9).Draw(t, "clock"))
			body := `{}`
			if step == "updated" {
				body = rapid.SampledFrom(edits).Draw(t, "edit")
				fit = fits[body]
			}
			change, err := ordertest.Take(&order, readers[step], body, orders.Occasion{Now: now})

			status, allowed := leadsTo[string(order.Status)+" "+step]
			var wantErr error
			if !allowed {
				wantErr = orders.ErrChanged
			} else if step == "confirmed" && !fit {
				wantErr = orders.ErrUnfit
			}
			if !errors.Is(err, wantErr) {
				t.Fatalf("%s, then %s: got %v, want %v", order.Status, step, err, wantErr)
			}
			if err != nil {
				continue
			}
			next := *change.Order()
			event := orders.Event{ID: change[0].Event.ID, Type: orders.EventType("order." + step), OrderID: order.ID, Revision: order.Revision + 1, Status: status, At: next.UpdatedAt}
			if next.Status != status || next.Revision != event.Revision || len(change) != 1 || change[0].Event != event {
				t.Fatalf("%s, then %s: got %+v", order.Status, step, change)
			}
			if next.UpdatedAt < order.UpdatedAt || next.CreatedAt != order.CreatedAt || step != "updated" && encode(next.Contents) != encode(order.Contents) {
				t.Fatalf("%s changed what it must not: %+v", step, next)
			}
			expect := func(revision int64, updatedAt *orders.Time) error {
				return next.Expect(orders.Review{Revision: revision, UpdatedAt: updatedAt})
			}
			if expect(next.Revision, &next.UpdatedAt) != nil || !errors.Is(expect(order.Revision, nil), orders.ErrChanged) ||
				expect(next.Revision+1, nil) == nil || expect(next.Revision, new(next.UpdatedAt+1)) == nil {
				t.Fatalf("Expect is wrong at revision %d", next.Revision)
			}
			order = next
		}
	})
}

func TestCreatingConfirmedIsTwoStepsInOneChange(t *testing.T) {
	change, err := ordertest.Create(gbp(`"status":"confirmed",`+items(1, line("1", "1"))), 1_700_000_000_120_000)
	testkit.Must(t, err)
	testkit.Equal(t, "revisions", [2]int64{change[0].Order.Revision, change.Order().Revision}, [2]int64{1, 2})
	testkit.Equal(t, "statuses", [2]orders.Status{change[0].Event.Status, change[1].Event.Status}, [2]orders.Status{"draft", "confirmed"})
	testkit.Equal(t, "time", encode(change.Order().CreatedAt), `"2023-11-14T22:13:20.120000Z"`)

	_, err = create(gbp(`"status":"confirmed","discount":1`))
	testkit.Equal(t, "unfit at", pointers(err), "/items /total")
}
