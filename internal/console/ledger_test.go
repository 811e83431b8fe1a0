package console_test

import (
	"fmt"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func TestTheLedgerShowsAMonthInTheBrowsersZone(t *testing.T) {
	b := newTab(t)
	b.liveIn("Pacific/Auckland")
	sell := func(id, at, country, rate, tax string) apitest.Answer {
		return b.Create(id, fmt.Sprintf(`{"id":%q,"status":"confirmed","placedAt":%q,"currency":"NZD","shippingAddress":{"country":%q},
			"items":[{"sku":"MUG","quantity":1,"unitPrice":"100","taxRate":%q,"tax":%q}]}`, id, at, country, rate, tax)).Is(201)
	}
	sell("FIRST", "2026-02-28T12:00:00Z", "NZ", "15", "15") // It is March there already.
	b.Act(sell("SECOND", "2026-03-10T00:00:00Z", "AU", "10", "10"), "pay", `"amount":110,"reference":"ch-1","at":"2026-03-11T00:00:00Z"`).Is(200)
	sell("APRIL", "2026-03-31T12:00:00Z", "NZ", "15", "15")

	b.open("/")
	b.click("Ledger")
	b.choose(`[name="month"]`, "2026-03")
	b.click("Show")
	b.shows("#ledger-NZD", "Net 200.00 Tax 25.00 Gross 225.00 Paid 110.00", "AU 10% 100.00 10.00 110.00 NZ 15% 100.00 15.00 115.00")
	testkit.Equal(t, "the bars", evaluate[string](b, `[...document.querySelectorAll(".chart li")].filter(day => day.firstChild.offsetHeight > 0).map(day => day.title).join("; ")`),
		"2026-03-01: 115.00 NZD; 2026-03-10: 110.00 NZD")
	b.reads(".axis", "0 50 100 150")
	b.lists("FIRST SECOND SECOND")
	b.shows("#entries", "paid, ch-1 110.00 NZD")

	saved := b.downloads()
	b.clickIn(`[aria-label="Export ledger"]`, "CSV")
	testkit.Equal(t, "the file", string(saved("ledger-from-2026-03-01-to-2026-03-31.csv")), string(b.Get("/api/ledger.csv?from=2026-03-01&to=2026-03-31&tz=Pacific/Auckland").Is(200).Body))

	b.click("Earlier")
	b.shows("#view", "Nothing was sold or paid in February 2026")
	b.back()
	b.click("SECOND")
	b.reads("h1", "Order SECOND")
}

func TestTheLedgersEntriesComeAPageAtATime(t *testing.T) {
	b := newTab(t)
	for i := range 51 {
		b.Create(fmt.Sprint(i), apitest.DraftWith(fmt.Sprintf(`"id":"N-%02d","status":"confirmed","placedAt":"2026-03-02T10:%02d:00Z"`, i, i))).Is(201)
	}
	b.open("/#/ledger?month=2026-03")
	b.shows("#entries", "N-49")
	b.sufferReads("/api/ledger", badGateway)
	b.click("Show later entries")
	b.shows("#view", "The entries could not be read")
	b.sufferReads("/api/ledger", nil)
	b.click("Try again")
	b.shows("#entries tr:nth-child(51):last-child", "N-50")

	x, y := b.aim("body", "N-50")
	top := evaluate[float64](b, "scrollY")
	b.press(x, y)
	b.shows("#history", "created")
	b.back()
	b.await(fmt.Sprintf(`document.activeElement.text === "N-50" && scrollY > 0 && scrollY === %f`, top))
}

func TestEachQuickPressOnEarlierIsAMonth(t *testing.T) {
	b := newTab(t)
	b.open("/#/ledger?month=2026-03")
	x, y := b.aim("body", "Earlier")
	held, release := hold()
	defer release()
	b.sufferReads("/api/ledger/totals", held)
	b.stopClock()
	for range 3 {
		b.press(x, y)
	}
	release()
	b.shows("#view", "Nothing was sold or paid in December 2025")
}
