package console_test

import (
	"fmt"
	"strings"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestAnEditInConflictKeepsTheChangesOfBoth(t *testing.T) {
	b := newTab(t)
	b.Create("setup", longOrder(4, `"metadata":{"a":"1","b":"1"},`)).Is(201)
	b.open("/#/orders/A/edit")
	b.fill("/items/0/quantity", "2", "/items/3/quantity", "4", "/note", "Mine", "/metadata/0/value", "mine")
	b.click("Add line")
	b.fill("/items/4/sku", "MINE", "/items/4/quantity", "1", "/items/4/unitPrice", "1")
	b.Edit("A", 1, `"note":"Theirs","customer":{"name":"New name"},"metadata":{"a":"1","b":"theirs"},"items":[
		{"sku":"CUP","quantity":1,"unitPrice":"1"},{"sku":"S-1","quantity":1,"unitPrice":"0.10"},{"sku":"S-2","quantity":1,"unitPrice":"0.10"},
		{"sku":"S-3","quantity":3,"unitPrice":"0.10"},{"sku":"S-4","quantity":1,"unitPrice":"0.20"}]`).Is(200)
	b.click("Save")
	b.shows("#review", "Line 1, added (none) 1 × CUP at 1.00 Line 4 1 × S-3 at 0.10 3 × S-3 at 0.10", "Customer, Name (none) New name", "yours will stand: Note.")

	b.click("I have reviewed revision 2")
	b.holds("/customer/name", "New name")
	b.click("Save")
	b.shows("#state", "revision 3")
	sent := b.sent(2)
	testkit.Equal(t, "the key is new", sent[1].key != sent[0].key, true)
	saved := b.Get("/api/orders/A").Has("order/note", "Mine").Has("order/metadata", `{"a":"mine","b":"theirs"}`)
	testkit.Equal(t, "line totals", strings.Join(saved.Each("order/items", "total"), " "), "1.00 0.20 0.10 0.30 0.80 1.00")
}

func TestAnEditInConflictPairsLinesByWhatTheyAre(t *testing.T) {
	line := func(number, quantity int) string {
		return fmt.Sprintf(`{"sku":"S-%d","quantity":%d,"unitPrice":"0.10"}`, number, quantity)
	}
	for name, c := range map[string]struct {
		theirs       []string
		told         string
		skus, totals string
	}{
		"one before it is removed": {[]string{line(2, 5), line(3, 1)}, "Line 1, removed 1 × S-1 at 0.10 (none) Line 1 1 × S-2 at 0.10 5 × S-2 at 0.10", "S-2 S-3", "1.00 0.10"},
		"it is moved":              {[]string{line(1, 1), line(3, 1), line(2, 5)}, "S-2 before S-3 S-3 before S-2", "S-1 S-3 S-2", "0.10 0.10 1.00"},
		"it is removed":            {[]string{line(1, 1), line(3, 1)}, "yours will stand: S-2, which they removed and you changed", "S-1 S-3 S-2", "0.10 0.10 0.20"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			b.Create("setup", longOrder(3, "")).Is(201)
			b.open("/#/orders/A/edit")
			b.fill("/items/1/unitPrice", "0.20")
			b.Edit("A", 1, `"items":[`+strings.Join(c.theirs, ",")+`]`).Is(200)
			b.click("Save")
			b.shows("#review", c.told)
			b.click("I have reviewed revision 2")
			b.click("Save")
			b.shows("#state", "revision 3")
			saved := b.Get("/api/orders/A")
			testkit.Equal(t, "the lines", strings.Join(saved.Each("order/items", "sku"), " "), c.skus)
			testkit.Equal(t, "their totals", strings.Join(saved.Each("order/items", "total"), " "), c.totals)
		})
	}
}

func TestARemovalAndAChangeAreToldApart(t *testing.T) {
	const told = "Line 1, removed 1 × S-1 at 0.10 (none) Line 1 1 × S-2 at 0.10 5 × S-2 at 0.10"
	b := newTab(t)
	b.Create("setup", longOrder(2, "")).Is(201)
	b.open("/#/orders/A/edit")
	b.fill("/items/1/quantity", "5")
	b.clickIn(`[aria-label="Line 1"]`, "Remove")
	b.reads("#summary tbody", told)
	b.click("Save")
	b.shows("#history li", "2. updated", told)
}

func TestWhatANewStatusStillAllowsIsSaved(t *testing.T) {
	for _, c := range []struct{ status, form, field, theirStep, lost string }{
		{"confirmed", "amend", "/shippingAddress/city", "fulfill", "Ship to, City (none) 7"},
		{"draft", "edit", "/items/0/quantity", "confirm", "7 × MUG"},
	} {
		t.Run(c.form, func(t *testing.T) {
			b := newTab(t)
			created := b.Create("setup", apitest.DraftWith(`"id":"A","status":"`+c.status+`"`))
			b.open("/#/orders/A/" + c.form)
			b.fill(c.field, "7", "/note", "Mine")
			theirs := b.Act(created, c.theirStep, "").Is(200)
			b.click("Save")
			b.shows("#lost", "cannot be saved here", c.lost)
			b.clickIn("#review", "I have reviewed revision "+theirs.At("order/revision"))
			b.click("Save")
			b.shows("#notice", ": done")
			b.Get("/api/orders/A").Has("order/note", "Mine").Has("order/shippingAddress", "").Has("order/total", theirs.At("order/total"))
		})
	}
}

func TestLinesThatCannotBePairedForCertainAreAChoice(t *testing.T) {
	line := func(product string, quantity int) string {
		return fmt.Sprintf(`{%s,"quantity":%d,"unitPrice":1}`, product, quantity)
	}
	const mug, cup = `"sku":"MUG"`, `"sku":"CUP"`
	for name, c := range map[string]struct{ first, theirs, choice, want string }{
		"another SKU":   {line(mug, 1), line(cup, 1), "Keep my lines", "MUG 7.00"},
		"another name":  {line(`"name":"Mug"`, 1), line(`"name":"Big mug"`, 2), "Keep their lines", " 2.00"},
		"one SKU twice": {line(mug, 1) + "," + line(mug, 1), line(mug, 1), "Keep my lines", "MUG,MUG 8.00"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			b.Create("setup", `{"id":"A","currency":"GBP","items":[`+c.first+`]}`).Is(201)
			b.open("/#/orders/A/edit")
			b.fill("/items/0/quantity", "7", "/note", "Mine")
			b.Edit("A", 1, `"items":[`+c.theirs+`]`).Is(200)
			b.click("Save")
			b.shows("#both-versions", "My lines 7 ×", "Their lines")
			b.click(c.choice)
			b.click("Save")
			b.shows("#state", "revision 3")
			saved := b.Get("/api/orders/A").Has("order/note", "Mine")
			testkit.Equal(t, "the SKUs and the total", strings.Join(saved.Each("order/items", "sku"), ",")+" "+saved.At("order/total"), c.want)
		})
	}
}

func TestMyLinesDoNotBringAnOldTaxPastAConflict(t *testing.T) {
	b := newTab(t)
	b.Create("setup", `{"id":"A","currency":"GBP","items":[{"sku":"MUG","quantity":1,"unitPrice":10,"tax":2}]}`).Is(201)
	b.open("/#/orders/A/edit")
	b.fill("/items/0/quantity", "7")
	b.Edit("A", 1, `"items":[{"sku":"CUP","quantity":1,"unitPrice":10,"tax":2}]`).Is(200)
	b.reload()
	b.click("Keep my lines")
	b.shows("#question", "Line 1, Tax: 2.00")
}
