package console_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

func (b *tab) lists(want string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll("a.id")].map(a => a.text).join(" ") === %q`, want))
}

// search waits until the list is that of a search.
func (b *tab) search(text string) {
	b.t.Helper()
	b.fill("q", text+"\r")
	b.await(`document.querySelector('.views a[href*="search="]')`)
}

func TestTheListSearchesAndFilters(t *testing.T) {
	b := newTab(t)
	b.Create("1", apitest.DraftWith(`"id":"#12","placedAt":"2026-03-01","customer":{"id":"c&7","name":"Zoë Example","email":"zoe@example.com"}`))
	b.Create("2", `{"id":"INV/2026/001","placedAt":"2026-03-31T23:59:00Z","currency":"GBP","shippingAddress":{"line1":"12 Lane","postalCode":"T12 X000"},
		"items":[{"sku":"CUP-9","quantity":1,"unitPrice":1}]}`)
	b.Create("3", apitest.DraftWith(`"id":"C","placedAt":"2026-04-01"`))
	b.Create("4", apitest.DraftWith(`"id":"D","placedAt":"2026-04-02","customer":{"email":"example@zoe.com"},"billingAddress":{"name":"Only billed"}`))
	b.open("/")
	b.shows("tbody", "D draft Only billed")
	for _, search := range [][2]string{{" zoe ", "D #12"}, {"t12 x000", "INV/2026/001"}, {"ZOE@example.com", "#12"}, {"cup-9", "INV/2026/001"},
		{"Zoë <zoe@example.com>", "#12"}, {"<example@zoe.com>", "D"}, {"mailto:zoe%40example.com?subject=Hi", "#12"}, {"#12", "INV/2026/001 #12"}} {
		b.fill("q", search[0]+"\r")
		b.lists(search[1])
	}
	b.shows("#view", "exactly this number: Order #12")
	b.fill("q", "*\r")
	b.shows("#view", "Search: Must hold a word")
	b.fill("q", "\b", "customerId", " c&7 \r")
	b.lists("#12")
	b.fill("customerId", "\b")
	b.choose(`[name="from"]`, "2026-03-02")
	b.choose(`[name="to"]`, "2026-03-01")
	b.click("Filter")
	b.shows("#view", "From is after To. Put the earlier date first.")
	b.choose(`[name="to"]`, "2026-03-31")
	b.choose(`[name="status"]`, "draft")
	b.click("Filter")
	b.lists("INV/2026/001")

	b.Step("elsewhere", "INV%2F2026%2F001", "confirm", 1).Is(200)
	b.click("Filter")
	b.shows("#view", "No order matches")
	for _, id := range []string{"absent", "50%"} {
		b.open("/#/orders/" + id)
		b.shows("#view", "no order with this ID")
	}
}

func TestEachViewShowsWhatNeedsDoing(t *testing.T) {
	b := newTab(t)
	for _, order := range [][3]string{
		{"UNPAID", "02", ``}, {"PAID", "01", `{"step":"pay","amount":1300}`}, {"OWED", "04", `{"step":"pay","amount":2500},{"step":"fulfill"}`},
	} {
		b.Create(order[0], fmt.Sprintf(`{"id":%q,"status":"confirmed","placedAt":"2026-03-%s","currency":"GBP","items":[{"sku":"MUG","quantity":200,"unitPrice":"6.50"}],"steps":[%s]}`, order[0], order[1], order[2])).Is(201)
	}
	b.Create("draft", apitest.DraftWith(`"id":"DRAFT","placedAt":"2026-03-03"`)).Is(201)
	b.open("/")
	b.lists("OWED DRAFT UNPAID PAID")
	b.shows("tbody", "1,300.00 -1,200.00 GBP")
	for _, view := range [][2]string{{"Unpaid", "UNPAID"}, {"To refund", "OWED"}, {"Drafts", "DRAFT"}, {"To ship", "PAID UNPAID"}, {"Turn round", "UNPAID PAID"}} {
		b.click(view[0])
		b.lists(view[1])
	}
	b.search("owed")
	b.click("Look in all orders")
	b.lists("OWED")
}

func TestTheListFollowsAStepThatSettlesMeanwhile(t *testing.T) {
	b := newTab(t)
	for i := range 51 {
		b.Create(fmt.Sprint(i), apitest.DraftWith(fmt.Sprintf(`"id":"N-%02d"`, i)))
	}
	held, release := hold()
	defer release()
	b.suffer(held)
	b.open("/#/?view=drafts")
	b.click("Next")
	b.shows("tbody", "N-01")
	b.click("Next")
	b.click("N-00")
	b.click("Confirm")
	b.click("← All orders")
	b.lists("N-00")
	release()
	b.shows("tbody", "N-25", "N-01") // Its page is empty now.
}

func TestTheWayBackKeepsTheFilterThePageAndThePlace(t *testing.T) {
	b := newTab(t)
	for i := range 60 {
		b.Create(fmt.Sprint(i), apitest.DraftWith(fmt.Sprintf(`"id":"N-%02d"`, i)))
	}
	b.open("/")
	b.search("mug")
	b.click("Next")
	for _, goBack := range []func(){func() { b.click("← All orders") }, b.back} {
		x, y := b.aim("body", "N-12")
		top := evaluate[float64](b, "scrollY")
		b.press(x, y)
		b.shows("#history", "created")
		goBack()
		b.holds("q", "mug")
		b.await(fmt.Sprintf(`document.activeElement.text === "N-12" && scrollY > 0 && scrollY === %f`, top))
	}
}

// downloads lets the tab save files. It returns a function that waits for one, and reads it.
func (b *tab) downloads() func(name string) []byte {
	folder := b.t.TempDir()
	_, err := chromedp.Call(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	testkit.Must(b.t, err)
	return func(name string) (content []byte) {
		b.t.Helper()
		testkit.Eventually(b.t, name+" is saved", func() bool {
			content, _ = os.ReadFile(filepath.Join(folder, name))
			return len(content) > 0
		})
		return content
	}
}

func TestAnExportHasWhatTheFieldsShow(t *testing.T) {
	b, _, north, _ := twoShops(t, "/")
	shop, saved := b.As(north), b.downloads()
	shop.Create("march", apitest.DraftWith(`"id":"MARCH","placedAt":"2026-03-05"`)).Is(201)
	b.choose(`[name="from"]`, "2026-03-01")
	b.choose(`[name="to"]`, "2026-03-31") // Filter is not pressed.

	b.sufferReads("/api/orders.xlsx", loseAnswer)
	b.click("Export orders")
	b.shows("#export", "Nothing was exported")
	b.sufferReads("/api/orders.xlsx", nil)
	for _, rows := range []string{"orders", "lines"} {
		b.click("Export " + rows)
		for _, format := range []string{"xlsx", "csv"} {
			want := shop.Get("/api/orders." + format + "?from=2026-03-01&to=2026-03-31&sort=newest&rows=" + rows).Is(200).Body
			if format == "csv" {
				b.clickIn(`[aria-label="Export `+rows+`"]`, "CSV")
			}
			name := rows + "-from-2026-03-01-to-2026-03-31." + format
			testkit.Equal(t, name+" is the API's", bytes.Equal(saved(name), want), true)
			b.shows("#export", name)
		}
	}
}
