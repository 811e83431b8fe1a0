package console_test

import "testing"

// twoRates is a book of 10.70 with 7% in it, two mugs of 23.80 with 19%, and 5.95 of shipping with 19%.
const twoRates = `"id":"A","currency":"EUR","calculateTax":"included","shipping":"5.95","shippingTaxRate":19,"shippingAddress":{"name":"Example","country":"DE"},
	"items":[{"sku":"BOOK","quantity":1,"unitPrice":"10.70","taxRate":7},{"sku":"MUG","quantity":2,"unitPrice":"11.90","taxRate":19}]`

// onPaidOrder opens a page of an order of twoRates that is paid, and has taken the steps.
func onPaidOrder(t *testing.T, page, steps string) *tab {
	b := newTab(t)
	b.Create("setup", `{"status":"confirmed",`+twoRates+`,"steps":[{"step":"pay","amount":"40.45","reference":"ch_Ab1"}`+steps+`]}`).Is(201)
	b.open("/#/orders/A/" + page)
	return b
}

func TestAClerkTypesRatesAndNoTax(t *testing.T) {
	b := newTab(t)
	b.open("/#/new")
	b.fill("/id", "A", "/currency", "EUR", "/items/0/sku", "MUG", "/items/0/quantity", "1", "/items/0/unitPrice", "119", "/items/0/taxRate", "19", "/shipping", "10")
	b.lacks(`[name$="/tax"], [name$="/includedTax"], [name="/ownTax"]`)
	b.shows("#question", "Do the prices include tax?", "Enter the tax rate, or 0")
	b.fill("/shippingTaxRate", "0")
	b.shows("#question", "The prices include tax Total 129.00 · Tax in it 19.00", "Tax is added to the prices Total 151.61 · Tax in it 22.61")
	b.click("Create draft")
	b.await(`document.activeElement.id === "question"`)
	b.sentNoMore(0)
	b.clickIn("#question", "The prices include tax")
	b.click("Create draft")

	b.click("Edit")
	b.fill("/items/0/quantity", "2", "/ownDiscount", "10%")
	b.click("Save")
	b.shows("#state", "revision 2")
	b.Get("/api/orders/A").Has("order/calculateTax", "included").Has("order/discount", "23.80").Has("order/includedTax", "34.20")
}

func TestALinesFirstDiscountLeavesTheOrdersOwn(t *testing.T) {
	for own, total := range map[string]string{"": "93.00", "3": "95.00"} {
		b := newTab(t)
		b.Create("setup", `{"id":"A","currency":"GBP","discount":5,"items":[{"sku":"MUG","quantity":1,"unitPrice":100}]}`).Is(201)
		b.open("/#/orders/A/edit")
		b.fill("/items/0/discount", "2", "/ownDiscount", own)
		b.click("Save")
		b.shows("#state", "revision 2")
		b.Get("/api/orders/A").Has("order/total", total)
	}
}

func TestATypedTaxIsNeverKeptInSilence(t *testing.T) {
	const onLines = `"shipping":10,"shippingTaxRate":20,"tax":4,"items":[{"sku":"MUG","quantity":1,"unitPrice":10,"taxRate":20,"tax":2}]`
	const onOrder = `"tax":2,"items":[{"sku":"MUG","quantity":1,"unitPrice":10}]`
	for name, c := range map[string]struct {
		order         string
		typed         []string
		asked, answer string
		tax           string
	}{
		"the shipping":       {onLines, []string{"/shipping", "20"}, "Tax, besides the lines': 2.00", "Work the tax out from the rates", "6.00"},
		"a rate":             {onLines, []string{"/items/0/taxRate", "10"}, "Line 1, Tax: 2.00", "Work the tax out from the rates", "3.00"},
		"a second quantity":  {onLines, []string{"/items/0/quantity", "2", "/items/0/tax", "4", "/items/0/quantity", "3"}, "Line 1, Tax: 4", "Keep it as it is", "6.00"},
		"a line's first tax": {onOrder, []string{"/items/0/tax", "0.5"}, "Tax, besides the lines': 2.00", "Keep it as it is", "2.50"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			b.Create("setup", `{"id":"A","currency":"GBP",`+c.order+`}`).Is(201)
			b.open("/#/orders/A/edit")
			b.fill(c.typed...)
			b.click("Save")
			b.shows("#question", c.asked)
			b.sentNoMore(0)
			b.click(c.answer)
			b.click("Save")
			b.shows("#state", "revision 2")
			b.Get("/api/orders/A").Has("order/tax", c.tax)
		})
	}

	t.Run("in Adjust", func(t *testing.T) {
		b := newTab(t)
		b.Create("setup", `{"id":"A","status":"confirmed","currency":"GBP",`+onLines+`}`).Is(201)
		b.open("/#/orders/A/adjust")
		b.fill("/lines/0/quantity", "2", "/lines/0/tax", "4", "/lines/0/quantity", "3", "/shippingTaxRate", "10")
		b.click("Record the adjustment")
		b.faultAt("/lines/0/tax", "Type it again")
		b.faultAt("/tax", "The shipping's rate changes")
		b.fill("/lines/0/tax", "\b", "/shippingTaxRate", "\b", "/shipping", "20")
		b.shows("#question", "What is the tax now?", "Total 60.00 · Tax in it 10.00")
		b.click("Work the tax out from the rates")
		b.click("Record the adjustment")
		b.shows(".totals", "Tax 10.00 Total 60.00")
	})
}

func TestAdjustTakesRatesAddressesAndAPercentage(t *testing.T) {
	b := onPaidOrder(t, "adjust", "")
	b.click("Add new line")
	b.holds("/items/0/taxRate", "7")
	b.fill("/items/0/sku", "MAP", "/items/0/quantity", "1", "/items/0/unitPrice", "5.50", "/lines/1/taxRate", "7", "/lines/0/discount", "50%", "/ownDiscount", "10 %")
	b.await(`document.querySelector("details").open = true`)
	b.fill("/shippingAddress/country", "AT")
	b.click("Record the adjustment")
	b.shows("#state", "revision 4")
	// The goods cost 5.35 + 23.80 + 5.50, and a tenth of that is 3.47.
	b.Get("/api/orders/A").Has("order/discount", "8.82").Has("order/total", "37.13").Has("order/includedTax", "2.99").Has("order/shippingAddress", `{"country":"AT","name":"Example"}`)
}

func TestAnotherCountryIsAChoice(t *testing.T) {
	for answer, want := range map[string][2]string{
		"No, keep the old country": {"DE", "5.45"}, "Yes, at the same tax rates": {"AT", "5.45"}, "Yes, at other tax rates…": {"AT", "5.72"},
	} {
		b := onPaidOrder(t, "amend", "")
		b.fill("/shippingAddress/country", "AT", "/note", "Moved")
		b.shows("#question", "Do the sales move to another country?", "Tax in it 5.45")
		b.click(answer)
		if answer == "Yes, at other tax rates…" {
			b.fill("/lines/0/taxRate", "10")
			b.click("Record the adjustment")
			b.shows("#notice", ": done")
			b.open("/#/orders/A/amend")
			b.click("I have reviewed revision 4")
		}
		b.click("Save")
		b.shows("#notice", "Amend order A: done")
		b.Get("/api/orders/A").Has("order/shippingAddress/country", want[0]).Has("order/includedTax", want[1]).Has("order/note", "Moved")
	}
}
