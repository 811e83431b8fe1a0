package orders_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
	"onceward/internal/testkit/ordertest"
)

func TestAnAdjustmentScalesLinesAndTheOrderFollows(t *testing.T) {
	order := confirmed(t, `"shipping":5,"tax":2,"items":[{"sku":"A","quantity":3,"unitPrice":2,"tax":1,"discount":0.05}]`)
	for body, want := range map[string]string{
		units(1, 2): "0.67 0.03 1.67 10.64",
		`"lines":[{"line":1,"quantity":2,"tax":0.8}]`:              "0.80 0.03 1.80 10.77",
		`"lines":[{"line":1,"discount":1}]`:                        "0.84 1.00 1.84 11.84",
		units(1, 30):                                               "10.00 0.50 11.00 75.50",
		`"shipping":0,"tax":1`:                                     "1.00 0.05 1.00 6.95",
		`"add":[` + priced("1", `"tax":0.2`) + `],"total":"14.15"`: "1.00 0.05 2.20 14.15",
	} {
		o := mustTake(t, order, input.Adjust, "{"+body+"}")
		testkit.Equal(t, body, fmt.Sprint(o.Items[0].Tax, o.Items[0].Discount, o.Tax, o.Total), want)
	}
}

func TestRefusedCorrectionsSayWhatToDo(t *testing.T) {
	order := confirmed(t, `"shipping":5,"tax":2,"discount":1,"items":[{"sku":"A","quantity":3,"unitPrice":2,"tax":1},`+priced("9", "")+`]`)
	order = mustTake(t, mustTake(t, order, input.Ship, "{"+units(1, 2)+"}"), input.Return, `{"refund":15,`+units(1, 1)+"}")
	for _, c := range []struct {
		read           input.StepReader
		body, at, says string
	}{
		{input.Adjust, `"discount":0,` + units(1, 1), "/lines/0/quantity", "2 shipped"},
		{input.Adjust, `"discount":0,` + units(1, 31), "/lines/0/tax", "too far"},
		{input.Adjust, `"discount":0,` + units(3, 1), "/lines/0/line", "1 to 2"},
		{input.Adjust, `"discount":0,"keepRefunds":true,` + units(2, 0), "/total", "15.00 that was refunded"},
		{input.Adjust, units(1, 2), "/discount", "Send the new discount"},
		{input.Adjust, `"shipping":0`, "/tax", "1.00 of the order's tax"},
		{input.Adjust, `"includedTax":22,"discount":0.99`, "/includedTax /discount", "above the total"},
		{input.Adjust, `"discount":0,"lines":[{"line":2,"discount":9.01}]`, "/lines/0/discount", "at most"},
		{input.Adjust, `"discount":0,"add":[` + priced("1", `"taxRate":19`) + `]`, "/add/0/taxRate", "no tax"},
		{input.Adjust, `"discount":0,"add":[` + priced("1", `"total":2`) + `]`, "/add/0/total", "computed"},
		{input.Adjust, `"discount":0,` + strings.Replace(items(4999, line("1", "1")), "items", "add", 1), "/add", "at most 5000"},
		{input.Adjust, `"total":21`, "", "at least one"},
		{input.ReverseShipment, `"n":1`, "", "Reverse return 1 first"},
		{input.Return, `"refund":1,"taxRate":19`, "/taxRate", "Nothing in the order"},
		{input.Pay, `"amount":-1`, "/amount", "use repay"},
		{input.Pay, `"amount":0.001`, "/amount", "finer than GBP"},
		{input.Repay, `"amount":0`, "/amount", "above zero"},
		{input.Pay, `"amount":1,"at":"2026-01-01T10:00"`, "/at", "offset"},
		{input.Cancel, `"at":"2026-05-29T20:26:41Z"`, "/at", "a day ahead"},
		{input.Erase, `"at":"1970-01-01T00:00:00Z"`, "/at", "not a member"},
	} {
		_, err := take(order, c.read, "{"+c.body+"}")
		isRefused(t, fmt.Sprintf("%.80s", c.body), err, c.at, c.says)
	}
	_, err := take(confirmed(t, itemsOf(priced("1", ""))), input.Adjust, "{"+units(1, 0)+"}")
	isRefused(t, "no units", err, "/lines", "cancel it")
}

