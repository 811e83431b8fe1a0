package orders_test

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"onceward/internal/fault"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
)

func units(number, quantity int64) string {
	return fmt.Sprintf(`"lines":[{"line":%d,"quantity":%d}]`, number, quantity)
}

func confirmed(t *testing.T, members string) orders.Order {
	return mustCreate(t, gbp(`"status":"confirmed",`+members))
}

func TestRefusedStepsSayWhereAndHowMuchIsLeft(t *testing.T) {
	order := confirmed(t, items(2, line("3", "5")))
	order = mustTake(t, order, input.Ship, "{"+units(1, 2)+"}")
	order = mustTake(t, order, input.Return, `{"refund":25,`+units(1, 1)+"}")
	for _, c := range []struct {
		read           input.StepReader
		body, at, says string
	}{
		{input.Ship, units(1, 2), "/lines/0/quantity", "1 left to ship"},
		{input.Ship, units(3, 1), "/lines/0/line", "1 to 2"},
		{input.Ship, units(0, 1), "/lines/0/line", "counted from 1"},
		{input.Ship, `"lines":[{"line":2,"quantity":0.5}]`, "/lines/0/quantity", "whole units"},
		{input.Ship, `"lines":[{"line":2,"quantity":1},{"line":"2","quantity":1}]`, "/lines/1/line", "twice"},
		{input.Ship, `"lines":[]`, "/lines", "at least one line"},
		{input.Return, units(1, 2), "/lines/0/quantity", "1 left to return"},
		{input.Return, units(2, 1), "/lines/0/quantity", "0 left to return"},
		{input.Return, `"refund":5.01`, "/refund", "Only 5.00"},
		{input.Return, `"refund":0.001`, "/refund", "finer than GBP"},
		{input.Return, `"refund":0`, "/refund", "above zero"},
		{input.Return, `"reason":"x"`, "", "lines"},
		{input.Amend, `"tax":1`, "/tax", "note, metadata"},
		{input.Amend, ``, "", "at least one"},
	} {
		if _, err := take(order, c.read, "{"+c.body+"}"); !errors.Is(err, fault.ErrInvalid) || pointers(err) != c.at || !strings.Contains(details(err), c.says) {
			t.Errorf("%s: got %v; want %q at %s", c.body, err, c.says, c.at)
		}
	}
}

func TestShipmentsAndReturnsHaveLimits(t *testing.T) {
	order := confirmed(t, items(1, line("1000", "1")))
	for _, read := range []input.StepReader{input.Ship, input.Return} {
		for range 100 {
			order = mustTake(t, order, read, "{"+units(1, 1)+"}")
		}
		_, err := take(order, read, "{"+units(1, 1)+"}")
		testkit.Equal(t, "the limit is named", strings.Contains(fmt.Sprint(err), "has 100"), true)
	}

	order = confirmed(t, items(5000, line("9", "1")))
	every := make([]string, 5000)
	for i := range every {
		every[i] = fmt.Sprintf(`{"line":%d,"quantity":1}`, i+1)
	}
	for range 4 {
		order = mustTake(t, order, input.Ship, `{"lines":[`+strings.Join(every, ",")+`]}`)
	}
	_, err := take(order, input.Return, "{"+units(1, 1)+"}")
	testkit.Equal(t, "the limit on lines is named", strings.Contains(fmt.Sprint(err), "20000"), true)
}

func TestAmendingMergesMetadataAndReplacesTheRest(t *testing.T) {
	before := confirmed(t, items(1, line("1", "1"))+`,"metadata":{"erp":"1","old":"x"},"customer":{"id":"c","name":"N"}`)
	order := mustTake(t, before, input.Amend, `{"metadata":{"payment":7,"old":null},"customer":{"name":"M"}}`)
	order = mustTake(t, order, input.Amend, `{"metadata":[]}`)
	testkit.Equal(t, "amended", encode(order.Metadata)+encode(order.Customer), `{"erp":"1","payment":"7"}{"name":"M"}`)
	testkit.Equal(t, "the earlier revision", encode(before.Metadata), `{"erp":"1","old":"x"}`)

	_, err := take(order, input.Amend, "{"+metadata(49)+"}")
	testkit.Equal(t, "too many names together", pointers(err), "/metadata")
	_, err = take(mustTake(t, order, input.Fulfill, `{}`), input.Amend, `{"shippingAddress":null}`)
	testkit.Equal(t, "the address after fulfilment is fixed", errors.Is(err, orders.ErrChanged), true)
}

// A tally is what an order's steps should add up to, kept apart from the order.
type tally struct {
	ordered, shipped, returned []int64
	refundable                 *big.Rat
}

