package ledger_test

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"onceward/internal/ledger"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
	"onceward/internal/testkit/ordertest"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties()
	m.Run()
}

// A walk is one random order, the steps that it has taken, and their entries.
type walk struct {
	t        *rapid.T
	digits   int
	order    *orders.Order
	position ledger.Position
	entries  []ledger.Entry
}

func pick[T any](w *walk, choices ...T) T { return rapid.SampledFrom(choices).Draw(w.t, "choice") }
func (w *walk) number(most int) int       { return rapid.IntRange(1, most).Draw(w.t, "number") }

// amount returns up to so many minor units.
func (w *walk) amount(most int) string {
	return big.NewRat(int64(w.number(most)), []int64{1, 10, 100, 1000}[w.digits]).FloatString(w.digits)
}

func (w *walk) maybe(name, value string) string {
	return pick(w, "", fmt.Sprintf(`,%q:%q`, name, value))
}

func (w *walk) item() string {
	tax := pick(w, "", `,"taxRate":0`, `,"taxRate":7,"tax":`+w.amount(9), `,"taxRate":19,"includedTax":`+w.amount(30), `,"tax":`+w.amount(50))
	return fmt.Sprintf(`{"sku":"A","quantity":%d,"unitPrice":%s%s%s}`, w.number(4), pick(w, "0", w.amount(900), w.amount(900)), tax, w.maybe("discount", w.amount(40)))
}

// begin draws confirmed orders until one is accepted.
func begin(t *rapid.T) *walk {
	w := &walk{t: t}
	code := pick(w, "JPY", "GBP", "KWD")
	w.digits = map[string]int{"JPY": 0, "GBP": 2, "KWD": 3}[code]
	for {
		items := make([]string, w.number(4))
		for i := range items {
			items[i] = w.item()
		}
		body := fmt.Sprintf(`{"currency":%q,"status":"confirmed","items":[%s]%s%s%s%s%s}`, code, strings.Join(items, ","), w.maybe("shipping", w.amount(500)),
			w.maybe("shippingTaxRate", "19"), w.maybe("tax", w.amount(150)), w.maybe("includedTax", w.amount(100)), w.maybe("discount", w.amount(1500)))
		if change, err := ordertest.Create(body, 1); err == nil {
			w.accept(change)
			return w
		}
	}
}

func (w *walk) accept(change orders.Change) {
	for i := range change {
		w.entries = append(w.entries, w.position.Advance(&change[i].Order, change[i].Event, false)...)
	}
	w.order = change.Order()
}

// try reports whether the step was accepted. Either way, it must leave the revision before as it was.
func (w *walk) try(read input.StepReader, members string) bool {
	before := w.order
	was, _ := before.Encode()
	change, err := ordertest.Take(before, read, "{"+strings.TrimPrefix(members, ",")+"}", orders.Occasion{Now: 2, WasConfirmed: func() (bool, error) { return true, nil }})
	if is, _ := before.Encode(); string(is) != string(was) {
		w.t.Fatalf("%s changed the revision before it:\n%s\n%s", members, was, is)
	}
	if err == nil {
		w.accept(change)
	}
	return err == nil
}

func (w *walk) lines(least int) string {
	return fmt.Sprintf(`"lines":[{"line":%d,"quantity":%d}]`, w.number(len(w.order.Items)), w.number(3)-1+least)
}

func (w *walk) reference() string { return w.maybe("reference", fmt.Sprint(w.number(3))) }

func (w *walk) step() {
	n := fmt.Sprintf(`"n":%d`, w.number(3))
	pick(w,
		func() bool { return w.try(input.Ship, w.lines(1)+w.reference()) },
		func() bool { return w.try(input.Ship, w.lines(1)+w.reference()) },
		func() bool { return w.try(input.Return, w.lines(1)+w.maybe("refund", w.amount(900))+w.reference()) },
		func() bool {
			return w.try(input.Return, `"refund":`+w.amount(900)+w.maybe("taxRate", "19")+w.reference())
		},
		func() bool {
			return w.try(pick[input.StepReader](w, input.Pay, input.Repay), `"amount":`+w.amount(3)+w.reference())
		},
		func() bool {
			return w.try(input.Adjust, w.lines(0)+w.maybe("tax", w.amount(150))+w.maybe("discount", "0"))
		},
		func() bool { return w.try(input.Adjust, `"add":[`+w.item()+`]`) },
		func() bool {
			return w.try(pick[input.StepReader](w, input.Cancel, input.Fulfill, input.Reopen, input.Erase), "")
		},
		func() bool {
			return w.try(pick[input.StepReader](w, input.ReverseShipment, input.ReverseReturn, input.ReversePayment), n)
		},
		func() bool {
			return w.try(input.Amend, `"billingAddress":{"country":"`+pick(w, "de", " DE", "FR", "")+`"}`)
		},
	)()
}

