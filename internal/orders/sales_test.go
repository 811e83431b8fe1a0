package orders_test

import (
	"fmt"
	"testing"

	"onceward/internal/orders/input"
	"onceward/internal/testkit"
)

func TestSalesByRate(t *testing.T) {
	type step struct {
		read input.StepReader
		body string
	}
	// Two books at 7%, and a lamp and shipping at 19%, all with the tax included.
	mixed := `"shipping":5.95,"shippingTaxRate":19,"includedTax":21.35,` +
		itemsOf(`{"sku":"B","quantity":2,"unitPrice":10.7,"taxRate":7,"includedTax":1.4}`, priced("119", `"taxRate":19,"includedTax":19`))
	shipBook, cancel := step{input.Ship, units(1, 1)}, step{input.Cancel, ""}
	for name, c := range map[string]struct {
		members string
		steps   []step
		want    string
	}{
		"as agreed":                           {mixed, nil, "[{7 21.40 1.40} {19 124.95 19.95}]"},
		"a returned line":                     {mixed, []step{shipBook, {input.Return, units(1, 1) + `,"refund":10.7`}}, "[{7 10.70 0.70} {19 124.95 19.95}]"},
		"a line and the shipping":             {mixed, []step{shipBook, {input.Return, units(1, 1) + `,"refund":16.65,"taxRate":19`}}, "[{7 10.70 0.70} {19 119.00 19.00}]"},
		"a tenth of everything":               {mixed, []step{{input.Return, `"refund":14.64`}}, "[{7 19.26 1.26} {19 112.45 17.95}]"},
		"cancelled unshipped":                 {mixed, []step{cancel}, "[]"},
		"a cancelled rest":                    {mixed, []step{shipBook, cancel}, "[{7 10.70 0.70} {19 5.95 0.95}]"},
		"its refund came first":               {mixed, []step{shipBook, {input.Return, `"refund":129.7`}, cancel}, "[{7 10.70 0.70} {19 5.95 0.95}]"},
		"tax with no shares stays with items": {`"shipping":10,"tax":20,` + itemsOf(priced("100", "")) + `,"shippingTaxRate":0`, nil, "[{ 120.00 20.00} {0 10.00 0.00}]"},
		"tax beside free items":               {`"shipping":10,"tax":2,"shippingTaxRate":20,` + itemsOf(priced("0", "")), nil, "[{ 0.00 0.00} {20 12.00 2.00}]"},
		"tax that was rounded down":           {`"shipping":5,"tax":0.56,` + items(3, priced("0.99", `"taxRate":19,"tax":0.19`)), nil, "[{ 5.00 0.00} {19 3.53 0.56}]"},
		"a discount beyond the items":         {`"shipping":5,"discount":12,` + itemsOf(priced("10", `"taxRate":0`)), nil, "[{ 3.00 0.00} {0 0.00 0.00}]"},
		"rounding favours no rate": {
			`"discount":0.5,` + items(50, priced("1", `"taxRate":0`)+","+priced("1", "")), nil, "[{ 49.75 0.00} {0 49.75 0.00}]",
		},
	} {
		order := confirmed(t, c.members)
		for _, s := range c.steps {
			order = mustTake(t, order, s.read, "{"+s.body+"}")
		}
		testkit.Equal(t, name, fmt.Sprint(order.Sales()), c.want)
	}
}
