package onceward_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	onceward "onceward/clients/go"
)

func TestEveryStepReachesItsRouteAndTheLedger(t *testing.T) {
	n, ctx := newNetwork(t), t.Context()
	shop, body := n.shop, mugs()
	body.ID = new("INV/1 #?")
	oneMug := func(more string) []byte { return []byte(`{"lines":[{"line":1,"quantity":1}]` + more + `}`) }
	mistake := onceward.NewReversal{}

	order := must(shop.Create(ctx, body))
	if preview := must(shop.Edit(ctx, order, onceward.OrderEdit{Shipping: new("9.00")}, onceward.AsPreview())); preview.Total != "39.00" {
		t.Errorf("the preview's total is %s", preview.Total)
	}
	order = must(shop.Confirm(ctx, order, onceward.Step{}))
	order = must(shop.Cancel(ctx, order, onceward.Cancellation{}))
	order = must(shop.Reopen(ctx, order, onceward.Step{}))
	order = must(shop.Amend(ctx, order, onceward.Amendment{Note: new("Fragile")}))
	order = must(shop.Adjust(ctx, order, onceward.Adjustment{Shipping: new("5.00")}))
	order = must(shop.StepFromJSON(ctx, "ship", order, oneMug("")))
	order = must(shop.AmendShipment(ctx, order, 1, onceward.ShipmentAmendment{Carrier: new("DHL")}))
	order = must(shop.ReverseShipment(ctx, order, 1, mistake))
	order = must(shop.Ship(ctx, order, onceward.NewShipment{Lines: []onceward.Line{{Line: 1, Quantity: 1}}}))
	order = must(shop.Fulfill(ctx, order, onceward.Step{}))
	order = must(shop.Return(ctx, order, onceward.NewReturn{Refund: new("10.00")}))
	must(shop.ReverseReturn(ctx, order, 1, mistake))
	for range 2 { // A webhook that comes twice has two keys, and one reference.
		order = must(shop.Pay(ctx, onceward.ID(order.ID), onceward.NewPayment{Amount: "35.00", Reference: new("ch_1")}))
	}
	order = must(shop.Repay(ctx, order, onceward.NewPayment{Amount: "5.00"}))
	order = must(shop.ReversePayment(ctx, order, 2, mistake))

	var types []string
	for item, err := range shop.Follow(ctx, onceward.ListEventsParams{Limit: new(4)}) {
		if types = append(types, strings.TrimPrefix(must(item, err).Event.Type, "order.")); item.Event.Revision == order.Revision {
			break
		}
	}
	want := "created confirmed cancelled reopened amended adjusted shipped amended shipment_reversed shipped fulfilled returned return_reversed paid repaid payment_reversed"
	if got := strings.Join(types, " "); got != want {
		t.Errorf("got the events %s, want %s", got, want)
	}
	entries := 0
	for entry, err := range shop.Ledger(ctx, onceward.ListEntriesParams{Limit: new(2)}) {
		must(entry, err)
		entries++
	}
	if totals := must(shop.Totals(ctx, onceward.GetTotalsParams{})); entries != 9 || totals[0].Gross != "35.00" || totals[0].Paid != "35.00" {
		t.Errorf("got %d entries and %+v, want 9, and 35.00 sold and paid", entries, totals)
	}
	if first := must(shop.GetRevision(ctx, order.ID, 1)); first.Status != "draft" {
		t.Errorf("revision 1 is %s", first.Status)
	}
}

func TestAnEditClearsNoMemberThatItLeavesOut(t *testing.T) {
	n, body := newNetwork(t), mugs()
	body.Customer, body.ShippingAddress = &onceward.CustomerInput{ID: new("C")}, &onceward.AddressInput{City: new("Leeds")}
	body.Shipping, body.Tax, body.Discount, body.Metadata = new("1"), new("2"), new("3"), &onceward.MetadataInput{"a": "b"}
	want := must(n.shop.Create(t.Context(), body))

	got := must(n.shop.Edit(t.Context(), want, onceward.OrderEdit{Note: new("new"), Customer: &onceward.CustomerInput{}}))
	if want.Revision, want.UpdatedAt, want.Note, want.Customer = 2, got.UpdatedAt, new("new"), nil; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFollowWaitsOutAnOutageAndNoCursorSkipsAnEvent(t *testing.T) {
	n := newNetwork(t)
	var want []string
	for range 5 {
		want = append(want, must(n.direct.Create(t.Context(), mugs())).ID)
	}
	follow := func(cursor string) (ids, cursors []string) {
		for item, err := range n.hasty.Follow(t.Context(), onceward.ListEventsParams{Cursor: &cursor, Limit: new(2)}) {
			if ids, cursors = append(ids, must(item, err).Event.OrderID), append(cursors, item.Cursor); item.Event.OrderID == want[4] {
				break
			}
		}
		return ids, cursors
	}
	n.suffer(loseRequest, answerWith(502, ""), loseAnswer)
	ids, cursors := follow("")
	if !slices.Equal(ids, want) {
		t.Fatalf("got %q, want %q", ids, want)
	}
	for i, cursor := range cursors[:4] {
		if rest, _ := follow(cursor); len(rest) < 4-i {
			t.Errorf("the cursor of event %d leads to only %d more", i, len(rest))
		}
	}
}

func TestFollowEndsWithItsContextOrWithWhereToResume(t *testing.T) {
	n := newNetwork(t)
	firstError := func(ctx context.Context) error {
		for _, err := range n.shop.Follow(ctx, onceward.ListEventsParams{}) {
			return err
		}
		return nil
	}
	n.suffer(answerWith(410, `{"error":"cursor_expired","status":410,"retryable":false,"correlationId":"c","resumeCursor":"here"}`))
	if got := expectRefused(t, firstError(t.Context()), "cursor_expired").ResumeCursor; got != "here" {
		t.Errorf("got the cursor %q", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if cancel(); !errors.Is(firstError(ctx), context.Canceled) {
		t.Error("a cancelled follower did not say so")
	}
}

func TestTheManualsCheckoutBuildsOutsideTheCloneAndTakesEffectOnce(t *testing.T) {
	n, folder := newNetwork(t), t.TempDir()
	snippet := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(must(os.ReadFile("../../docs/retrying.md")))[1]
	program := fmt.Appendf(nil, `package main
import ("context"; "fmt"; onceward "onceward/clients/go")
%s
func main() {
	shop, _ := onceward.New(%q, onceward.Config{Token: %q})
	for range 2 {
		_, err := checkout(context.Background(), shop, "1042", onceward.ItemsInput{{SKU: "MUG", Quantity: 2, UnitPrice: "6.50"}}, "13.00", "ch_1")
		fmt.Print(err, onRefundWebhook(context.Background(), shop, "1042", "3.00", "re_1"), onRefundWebhook(context.Background(), shop, "early", "3.00", "re_1"), " ")
	}
}`, snippet, n.url, n.token)
	must(0, os.WriteFile(filepath.Join(folder, "main.go"), program, 0o600))
	runGo(folder, "mod", "init", "shop")
	runGo(folder, "mod", "edit", "-require=onceward/clients/go@v0.0.0", "-replace=onceward/clients/go="+must(os.Getwd()))
	runGo(folder, "mod", "tidy")

	n.suffer(loseAnswer, loseRequest)
	output := runGo(folder, "run", ".")
	if order := must(n.direct.Get(t.Context(), "1042")); output != strings.Repeat("<nil> 200 503 ", 2) || order.Status != "confirmed" || order.Revision != 5 {
		t.Errorf("got %q and %+v, want a confirmed order with one payment and one refund", output, order)
	}
}
