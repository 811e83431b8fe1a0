package ledger_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"onceward/internal/ledger"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties()
	m.Run()
}

func TestRandomStepsAgreeWithTheModel(t *testing.T) {
	seen := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		w := begin(t)
		w.seen = seen
		for range 25 {
			w.checkEntries()
			w.checkMovements()
			before := w.model().Returns
			w.step()
			if after := w.model().Returns; len(after) >= len(before) {
				w.must(reflect.DeepEqual(after[:len(before):len(before)], before) || len(before) == 0, "a step changed the earlier returns %+v", before)
			}
		}
		for _, e := range w.entries {
			seen[string(e.Type)] = true
		}
	})
	for _, kind := range []string{
		"refund_unassigned", "refund_may_overlap", "rate_needed", "amount_needed", "tax_above_rate", "country_changes", "order.confirmed", "order.cancelled", "order.amended",
		"order.shipped", "order.returned", "order.paid", "order.repaid", "order.adjusted", "order.reopened", "order.shipment_reversed", "order.return_reversed", "order.payment_reversed",
	} {
		testkit.Equal(t, "a walk came across "+kind, seen[kind], true)
	}
}

func TestAnEntryHasTheReferenceOfWhatItsStepAddedOrReversed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := begin(t)
		booked := len(w.entries)
		w.try(input.Pay, `"amount":1,"reference":"first"`)
		w.try(input.Pay, `"amount":1,"reference":"second"`)
		w.try(input.ReversePayment, `"n":1`)
		var references []string
		for _, e := range w.entries[booked:] {
			references = append(references, e.Reference)
		}
		w.must(slices.Equal(references, []string{"first", "second", "first"}), "the references are %q", references)
	})
}

func TestAStepAndItsReversalLeaveTheQuantitiesAndTheBalance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := begin(t)
		w.try(input.Pay, `"amount":1`)
		for range 8 {
			w.step()
		}
		state := func() string {
			return fmt.Sprint(w.order.Status, w.order.Shipped(), w.order.Returned(), w.order.Sales(), w.order.Paid, w.order.Balance)
		}
		before := state()
		for _, c := range []struct {
			do, undo input.StepReader
			members  string
			next     int
		}{
			{input.Ship, input.ReverseShipment, w.lines(1), len(w.order.EveryShipment()) + 1},
			{input.Return, input.ReverseReturn, w.lines(1) + `,"for":"order"` + w.maybe("refund", w.amount(500)), len(w.order.EveryReturn()) + 1},
			{input.Repay, input.ReversePayment, `"amount":` + w.amount(500), len(w.order.EveryPayment()) + 1},
		} {
			if w.try(c.do, c.members) && (!w.try(c.undo, fmt.Sprintf(`"n":%d`, c.next)) || state() != before) {
				t.Fatalf("%s and its reversal turned %s into %s", c.members, before, state())
			}
		}
	})
}

func TestPaymentsInAnyOrderGiveOneBalance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := begin(t)
		amounts := []string{w.amount(900), w.amount(900), w.amount(900), w.amount(900)}
		balance := func(arrivals []int) string {
			own := &walk{t: t, order: w.order, seen: w.seen}
			for _, i := range arrivals {
				own.try([]input.StepReader{input.Pay, input.Repay}[i%2], fmt.Sprintf(`"amount":%s,"reference":%d`, amounts[i], i))
			}
			return fmt.Sprint(own.order.Balance, len(own.order.Payments))
		}
		inTurn := []int{0, 1, 2, 3}
		if got, want := balance(rapid.Permutation(slices.Repeat(inTurn, 2)).Draw(t, "arrivals")), balance(inTurn); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestTotalsAreExactPastAnyInteger(t *testing.T) {
	totals, largest := ledger.Totals{}, orders.NewAmount(999_999_999_999_999, 999_900).In(4)
	for range 20_000 {
		totals.Add("", &ledger.Entry{Gross: largest, Paid: largest.Negated()})
	}
	total := totals.Sorted()[0]
	testkit.Equal(t, "the sums", total.Net+" "+total.Paid+" "+total.Tax, "19999999999999999998.0000 -19999999999999999998.0000 0.0000")
}