func TestRandomStepsNeverShipTwiceOrReturnTooMuch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.SampledFrom([]string{"JPY", "GBP", "KWD"}).Draw(t, "currency")
		digits := map[string]int{"JPY": 0, "GBP": 2, "KWD": 3}[code]
		want := tally{ordered: rapid.SliceOfN(rapid.Int64Range(1, 4), 1, 3).Draw(t, "quantities")}
		var lines []string
		for _, quantity := range want.ordered {
			lines = append(lines, line(fmt.Sprint(quantity), rapid.StringMatching(`[1-9]\.[0-9]{4}`).Draw(t, "price")))
		}
		order, _ := create(fmt.Sprintf(`{"currency":%q,"status":"confirmed","items":[%s]}`, code, strings.Join(lines, ",")))
		want.shipped, want.returned = make([]int64, len(lines)), make([]int64, len(lines))
		want.refundable, _ = new(big.Rat).SetString(order.Total.String())
		agreed := encode(order.Contents)

		for range 20 {
			i, quantity := rapid.IntRange(0, len(lines)-1).Draw(t, "line"), rapid.Int64Range(1, 3).Draw(t, "quantity")
			body, open := units(int64(i+1), quantity), order.Status == orders.Confirmed
			var read input.StepReader
			var allowed bool
			switch rapid.SampledFrom([]string{"ship", "ship", "ship", "return", "return", "refund", "refund", "fulfill", "cancel"}).Draw(t, "step") {
			case "ship":
				if read, allowed = input.Ship, open && want.shipped[i]+quantity <= want.ordered[i]; allowed {
					want.shipped[i] += quantity
				}
			case "return":
				if read, allowed = input.Return, want.returned[i]+quantity <= want.shipped[i]; allowed {
					want.returned[i] += quantity
				}
			case "refund":
				text := big.NewRat(rapid.Int64Range(1000, 15000).Draw(t, "refund"), 1000).FloatString(digits)
				refund, _ := new(big.Rat).SetString(text)
				if read, body, allowed = input.Return, `"for":"order","refund":`+text, refund.Cmp(want.refundable) <= 0; allowed {
					want.refundable.Sub(want.refundable, refund)
				}
			case "fulfill":
				if read, body, allowed = input.Fulfill, "", open; allowed {
					want.shipped = slices.Clone(want.ordered)
				}
			default:
				read, body, allowed = input.Cancel, `"keepRefunds":true`, open
			}

			before := encode(order)
			change, err := take(order, read, "{"+body+"}")
			if (err == nil) != allowed || encode(order) != before {
				t.Fatalf("%s on %s: allowed is %v, but got %v", body, before, allowed, err)
			}
			if allowed {
				order = *change.Order()
			}
			want.check(t, &order, digits)
			if encode(order.Contents) != agreed {
				t.Fatalf("what was agreed has changed: %s", encode(order))
			}
		}
	})
}

func (want tally) check(t *rapid.T, order *orders.Order, digits int) {
	if !slices.Equal(order.Shipped(), want.shipped) || !slices.Equal(order.Returned(), want.returned) {
		t.Fatalf("it has shipped %v and returned %v, want %+v", order.Shipped(), order.Returned(), want)
	}
	total, _ := new(big.Rat).SetString(order.Total.String())
	if got, refunded := order.Refunded().String(), total.Sub(total, want.refundable).FloatString(digits); got != refunded {
		t.Fatalf("refunded %s, want %s", got, refunded)
	}
	if slices.Equal(want.shipped, want.ordered) != (order.Status == orders.Fulfilled) {
		t.Fatalf("it is %s with %+v", order.Status, want)
	}
}

func TestAnOrderThatIsReadAndSentBackKeepsItsContents(t *testing.T) {
	optional := []string{
		`"id":"INV/1 #é"`, `"customer":{"id":7,"company":"C"}`, `"billingAddress":{"phone":1}`, `"shipping":3`, `"tax":9`, `"includedTax":0`, `"shippingTaxRate":0`,
		`"discount":4`, `"note":"a\r\nb"`, `"metadata":{"a":true}`, `"placedAt":"2026-03-01T10:30:00.1234567+01:00"`,
	}
	shapes := []string{line("3", "0.3333"), `{"name":"Wrap","quantity":1,"unitPrice":2,"tax":1,"discount":1}`, priced("9", `"unit":"g","taxRate":19,"includedTax":0`)}
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.SliceOfDistinct(rapid.SampledFrom(optional), rapid.ID).Draw(t, "members")
		sent = append(sent, `"items":[`+strings.Join(rapid.SliceOfN(rapid.SampledFrom(shapes), 0, 4).Draw(t, "items"), ",")+`]`)
		order, err := create(fmt.Sprintf(`{"currency":%q,%s}`, rapid.SampledFrom([]string{"JPY", "GBP", "KWD"}).Draw(t, "currency"), strings.Join(sent, ",")))
		if err != nil {
			t.Fatal(err)
		}
		if change, err := edit(order, encode(order)); err != nil || encode(change.Order().Contents) != encode(order.Contents) {
			t.Fatalf("%s became %v, %v", encode(order), change, err)
		}
	})
}
