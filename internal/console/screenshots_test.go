package console_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/tokens"
)

var (
	screenshots = flag.String("screenshots", "", "a folder in which to save a picture of every page")
	moreOrders  = flag.String("orders", "", "a file of orders, one JSON body to a line, to show in the pictures too")
)

const showpiece = `{"id":"SHOP-1042","currency":"EUR","calculateTax":"added","shippingTaxRate":23,"customer":{"id":"C-77","name":"Example Cafe","email":"cafe@example.com"},
	"shippingAddress":{"line1":"12 Sample Lane","city":"Cork","country":"IE"},"shipping":"9.00","note":"Ring twice","metadata":{"source":"phone"},
	"items":[{"sku":"MUG-01","name":"Stoneware mug","quantity":24,"unitPrice":"6.50","taxRate":23},{"sku":"FILTER-V2","name":"Paper filter, unbleached","quantity":400,"unitPrice":"0.035","taxRate":9}]}`

func TestEveryPageFitsItsScreen(t *testing.T) {
	for _, screen := range []struct {
		name, scheme  string
		width, height int64
	}{{"desktop", "light", 1280, 800}, {"desktop", "dark", 1280, 800}, {"phone", "light", 390, 740}, {"phone", "dark", 390, 740}} {
		if *screenshots == "" && screen.scheme == "dark" {
			continue
		}
		b, file := withTokens(t)
		b.resize(screen.width, screen.height)
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		})
		testkit.Must(t, err)
		tour(b, file.add("shop", "front-desk", tokens.All), func(page string) {
			name := fmt.Sprintf("%s-%s-%s.png", page, screen.name, screen.scheme)
			b.await(`!document.querySelector("[aria-busy]")`)
			testkit.Equal(t, name+" scrolls sideways", evaluate[bool](b, `document.documentElement.scrollWidth > innerWidth`), false)
			if *screenshots != "" {
				b.resize(screen.width, evaluate[int64](b, "Math.min(3000, document.documentElement.scrollHeight)"))
				picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
				testkit.Must(t, errors.Join(err, os.MkdirAll(*screenshots, 0o755)))
				testkit.Must(t, os.WriteFile(filepath.Join(*screenshots, name), picture, 0o644))
				b.resize(screen.width, screen.height)
			}
		})
	}
}

func (b *tab) resize(width, height int64) {
	b.do("sizing", chromedp.EmulateViewport(width, height))
	evaluate[float64](b, `new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))`)
}

func tour(b *tab, token string, look func(page string)) {
	b.open("/")
	b.shows("dialog", "needs a token")
	look("token")
	b.signIn(token, "front-desk")
	b.shows("#view", "No orders yet")
	look("empty")

	shop := b.As(token)
	if *moreOrders != "" {
		bodies, err := os.ReadFile(*moreOrders)
		testkit.Must(b.t, err)
		for i, body := range strings.Split(strings.TrimSpace(string(bodies)), "\n") {
			shop.Create(fmt.Sprint("more-", i), body).Is(201)
		}
	}
	shop.Step("confirm", shop.NewOrder(), "confirm", 1)
	shop.Create("other", apitest.DraftWith(`"id":"SHOP-1041","customer":{"name":"Example Books"}`))
	shop.Create("shop:create:SHOP-1042", showpiece)
	b.reload()
	b.shows("#view", "SHOP-1042")
	look("list")

	b.click("SHOP-1042")
	b.shows("#history", "created")
	shop.Edit("SHOP-1042", 1, `"shipping":"14.50"`)
	b.click("Confirm")
	b.shows("#notice", "nothing was changed")
	b.shows("#history", "updated")
	look("conflict")
	b.click("I have reviewed revision 2")
	b.click("Edit")
	b.fill("/items/1/unitPrice", "0,04")
	b.click("Save")
	b.shows("#faults", "One value is wrong")
	look("editor")
	b.click("Discard")
	b.suffer(loseAnswer)
	b.click("Confirm")
	b.shows("#notice", "unknown")
	look("doubt")
	b.click("Retry")

	b.click("Ship…")
	b.click("All")
	b.fill("/carrier", "Example Post", "/trackingNumber", "EX 0042 IE")
	look("ship")
	b.click("Record the shipment")
	b.click("Refund…")
	b.fill("/lines/0/quantity", "2", "/refund", "20", "/reason", "Chipped")
	b.shows("#question", "Tax refunded")
	look("question")
	b.fill("/refund", "\b")
	b.pick("Yes, record")
	b.shows("#preview", "Afterwards")
	look("refund")
	b.click("Record the refund")
	b.shows("#history", "returned")
	b.click("Record payment…")
	b.fill("/amount", "150", "/method", "card", "/reference", "ch_1042")
	b.shows("#preview", "The customer owes 74.98 EUR")
	look("pay")
	b.click("Record the payment")
	b.shows("#history", "paid")
	look("order")
	b.click("More")
	look("menu")
	b.typeKeys(kb.Escape)
	b.clickIn(`[aria-label="Payments"]`, "Reverse…")
	b.shows("#preview", "Afterwards")
	look("reverse")
	b.click("← The order")
	b.click("Adjust…")
	b.fill("/lines/1/quantity", "200")
	b.shows("#preview", "The customer owes 67.35 EUR")
	look("adjust")
	b.click("Discard")
	for _, step := range []string{"Amend…", "Fulfill…", "Cancel…", "Erase…"} {
		b.click(step)
		b.shows("h1", strings.TrimSuffix(step, "…"))
		look(strings.ToLower(strings.TrimSuffix(step, "…")))
		b.click("← The order")
	}
	b.click("Ledger")
	b.shows("#entries", "confirmed")
	look("ledger")
	b.click("Orders")
	b.click("New order")
	b.control("body", "Discard")
	look("new")

	b.open("/lab")
	for i := range 8 {
		b.clickIn(fmt.Sprint("#scenario-", i+1), "Run")
		b.control(fmt.Sprint("#scenario-", i+1), "Run again")
	}
	look("lab")
	b.open("/docs")
	b.shows("#view", "Give up on a request")
	b.do("opening an operation", chromedp.Click(chromedp.CSS("#operations-orders-confirmOrder .opblock-summary-control")))
	b.shows("#view", "Execute")
	look("docs")
}