func TestTheStatusFollowsACorrection(t *testing.T) {
	events := func(change orders.Change, err error) string {
		testkit.Must(t, err)
		var types []string
		for _, revision := range change {
			types = append(types, strings.TrimPrefix(string(revision.Event.Type), "order."))
		}
		return fmt.Sprint(types, " ", change.Order().Status, change.Order().Shipped(), len(change.Order().Shipments))
	}
	part := mustTake(t, confirmed(t, items(1, line("3", "1"))), input.Ship, "{"+units(1, 1)+"}")
	fulfilled := mustTake(t, part, input.Fulfill, `{}`)
	testkit.Equal(t, "nothing left", events(take(part, input.Adjust, "{"+units(1, 1)+"}")), "[adjusted fulfilled] fulfilled[1] 1")
	testkit.Equal(t, "one more", events(take(fulfilled, input.Adjust, "{"+units(1, 4)+"}")), "[adjusted reopened] confirmed[3] 2")
	testkit.Equal(t, "a reversal", events(take(fulfilled, input.ReverseShipment, `{"n":1}`)), "[shipment_reversed reopened] confirmed[2] 1")
	testkit.Equal(t, "reopening", events(take(fulfilled, input.Reopen, `{}`)), "[reopened] confirmed[1] 1")

	_, err := take(mustTake(t, part, input.Ship, "{"+units(1, 2)+"}"), input.Reopen, `{}`)
	testkit.Equal(t, "reopening what is all shipped", errors.Is(err, orders.ErrChanged), true)
	_, err = take(mustTake(t, fulfilled, input.Return, "{"+units(1, 2)+"}"), input.Reopen, `{}`)
	isRefused(t, "reopening after a return", err, "", "Reverse return 1")
	_, err = take(fulfilled, input.ReverseShipment, `{"n":2}`)
	testkit.Equal(t, "reversing what only fulfill covered", err, orders.ErrNoMovement)
}

func TestAReferenceIsRecordedOnceEvenAfterItsReversal(t *testing.T) {
	const first, other = `{"amount":5,"reference":7}`, `{"amount":6,"reference":" 7"}`
	refusal := func(o orders.Order, read input.StepReader, body string) error {
		_, err := take(o, read, body)
		return err
	}
	paid := mustTake(t, mustCreate(t, `{"currency":"GBP"}`), input.Pay, first)
	reversed := mustTake(t, paid, input.ReversePayment, `{"n":1}`)
	mended := mustTake(t, reversed, input.Pay, other)
	for name, c := range map[string][2]error{
		"the same":                      {refusal(paid, input.Pay, first), orders.ErrReferenceExists},
		"another amount":                {refusal(paid, input.Pay, other), orders.ErrReferenceReused},
		"a repayment":                   {refusal(paid, input.Repay, first), nil},
		"again, while it stands":        {refusal(paid, input.Pay, `{"again":true,`+first[1:]), orders.ErrReferenceExists},
		"the reversed one":              {refusal(reversed, input.Pay, first), orders.ErrReferenceExists},
		"the reversed one, again":       {refusal(reversed, input.Pay, `{"again":true,`+first[1:]), nil},
		"a late copy of the mistake":    {refusal(mended, input.Pay, first), orders.ErrReferenceExists},
		"the mistake again, on purpose": {refusal(mended, input.Pay, `{"again":true,`+first[1:]), orders.ErrReferenceReused},
	} {
		testkit.Equal(t, name, c[0], c[1])
	}
	testkit.Equal(t, "the new payment's number", mended.Payments[0].Number, 2)

	unreviewed := orders.Step{Command: orders.Pay{Report: orders.Report{Reference: "7", Again: true}, Amount: orders.NewAmount(5, 0)}}
	testkit.Equal(t, "again, with no review", unreviewed.CheckReference(&reversed, orders.Review{}), orders.ErrReferenceExists)

	mustTake(t, mended, input.Edit, encode(mended))
	_, err := edit(mended, strings.NewReplacer(`"6.00"`, `"7.00"`, `"5.00"`, `"4.00"`).Replace(encode(mended)))
	testkit.Equal(t, "changed by an edit", pointers(err), "/payments /paid /reversals")
}

func TestAReversalMakesRoomUpToALimitOfItsOwn(t *testing.T) {
	for body, steps := range map[string][2]input.StepReader{
		`{"amount":1}`: {input.Pay, input.ReversePayment}, `{"refund":1}`: {input.Return, input.ReverseReturn}, "{" + units(1, 1) + "}": {input.Ship, input.ReverseShipment},
	} {
		order := confirmed(t, items(1, line("200", "1")))
		for range 100 {
			order = mustTake(t, order, steps[0], body)
		}
		_, err := take(order, steps[0], body)
		testkit.Equal(t, "the limit is named after "+body, strings.Contains(fmt.Sprint(err), "has 100"), true)
		for n := range 300 {
			order = mustTake(t, mustTake(t, order, steps[1], fmt.Sprintf(`{"n":%d}`, n+1)), steps[0], body)
		}
		_, err = take(order, steps[1], `{"n":400}`)
		isRefused(t, "one more reversal", err, "", "300 reversals")
	}
}

func TestARestoredOrderSkipsAndThenCountsOn(t *testing.T) {
	const now = 1_800_000_000_000_000
	order := confirmed(t, items(1, line("1", "1")))
	change, err := ordertest.Take(&order, input.Ship, "{"+units(1, 1)+"}", orders.Occasion{Now: now, Restored: true})
	testkit.Must(t, err)
	testkit.Equal(t, "revisions", [2]int64{change[0].Event.Revision, change[1].Event.Revision}, [2]int64{now / 10, now/10 + 1})
}
