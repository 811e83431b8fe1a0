package orders_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"onceward/internal/fault"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
)

// mixed is two books at 7%, and a lamp and shipping at 19%, all with the tax included.
var mixed = `"shipping":5.95,"shippingTaxRate":19,"includedTax":21.35,"billingAddress":{"country":"DE"},` +
	itemsOf(`{"sku":"B","quantity":2,"unitPrice":10.7,"taxRate":7,"includedTax":1.4}`, priced("119", `"taxRate":19,"includedTax":19`))

var readers = map[string]input.StepReader{
	"ship": input.Ship, "fulfill": input.Fulfill, "cancel": input.Cancel, "reopen": input.Reopen, "return": input.Return, "adjust": input.Adjust,
	"amend": input.Amend, "confirm": input.Confirm, "edit": input.Edit, "pay": input.Pay, "unreturn": input.ReverseReturn, "unpay": input.ReversePayment,
}

// A story is an order and its steps, each a name and its members. All but the last must succeed.
type story struct {
	members string
	steps   []string
	want    string // The sales at the end, or the last step's faults with their codes.
}

func tell(t *testing.T, order orders.Order, steps ...string) (orders.Order, string) {
	t.Helper()
	for i, step := range steps {
		name, members, _ := strings.Cut(step, " ")
		change, err := take(order, readers[name], "{"+members+"}")
		if err != nil && i == len(steps)-1 {
			var said []string
			for _, f := range fault.In(err) {
				said = append(said, strings.TrimSpace(*f.Pointer+" "+string(f.Code)))
			}
			return order, cmp.Or(strings.Join(said, ", "), err.Error())
		}
		testkit.Must(t, err)
		order = *change.Order()
	}
	sales := slices.DeleteFunc(order.Sales(), func(s orders.Sale) bool { return s.Gross.Sign() == 0 && s.Tax.Sign() == 0 })
	return order, fmt.Sprint(sales)
}

func tellAll(t *testing.T, stories map[string]story) {
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			_, got := tell(t, confirmed(t, s.members), s.steps...)
			testkit.Equal(t, "the end", got, s.want)
		})
	}
}

func TestWhatAnOrderKeeps(t *testing.T) {
	tellAll(t, map[string]story{
		"as agreed":                           {mixed, nil, "[{7 21.40 1.40} {19 124.95 19.95}]"},
		"cancelled unshipped":                 {mixed, []string{"cancel"}, "[]"},
		"a cancelled rest":                    {mixed, []string{"ship " + units(1, 1), "cancel"}, "[{7 10.70 0.70} {19 5.95 0.95}]"},
		"a parcel after the cancellation":     {mixed, []string{"cancel", `ship "reference":"P",` + units(1, 1)}, "[{7 10.70 0.70} {19 5.95 0.95}]"},
		"tax with no shares stays with items": {`"shipping":10,"tax":20,` + itemsOf(priced("100", "")) + `,"shippingTaxRate":0`, nil, "[{ 120.00 20.00} {0 10.00 0.00}]"},
		"tax beside free items":               {`"shipping":10,"tax":2,"shippingTaxRate":20,` + itemsOf(priced("0", "")), nil, "[{20 12.00 2.00}]"},
		"tax that was rounded down":           {`"shipping":5,"tax":0.56,` + items(3, priced("0.99", `"taxRate":19,"tax":0.19`)), nil, "[{ 5.00 0.00} {19 3.53 0.56}]"},
		"a discount beyond the items":         {`"shipping":5,"discount":12,` + itemsOf(priced("10", `"taxRate":0`)), nil, "[{ 3.00 0.00}]"},
		"rounding favours no rate":            {`"discount":0.5,` + items(50, priced("1", `"taxRate":0`)+","+priced("1", "")), nil, "[{ 49.75 0.00} {0 49.75 0.00}]"},
	})
}

