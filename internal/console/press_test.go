package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
)

// onOrder opens a page of the draft A.
func onOrder(t *testing.T, suffix string, configure ...func(*api.Config)) *tab {
	b := newTab(t, configure...)
	b.Create("setup", apitest.DraftWith(`"id":"A","customer":{"name":"Old name"}`)).Is(201)
	b.open("/#/orders/A" + suffix)
	b.shows("#state", "draft")
	return b
}

func TestADoubleClickIsOneIntention(t *testing.T) {
	b := newTab(t)
	b.open("/#/new")
	b.fill("/currency", "GBP")
	held, release := hold()
	defer release()
	b.suffer(held)
	x, y := b.aim("body", "Create draft")
	b.press(x, y)
	b.press(x, y)
	evaluate[chromedp.Void](b, `document.querySelector("[data-writes]").dispatchEvent(new Event("click")); undefined`) // Even past the disabled button.
	release()
	b.shows("#notice", ": done")
	b.sentNoMore(1)
}

func TestASecondPressDoesNotCountForAButtonThatHasJustAppeared(t *testing.T) {
	b := onOrder(t, "")
	b.Edit("A", 1, `"note":"Theirs"`).Is(200)
	b.reload()
	b.stopClock()
	x, y := b.aim("body", "I have reviewed revision 2")
	b.press(x, y)
	b.moveUnder(b.control("body", "Confirm"), x, y)
	b.press(x, y)
	b.sentNoMore(0)

	b.click("Confirm")
	b.shows("#state", "confirmed")
}

func TestADoubleClickOnAllFillsInOneLine(t *testing.T) {
	b := newTab(t)
	b.Create("setup", longOrder(6, `"status":"confirmed",`)).Is(201)
	b.open("/#/orders/A/ship")
	b.fill("/lines/1/quantity", "9")
	b.click("Record the shipment")
	b.faultAt("/lines/1/quantity", "1 left to ship")
	b.stopClock()
	x, y := b.aim(`[aria-label="Line 2"]`, "All")
	b.press(x, y)
	// The list of faults has gone, and the rows have moved up. Whatever the layout, another All is now under the pointer.
	b.moveUnder(b.control(`[aria-label="Line 4"]`, "All"), x, y)
	b.press(x, y)
	b.reads("#summary tbody", "2 S-2 1")
}

func TestADoubleTapOnADraftOnlyOpensIt(t *testing.T) {
	b := onOrder(t, "")
	b.do("using a touch screen", chromedp.EmulateViewport(375, 740, chromedp.EmulateTouch))
	b.click("← All orders")
	b.stopClock()
	x, y := b.aim("body", "A")
	b.tap(x, y)
	b.shows("#history", "created")
	b.moveUnder(b.control("body", "Confirm"), x+13, y)
	b.tap(x+13, y)
	b.await(`document.activeElement.innerText === "Confirm"`) // The tap has arrived.
	b.sentNoMore(0)
}

// moveUnder puts a control where the next press will land.
func (b *tab) moveUnder(control string, x, y float64) {
	b.t.Helper()
	evaluate[chromedp.Void](b, fmt.Sprintf(`void Object.assign(%s.style, {position: "fixed", zIndex: 1, left: "%fpx", top: "%fpx"})`, control, x-10, y-10))
	b.await(fmt.Sprintf(`document.elementFromPoint(%f, %f) === %s`, x, y, control))
}

func TestEnterTwiceOnAReviewSendsNothing(t *testing.T) {
	b := onOrder(t, "")
	b.click("Cancel…")
	b.fill("/reason", "Too dear")
	b.Step("theirs", "A", "confirm", 1).Is(200)
	b.click("Cancel this order")
	b.shows("#review", "Status draft confirmed")
	b.enterOn("I have reviewed revision 2")
	b.control("body", "Cancel this order")
	b.typeKeys("\r")
	b.sentNoMore(1)

	b.click("Cancel this order")
	b.shows("#state", "cancelled revision 3")
	b.Get("/api/orders/A").Has("order/cancelReason", "Too dear")
}

func TestConfirmTwiceOnlyConfirms(t *testing.T) {
	b := onOrder(t, "/edit")
	b.fill("/note", "Mine")
	b.click("Save")
	x, y := b.aim("body", "Confirm")
	b.press(x, y)
	b.shows("#state", "confirmed")
	b.lacks("[data-writes]") // Every step from here asks first.
	b.press(x, y)
	b.shows("#state", "confirmed revision 3")
	b.sentNoMore(2)
}

func TestASlowAnswerLeavesTheClerkWhereTheyWent(t *testing.T) {
	b := onOrder(t, "")
	b.Create("other", apitest.DraftWith(`"id":"B"`)).Is(201)
	heldWrite, releaseWrite := hold()
	heldRead, releaseRead := hold()
	defer releaseWrite()
	defer releaseRead()
	b.suffer(heldWrite)
	b.sufferReads("/api/orders/B", heldRead)

	b.click("Confirm")
	b.click("← All orders")
	b.click("B")
	b.reads("#view", "Loading…")
	releaseRead()
	b.shows("#view", "Order B", "Nothing more can be sent")
	b.lacks("[data-writes]:enabled")

	releaseWrite()
	b.shows("#notice", "Confirm order A: done")
	b.control("#steps", "Confirm")
	b.reads("h1", "Order B")
	b.click("Open that order")
	b.shows("#view", "Order A", "confirmed revision 2")
}

func TestAChangeSinceTheOrderWasSeenNeedsAReviewHoweverThePageIsReached(t *testing.T) {
	b := onOrder(t, "")
	b.suffer(badGateway)
	b.click("Confirm")
	b.shows("#notice", "the outcome is unknown")
	b.Edit("A", 1, `"discount":5`).Is(200)
	for _, reach := range []func(){func() { b.click("Give up") }, b.reload, func() { b.open("/#/orders/A/cancel") }} {
		reach()
		b.shows("#review", "Discount (none) 5.00")
		b.lacks("[data-writes], #steps")
	}
}

func TestOnlyTheButtonSaves(t *testing.T) {
	b := newTab(t)
	b.open("/#/new")
	b.fill("/currency", "GBP\r", "/items/0/sku", "MUG\r")
	b.enterOn("Add line")
	b.typeKeys("\r")
	b.holds("/items/1/sku", "")
	b.enterOn("Remove")
	b.typeKeys("\r")
	b.sentNoMore(0)
	testkit.Equal(t, "lines", evaluate[int](b, `document.querySelectorAll(".items .row").length`), 1)
}

func TestADoubleClickInTheLabIsOneRun(t *testing.T) {
	b := newTab(t)
	b.open("/lab")
	b.stopClock()
	x, y := b.aim("#scenario-1", "Run")
	b.press(x, y)
	b.control("#scenario-1", "Run again")
	b.pointsAt(x, y, "Run again")
	b.press(x, y)
	b.control("#scenario-1", "Run again")
	b.Stored(1, 1)
}
