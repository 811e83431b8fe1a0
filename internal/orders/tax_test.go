package orders_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
)

// priced returns a line of one unit, with more members.
func priced(price, members string) string {
	return strings.TrimSuffix(`{"sku":"A","quantity":1,"unitPrice":`+price+","+members, ",") + "}"
}

func itemsOf(lines ...string) string { return `"items":[` + strings.Join(lines, ",") + `]` }

func isRefused(t *testing.T, what string, err error, at, says string) {
	t.Helper()
	if err == nil || pointers(err) != at || !strings.Contains(details(err), says) {
		t.Errorf("%s: got %v; want %q at %s", what, err, says, at)
	}
}

func TestWhatWouldStoreAWrongTaxIsRefusedInACreateAndAnEdit(t *testing.T) {
	for _, c := range []struct{ members, at, says string }{
		{itemsOf(priced("119", `"tax":19`)) + `,"includedTax":19`, "/includedTax", `{"includedTax": "19.00"}`},
		{itemsOf(priced("119", `"tax":1,"includedTax":1`)), "/items/0/includedTax", "one of the two"},
		{itemsOf(priced("119", `"taxRate":19`)), "/items/0/taxRate", `"tax": "22.61" if it is added to the price, or "includedTax": "19.00"`},
		{itemsOf(priced("119", `"taxRate":0.19,"includedTax":19`)), "/items/0/taxRate", "not 0.19"},
		{itemsOf(priced("100", `"taxRate":10,"tax":20.02`)), "/items/0/taxRate", "far above"},
		{itemsOf(priced("10", `"discount":4,"includedTax":6.01`)), "/items/0/includedTax", "less its discount, 6.00"},
		{itemsOf(priced("10", `"tax":2`)) + `,"shipping":5,"shippingTaxRate":20`, "/shippingTaxRate", "tax on shipping"},
		{itemsOf(priced("10", `"includedTax":2`)) + `,"includedTax":1.98`, "/includedTax", "at least 1.99"},
		{`"shippingTaxRate":"7,7"`, "/shippingTaxRate", "percentage"},
		{`"shippingTaxRate":100.0001`, "/shippingTaxRate", "0 to 100"},
		{`"shippingTaxRate":"1.00001"`, "/shippingTaxRate", "4 decimals"},
	} {
		_, err := create(gbp(c.members))
		isRefused(t, "creating "+c.members, err, c.at, c.says)
		_, err = edit(mustCreate(t, `{"currency":"GBP"}`), "{"+c.members+"}")
		isRefused(t, "editing "+c.members, err, c.at, c.says)
	}
	for _, meant := range []string{
		itemsOf(priced("119", `"tax":19`)) + `,"includedTax":19,"total":138`, itemsOf(priced("119", `"taxRate":19,"tax":0`)),
		itemsOf(priced("0", `"taxRate":19`)), itemsOf(priced("100", `"taxRate":10,"tax":20.01`)), `"shipping":5,"shippingTaxRate":20,"tax":0`,
	} {
		mustCreate(t, gbp(meant))
	}
}

func TestRatesAreAnsweredInOneForm(t *testing.T) {
	for sent, want := range map[string]string{`19`: "19", `"7.70"`: "7.7", `"19 %"`: "19", `0`: "0", `1e2`: "100", `8.875000000000002`: "8.875", `null`: ""} {
		testkit.Equal(t, sent, mustCreate(t, gbp(`"shippingTaxRate":`+sent)).ShippingTaxRate.String(), want)
	}
}

func TestAStoredOrderThatTheRulesWouldRefuseTakesOtherSteps(t *testing.T) {
	stored := mustCreate(t, gbp(itemsOf(priced("238", `"tax":38`))+`,"includedTax":38,"total":276`))
	stored = mustTake(t, stored, input.Edit, `{"note":"n","shipping":1}`)
	mustTake(t, mustTake(t, stored, input.Confirm, `{}`), input.Adjust, `{"shippingAddress":{"city":"Leeds"}}`)

	lowered := mustTake(t, stored, input.Edit, "{"+itemsOf(priced("5", ""))+"}")
	_, err := take(lowered, input.Confirm, `{}`)
	testkit.Equal(t, "included tax above the total", errors.Is(err, orders.ErrUnfit) && pointers(err) == "/includedTax", true)
	mustTake(t, lowered, input.Cancel, `{}`)
}

func TestInputAsExportsWriteIt(t *testing.T) {
	for _, sent := range []string{"2025-06-03 14:20:00 -0400", "2025-06-03T20:20+02", "2025-06-03 18:20 Z", "2025-06-03t23:50:00.0+0530", "2025-06-03 18:20:00 UTC"} {
		testkit.Equal(t, sent, mustCreate(t, gbp(`"placedAt":"`+sent+`"`)).PlacedAt.String(), "2025-06-03T18:20:00.000000Z")
	}
	order := mustCreate(t, `{"status":" Confirmed","currency":"hrk ","placedAt":"2022-01-01","note":"a\u000bb",`+itemsOf(priced("1", ""))+"}")
	testkit.Equal(t, "the order", fmt.Sprint(order.Status, " ", order.Currency, order.Total, " ", order.Note), "confirmed HRK1.00 a\vb")
	mustTake(t, mustCreate(t, `{"currency":"BGN","placedAt":"2025-01-01"}`), input.Edit, `{"currency":"BGN"}`)
	_, err := create(`{"currency":"HRK"}`)
	isRefused(t, "a retired currency", err, "/currency", "placedAt")

	for _, id := range []string{`7001\u200b`, `\ufeff7001`, `70\u00ad01`, `70\u200d01`, `a\u200c`, `\u202eab`} {
		_, err := create(gbp(`"id":"` + id + `"`))
		isRefused(t, id, err, "/id", "invisible")
	}
	mustCreate(t, gbp(`"id":"می\u200cخواهم"`))
}