func TestARefundIsDividedOnceOrAskedAbout(t *testing.T) {
	const asks, overlaps = "/for refund_unassigned", "/keepRefunds refund_may_overlap"
	plain := itemsOf(line("5", "4"), line("1", "3"))
	book, goodwill := "return "+units(1, 1), `return "refund":29.27,"for":"order"`
	atlas := `adjust "add":[` + priced("107", `"taxRate":7,"includedTax":7`) + "]"
	tellAll(t, map[string]story{
		"a returned line":              {mixed, []string{"fulfill", book + `,"refund":10.7`}, "[{7 10.70 0.70} {19 124.95 19.95}]"},
		"a cent more is rounding":      {mixed, []string{"fulfill", book + `,"refund":10.71`}, "[{7 10.69 0.70} {19 124.95 19.95}]"},
		"two cents are not":            {mixed, []string{"fulfill", book + `,"refund":10.72`}, asks},
		"a line and the shipping":      {mixed, []string{"fulfill", book + `,"refund":16.65,"for":"shipping"`}, "[{7 10.70 0.70} {19 119.00 19.00}]"},
		"the shipping twice":           {mixed, []string{`return "refund":3,"for":"shipping"`, `return "refund":3,"for":"shipping"`}, "/refund refund_too_large"},
		"a named rate":                 {mixed, []string{`return "refund":5.35,"taxRate":7`}, "[{7 16.05 1.05} {19 124.95 19.95}]"},
		"more than the rate has":       {mixed, []string{`return "refund":21.41,"taxRate":7`}, "/refund refund_too_large"},
		"a rate and a purpose":         {mixed, []string{`return "refund":1,"taxRate":7,"for":"order"`}, "/for"},
		"goodwill":                     {mixed, []string{goodwill}, "[{7 17.12 1.12} {19 99.96 15.96}]"},
		"no word of its purpose":       {mixed, []string{`return "refund":5.95`}, asks},
		"everything":                   {mixed, []string{goodwill, `return "refund":117.08`}, "[]"},
		"the money follows the goods":  {mixed, []string{"fulfill", "return " + units(1, 2), `return "refund":21.4`}, "[{19 124.95 19.95}]"},
		"goods at two rates":           {mixed, []string{"fulfill", book, "return " + units(2, 1), `return "refund":10.7`}, asks},
		"all that a cancellation left": {mixed, []string{"ship " + units(1, 1), "cancel", book + `,"refund":16.65`}, "[]"},
		"the cancelled half":           {plain, []string{"ship " + units(1, 5), "cancel", `return "refund":3`}, asks},
		"nothing stays nothing":        {plain, []string{"cancel", `return "refund":23`, "reopen"}, "[{ 23.00 0.00}]"},
		"tax is rounded once":          {items(3, `{"sku":"A","quantity":2,"unitPrice":1,"includedTax":0.01}`), []string{"fulfill", `return "refund":3,"lines":[{"line":1,"quantity":1},{"line":2,"quantity":1},{"line":3,"quantity":1}]`}, "[{ 3.00 0.01}]"},

		"goodwill, then cancel":           {plain, []string{"ship " + units(1, 5), `return "refund":2`, "cancel"}, overlaps},
		"goodwill survives a cancel":      {plain, []string{"ship " + units(1, 5), `return "refund":2`, `cancel "keepRefunds":true`}, "[{ 18.00 0.00}]"},
		"goods back, then cancel":         {plain, []string{"ship " + units(1, 5), book + `,"refund":4`, "cancel"}, "[{ 16.00 0.00}]"},
		"out of stock, refunded, removed": {plain, []string{`return "refund":3`, "adjust " + units(2, 0)}, overlaps},
		"and then lowered once":           {plain, []string{`return "refund":3`, `unreturn "n":1`, "adjust " + units(2, 0)}, "[{ 20.00 0.00}]"},
		"free shipping after goodwill":    {plain + `,"shipping":2`, []string{`return "refund":2`, `adjust "shipping":0`}, overlaps},
		"a new line moves no refund":      {mixed, []string{goodwill, atlas}, "[{7 124.12 8.12} {19 99.96 15.96}]"},
		"an excess lowers the others":     {mixed, []string{goodwill, `adjust "keepRefunds":true,` + units(1, 0)}, "[{19 95.68 15.28}]"},
		"a rate under a refund":           {mixed, []string{"fulfill", book + `,"refund":10.7`, `adjust "lines":[{"line":1,"taxRate":19,"includedTax":3.42}]`}, overlaps},
		"another rate than the refund's":  {mixed, []string{"fulfill", book + `,"refund":10.7`, `adjust "lines":[{"line":2,"taxRate":0,"includedTax":0}]`}, "[{0 119.00 0.00} {7 10.70 0.70} {19 5.95 0.95}]"},
		"the order's tax under a refund":  {plain + `,"tax":4.6`, []string{`return "refund":6`, `adjust "tax":5`}, overlaps},
		"calculation under a refund":      {mixed, []string{"fulfill", book + `,"refund":10.7`, `adjust "calculateTax":"included"`}, overlaps},
	})
}

// undivided returns the order as format 3 stored it, with a refund that has no byRate.
func undivided(t *testing.T, order orders.Order, refund string) orders.Order {
	document, err := order.Encode()
	testkit.Must(t, err)
	order, err = orders.Decode([]byte(`{"returns":[{"number":1,"refund":"` + refund + `","at":"2026-01-01T00:00:00Z"}],` + string(document[1:])))
	testkit.Must(t, err)
	return order
}