func micros(a *orders.Amount) int64 {
	if a == nil {
		return 0
	}
	return a.Micros().Int64()
}

func (w *walk) sales() (gross, tax int64) {
	for _, sale := range w.order.Sales() {
		if sale.Gross.Sign() < 0 || sale.Tax.Sign() < 0 {
			w.t.Fatalf("a sale is below zero: %v", sale)
		}
		gross, tax = gross+micros(&sale.Gross), tax+micros(&sale.Tax)
	}
	return gross, tax
}

func (w *walk) checkEntries() {
	type group struct{ country, rate string }
	got, want, paid := map[group][2]int64{}, map[group][2]int64{}, int64(0)
	for _, e := range w.entries {
		g := group{e.Country, e.TaxRate.String()}
		got[g], paid = [2]int64{got[g][0] + micros(&e.Gross), got[g][1] + micros(&e.Tax)}, paid+micros(&e.Paid)
		if micros(&e.Net) != micros(&e.Gross)-micros(&e.Tax) || e.Gross.Sign() == 0 && e.Tax.Sign() == 0 && e.Paid.Sign() == 0 {
			w.t.Fatalf("the entry %+v is wrong in itself", e)
		}
	}
	for _, sale := range w.order.Sales() {
		want[group{strings.ToUpper(strings.TrimSpace(w.order.BillingAddress.Country)), sale.Rate.String()}] = [2]int64{micros(&sale.Gross), micros(&sale.Tax)}
	}
	for _, sums := range []map[group][2]int64{got, want} {
		maps.DeleteFunc(sums, func(_ group, sum [2]int64) bool { return sum == [2]int64{} })
	}
	gross, _ := w.sales()
	if !maps.Equal(got, want) || paid != micros(w.order.Paid) || w.order.Paid != nil && micros(w.order.Balance) != gross-paid {
		w.t.Fatalf("the entries add up to %v and %d paid, but the order has %v, %v and %v", got, paid, want, w.order.Paid, w.order.Balance)
	}
}

func (w *walk) checkMovements() {
	o, seen := w.order, map[string]bool{}
	complete := true
	for i, item := range o.Items {
		if o.Returned()[i] > o.Shipped()[i] || o.Shipped()[i] > item.Quantity {
			w.t.Fatalf("line %d has %d ordered, %d shipped and %d returned", i+1, item.Quantity, o.Shipped()[i], o.Returned()[i])
		}
		complete = complete && o.Shipped()[i] == item.Quantity
	}
	if complete != (o.Status == orders.Fulfilled) {
		w.t.Fatalf("it is %s with %v shipped", o.Status, o.Shipped())
	}
	once := func(kind, reference string) {
		if reference != "" && seen[kind+reference] {
			w.t.Fatalf("the %s %s is there twice", kind, reference)
		}
		seen[kind+reference] = true
	}
	for _, m := range o.Shipments {
		once("shipment", m.Reference)
	}
	for _, m := range o.Returns {
		once("return", m.Reference)
	}
	for _, m := range o.Payments {
		once(fmt.Sprint("payment ", m.Amount.Sign()), m.Reference)
	}
}

func TestRandomStepsKeepTheRulesAndTheEntriesAddUp(t *testing.T) {
	accepted := map[orders.EventType]bool{}
	rapid.Check(t, func(t *rapid.T) {
		w := begin(t)
		for range 25 {
			w.checkEntries()
			w.checkMovements()
			o := w.order
			if gross, tax := w.sales(); o.Status != orders.Cancelled &&
				(gross != micros(&o.Total)-micros(new(o.Refunded())) || o.Refunded().Sign() == 0 && tax != micros(o.Tax)+micros(o.IncludedTax)) {
				t.Fatalf("the sales are %d with %d of tax, for %+v", gross, tax, o)
			}
			w.step()
		}

		if left := w.order.Total.Minus(w.order.Refunded()); left.Sign() > 0 && w.try(input.Return, `"refund":`+left.String()) {
			if gross, tax := w.sales(); gross != 0 || tax != 0 {
				t.Fatalf("a refund of everything leaves %v", w.order.Sales())
			}
			w.checkEntries()
		}
		for _, e := range w.entries {
			accepted[e.Type] = true
		}
	})
	testkit.Equal(t, "the types of event that made entries", len(accepted) >= 11, true)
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
			{input.Return, input.ReverseReturn, w.lines(1) + w.maybe("refund", w.amount(500)), len(w.order.EveryReturn()) + 1},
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
			own := &walk{t: t, order: w.order}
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
