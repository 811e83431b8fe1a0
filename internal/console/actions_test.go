package console_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"onceward/internal/testkit"
)

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	testkit.Must(b.t, err)
	return value
}

func (b *tab) do(what string, actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do("opening "+path, chromedp.Navigate("about:blank"), chromedp.Navigate(b.pageURL+path))
}

func (b *tab) reload() {
	b.t.Helper()
	b.do("reloading", chromedp.Reload())
}

// await goes on asking across a reload of the page.
func (b *tab) await(condition string) {
	b.t.Helper()
	for limit := time.Now().Add(time.Minute); time.Now().Before(limit); time.Sleep(15 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(b.ctx, 10*time.Second)
		holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("!document.body.hidden && Boolean("+condition+")"))
		cancel()
		if holds {
			return
		}
	}
	b.t.Fatalf("gave up waiting for %s\nThe page says: %.2500s", condition, evaluate[string](b, "document.body.innerText"))
}

func textOf(selector string) string {
	return fmt.Sprintf(`document.querySelector(%q)?.innerText.replace(/\s+/g, " ").trim()`, selector)
}

// shows waits until an element's text has each phrase, however it is spaced.
func (b *tab) shows(selector string, phrases ...string) {
	b.t.Helper()
	for _, phrase := range phrases {
		b.await(fmt.Sprintf(`%s?.includes(%q)`, textOf(selector), phrase))
	}
}

// reads waits until an element's text is this and no more.
func (b *tab) reads(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`%s === %q`, textOf(selector), text))
}

func (b *tab) lacks(selector string) {
	b.t.Helper()
	testkit.Equal(b.t, "elements that match "+selector, evaluate[int](b, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector)), 0)
}

// control waits for the enabled button or link with this text, and returns an expression for it.
func (b *tab) control(within, text string) string {
	b.t.Helper()
	control := fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.innerText.trim() === %q && e.checkVisibility())`, within+" :is(a, button:enabled)", text)
	b.await(control)
	return control
}

// openMenuFor presses More if the control is in the menu.
func (b *tab) openMenuFor(within, text string) {
	b.t.Helper()
	found := fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.textContent.trim() === %q)`, within+" :is(a, button)", text)
	b.await(found)
	if evaluate[bool](b, `Boolean(`+found+`?.closest("#menu:not(:popover-open)"))`) {
		b.clickIn("#steps", "More")
	}
}

// offers waits until an order's page has these buttons, and these steps in its menu.
func (b *tab) offers(buttons, menu string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`["#steps .button:not(.opener)", "#menu a"].map(part => [...document.querySelectorAll(part)].map(e => e.textContent).join(" ")).join("|") === %q`, buttons+"|"+menu))
}

// pick presses a radio button or a box by its label.
func (b *tab) pick(label string) {
	b.t.Helper()
	input := fmt.Sprintf(`[...document.querySelectorAll(".choice label")].find(e => e.innerText.startsWith(%q))?.control`, label)
	b.await(fmt.Sprintf(`(e => e && (e.focus(), true))(%s)`, input))
	b.typeKeys(" ")
	b.await(input + ".checked")
}

// aim moves the pointer to a control from elsewhere, as a person does, and returns where it is.
func (b *tab) aim(within, text string) (x, y float64) {
	b.t.Helper()
	b.openMenuFor(within, text)
	control := b.control(within, text)
	b.await(`!document.querySelector("[aria-busy]")`) // A preview that arrives moves the buttons below it.
	at := evaluate[[2]float64](b, `(e => {
		const middle = () => (r => [r.x + r.width/2, r.y + r.height/2])(e.getBoundingClientRect());
		if (document.elementFromPoint(...middle()) !== e) e.scrollIntoView({block: "center"});
		return middle() })(`+control+`)`)
	b.do("moving the pointer", chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0))
	return at[0], at[1]
}

// press is always the browser's first click, so no guard can lean on its count.
func (b *tab) press(x, y float64) {
	b.t.Helper()
	b.do("pressing", chromedp.MouseClickXY(x, y))
}

func (b *tab) pointsAt(x, y float64, text string) {
	b.t.Helper()
	testkit.Equal(b.t, "under the pointer", evaluate[string](b, fmt.Sprintf(`document.elementFromPoint(%f, %f).innerText`, x, y)), text)
}

func (b *tab) clickIn(within, text string) {
	b.t.Helper()
	b.press(b.aim(within, text))
}

func (b *tab) click(text string) {
	b.t.Helper()
	b.clickIn("body", text)
}

func (b *tab) typeKeys(keys string) {
	b.t.Helper()
	b.do("typing", chromedp.KeyEvent(keys))
}

// enterOn presses Enter with the focus on a control.
func (b *tab) enterOn(text string) {
	b.t.Helper()
	evaluate[chromedp.Void](b, b.control("body", text)+".focus()")
	b.typeKeys("\r")
}

// lastYear dates what a clerk types, since the console questions a date that is years away.
var lastYear = strconv.Itoa(time.Now().Year() - 1)

// fill types over what the named fields hold. Its arguments are pairs of a name and a text.
func (b *tab) fill(pairs ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		b.await(fmt.Sprintf(`(e => e && (e.focus(), e.select(), true))(document.querySelector('[name="%s"]:enabled'))`, pair[0]))
		b.typeKeys(pair[1])
	}
}

// choose sets a list or a date, whose keys differ between systems.
func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`(e => e && (e.value = %q, e.dispatchEvent(new Event("change"))))(document.querySelector(%q))`, value, selector))
}

func (b *tab) holds(name, want string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.querySelector('[name="%s"]')?.value === %q`, name, want))
}

// goBack checks that the page came from the back-forward cache.
func (b *tab) goBack(steps int) {
	b.t.Helper()
	evaluate[chromedp.Void](b, fmt.Sprintf(`sessionStorage.removeItem("test:revived"); void setTimeout(() => history.go(-%d))`, steps))
	b.await(`sessionStorage.getItem("test:revived")`)
}

// back presses the browser's Back button.
func (b *tab) back() {
	b.t.Helper()
	evaluate[chromedp.Void](b, `void setTimeout(() => history.back())`)
}

// tap touches the screen with a finger.
func (b *tab) tap(x, y float64) {
	b.t.Helper()
	for _, touch := range []input.DispatchTouchEventParams{{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}}}, {Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}} {
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, touch)
		testkit.Must(b.t, err)
	}
}

// paste puts text in the field that has the focus, all at once.
func (b *tab) paste(text string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	testkit.Must(b.t, err)
}

// liveIn sets the browser's time zone.
func (b *tab) liveIn(zone string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
	testkit.Must(b.t, err)
}

// forgot waits until the text is neither on the page, nor in a field, nor in the tab's storage.
func (b *tab) forgot(text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`![document.body.textContent, ...[...document.querySelectorAll("input, textarea")].map(e => e.value), JSON.stringify(sessionStorage)].join().includes(%q)`, text))
}

// stopClock makes every later press a quick one, however slow the machine is.
func (b *tab) stopClock() {
	b.t.Helper()
	evaluate[chromedp.Void](b, `{ const now = performance.now(); performance.now = () => now }; undefined`)
}

// sentNoMore is like sent, but also notices a write that has begun and is yet to arrive.
func (b *tab) sentNoMore(count int) {
	b.t.Helper()
	testkit.Equal(b.t, "an intention is pending", evaluate[bool](b, `Object.keys(sessionStorage).some(key => key.includes("intention"))`), false)
	b.sent(count)
}