func TestAnUndividedRefundKeepsItsSalesAndIsDividedByTheFirstStepThatCan(t *testing.T) {
	spread := undivided(t, confirmed(t, mixed), "29.27")
	_, stored := tell(t, spread)
	amended, after := tell(t, spread, `amend "note":"Seen"`)
	testkit.Equal(t, "the sales", stored+after, strings.Repeat("[{7 17.12 1.12} {19 99.96 15.96}]", 2))
	testkit.Equal(t, "its byRate", fmt.Sprint(amended.Returns[0].ByRate), "[{7 4.28 0.28} {19 24.99 3.99}]")

	cut, _ := tell(t, confirmed(t, itemsOf(line("5", "4"), line("1", "3"))), "ship "+units(1, 5), "cancel")
	cut, sales := tell(t, undivided(t, cut, "3.00"), `return "refund":2,"for":"order"`)
	testkit.Equal(t, "the cancelled part takes the old refund, and not the new", fmt.Sprint(sales, cut.Returns[0].ByRate == nil), "[{ 18.00 0.00}]true")
	reopened, sales := tell(t, cut, "reopen")
	testkit.Equal(t, "after a reopen", fmt.Sprint(sales, reopened.Returns[0].ByRate), "[{ 18.00 0.00}][{ 3.00 0.00}]")
}

func TestTaxFollowsItsRatesAndItsDiscounts(t *testing.T) {
	included, added := itemsOf(priced("119", `"taxRate":19,"includedTax":19`)), itemsOf(priced("100", `"taxRate":19,"tax":19`))
	calculated := mixed + `,"calculateTax":"included"`
	const moves = `adjust "shippingAddress":{"country":"FR"},"shippingTaxRate":20,"lines":[{"line":1,"taxRate":5.5},{"line":2,"taxRate":20}]`
	tellAll(t, map[string]story{
		"once for each rate":        {`"calculateTax":"added","shipping":5,"shippingTaxRate":19,` + items(3, priced("0.99", `"taxRate":19`)), nil, "[{19 9.48 1.51}]"},
		"on what a discount left":   {calculated, []string{`adjust "discount":14.04`}, "[{7 19.26 1.26} {19 113.05 18.05}]"},
		"at new rates":              {calculated, []string{moves}, "[{5.5 21.40 1.12} {20 124.95 20.83}]"},
		"a line without a rate":     {calculated, []string{`adjust "add":[` + priced("1", "") + "," + priced("0", "") + "]"}, "/add/0/taxRate rate_needed"},
		"shipping without a rate":   {added, []string{`adjust "calculateTax":"added","shipping":1`}, "/shippingTaxRate rate_needed"},
		"a sent tax is a check":     {calculated, []string{`adjust "includedTax":21.34`}, "/includedTax"},
		"so is the other kind":      {calculated, []string{`adjust "lines":[{"line":2,"tax":19}]`}, "/lines/0/tax"},
		"none leaves the amounts":   {calculated, []string{`adjust "calculateTax":"none"`}, "[{7 21.40 1.40} {19 124.95 19.95}]"},
		"a tenth off":               {included, []string{`adjust "discount":11.9`}, "[{19 107.10 17.10}]"},
		"a tenth off the line":      {added, []string{`adjust "lines":[{"line":1,"discount":10}]`}, "[{19 107.10 17.10}]"},
		"given away":                {added, []string{`adjust "discount":100`}, "[]"},
		"taken back from nothing":   {added, []string{`adjust "discount":100`, `adjust "discount":0`}, "/items/0/tax amount_needed"},
		"more than tenfold":         {added, []string{`adjust "discount":90.01`, `adjust "discount":0`}, "/items/0/tax amount_needed"},
		"just tenfold":              {added, []string{`adjust "discount":90`, `adjust "discount":0`}, "[{19 119.00 19.00}]"},
		"a tax with no shares":      {itemsOf(priced("23", "")) + `,"tax":4.6`, []string{`adjust "discount":2`}, "/tax amount_needed"},
		"the shipping's tax":        {mixed, []string{`adjust "discount":143`}, "/includedTax amount_needed"},
		"a rate needs its tax":      {included, []string{`adjust "lines":[{"line":1,"taxRate":7}]`}, "/lines/0/includedTax amount_needed"},
		"a tax that stays too high": {added, []string{`adjust "lines":[{"line":1,"discount":50,"tax":9.52}]`}, "/discount tax_above_rate"},
		"by a cent a unit":          {added, []string{`adjust "lines":[{"line":1,"discount":50,"tax":9.51}]`}, "[{19 59.51 9.51}]"},

		"another country":       {mixed, []string{`amend "shippingAddress":{"country":"FR"}`}, "/shippingAddress country_changes"},
		"no country":            {mixed, []string{`amend "billingAddress":null`}, "/billingAddress country_changes"},
		"another spelling":      {mixed, []string{`amend "shippingAddress":{"country":"Deutschland"}`}, "[{7 21.40 1.40} {19 124.95 19.95}]"},
		"a rate of 0 is a rate": {itemsOf(priced("1", `"taxRate":0`)), []string{`amend "billingAddress":{"country":"DE"}`, `amend "billingAddress":{"country":"FR"}`}, "/billingAddress country_changes"},
		"untaxed sales move":    {itemsOf(priced("1", "")), []string{`amend "billingAddress":{"country":"DE"}`, `amend "billingAddress":{"country":"FR"}`}, "[{ 1.00 0.00}]"},
	})
}

func TestADiscountThatLeavesTooMuchTaxCannotBeConfirmed(t *testing.T) {
	for members, says := range map[string]string{
		`"discount":50,` + itemsOf(priced("100", `"taxRate":19,"tax":19`)):                                                "at 19% is 9.50, and not 19.00",
		`"discount":119,` + itemsOf(priced("100", `"tax":19`)):                                                            "record it with pay",
		`"discount":5.95,` + mixed:                                                                                        "Free shipping is a charge of 0",
		`"discount":40,"items":[{"sku":"A","quantity":1000,"unit":"g","unitPrice":0.05,"taxRate":19,"includedTax":7.98}]`: "is 1.60",
	} {
		_, err := take(mustCreate(t, gbp(members)), input.Confirm, "{}")
		testkit.Equal(t, details(err), errors.Is(err, orders.ErrUnfit) && strings.Contains(details(err), says) && strings.Contains(details(err), "(tax_above_rate)"), true)
	}
}

func TestAnEditWorksTheTaxOutAgain(t *testing.T) {
	draft := mustCreate(t, gbp(`"calculateTax":"included","shippingTaxRate":19,`+itemsOf(priced("119", `"taxRate":19`))))
	for body, want := range map[string]string{
		`"shipping":11.9`: "included <nil> 20.90", `"calculateTax":"Added"`: "added 22.61 <nil>", `"calculateTax":null`: " <nil> 19.00",
		itemsOf(priced("107", `"taxRate":7,"includedTax":7`)): "included <nil> 7.00",
	} {
		o := mustTake(t, draft, input.Edit, "{"+body+"}")
		testkit.Equal(t, body, fmt.Sprintf("%s %v %v", o.CalculateTax, o.Tax, o.IncludedTax), want)
	}
}

func TestDatesAndCurrenciesThatCannotBeTrueAreRefused(t *testing.T) {
	placed := `"placedAt":"2026-03-10",` + itemsOf(line("2", "1"))
	const sold = "[{ 2.00 0.00}]"
	tellAll(t, map[string]story{
		"a zero value":                 {placed, []string{`pay "amount":1,"at":"1970-12-31T23:59:59Z"`}, "/at"},
		"a deposit":                    {placed, []string{`pay "amount":1,"at":"1971-01-01"`, `unpay "n":1,"at":"1971-01-01"`}, sold},
		"its reversal at another time": {placed, []string{`pay "amount":1,"at":"1971-01-01"`, `unpay "n":1,"at":"1971-01-02"`}, "/at"},
		"the day before":               {placed, []string{`fulfill "at":"2026-03-09"`}, sold},
		"earlier":                      {placed, []string{`fulfill "at":"2026-03-09T09:59:59Z"`}, "/at"},
		"no date placed":               {itemsOf(line("2", "1")), []string{`fulfill "at":"1999-01-01"`}, sold},
		"another currency":             {placed, []string{`pay "amount":1,"reference":"r","currency":"gbp"`, `pay "amount":1,"reference":"r","currency":"EUR"`}, "/currency"},
		"a refund in another":          {placed, []string{`return "refund":1,"currency":"EUR"`}, "/currency"},
	})
	_, err := create(gbp(`"placedAt":"0001-01-01T00:00:00Z"`))
	isRefused(t, "a create", err, "/placedAt", "zero value")

	stored := mustCreate(t, gbp(`"note":"n"`))
	stored.PlacedAt = new(orders.Time(0))
	mustTake(t, stored, input.Edit, `{"placedAt":"1970-01-01T00:00:00Z"}`)
	_, err = edit(stored, `{"placedAt":"1970-01-02"}`)
	isRefused(t, "an edit", err, "/placedAt", "zero value")
}
