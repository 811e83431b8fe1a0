package console_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"onceward/internal/api"
	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/tokens"
)

// A tokenFile gives out and revokes the tokens of a tab's server.
type tokenFile struct {
	t    *testing.T
	path string
	file *tokens.File
}

func withTokens(t *testing.T) (*tab, tokenFile) {
	f := tokenFile{t: t, path: filepath.Join(t.TempDir(), "tokens")}
	_, err := tokens.Add(f.path, tokens.Caller{Owner: "nobody", Scopes: tokens.Read})
	testkit.Must(t, err)
	f.file, err = tokens.Load(f.path)
	testkit.Must(t, err)
	return newTab(t, func(c *api.Config) { c.Tokens = f.file }), f
}

func (f tokenFile) add(owner, name string, scopes tokens.Scopes) string {
	token, err := tokens.Add(f.path, tokens.Caller{Owner: owner, Name: name, Scopes: scopes})
	testkit.Must(f.t, errors.Join(err, f.file.Reload()))
	return token
}

func (f tokenFile) revoke(owner, name string) {
	testkit.Must(f.t, errors.Join(tokens.Revoke(f.path, owner, name), f.file.Reload()))
}

// twoShops are north and south, each with a draft 77. The tab is signed in to north.
func twoShops(t *testing.T, path string) (b *tab, f tokenFile, north, south string) {
	b, f = withTokens(t)
	north, south = f.add("north", "till", tokens.All), f.add("south", "desk", tokens.All)
	b.As(north).Create("setup", apitest.DraftWith(`"id":"77","customer":{"name":"Northern customer"}`)).Is(201)
	b.As(south).Create("setup", apitest.DraftWith(`"id":"77","customer":{"name":"Southern customer"}`)).Is(201)
	b.open(path)
	b.signIn(north, "north · till")
	return b, f, north, south
}

func (b *tab) signIn(token, who string) {
	b.t.Helper()
	b.fill("token", token+"\r")
	b.await(`!document.querySelector("dialog")`)
	b.shows("#caller", who)
}

func (b *tab) changeToken(token, who string) {
	b.t.Helper()
	b.click("Change token")
	b.signIn(token, who)
}

func TestTypingBelongsToItsOwner(t *testing.T) {
	b, _, north, south := twoShops(t, "/#/orders/77/edit")
	b.fill("/note", "For the north")
	b.open("/#/new")
	b.fill("/customer/name", "Typed in the north")

	b.changeToken(south, "south · desk")
	b.click("New order")
	b.holds("/customer/name", "")
	b.open("/#/orders/77/edit")
	b.holds("/customer/name", "Southern customer")
	b.holds("/note", "")

	b.changeToken(north, "north · till")
	b.click("New order")
	b.holds("/customer/name", "Typed in the north")
}

func TestAnotherOwnersTokenAtThePromptSendsNothing(t *testing.T) {
	b, f, _, south := twoShops(t, "/#/orders/77")
	b.shows("#history", "created")
	f.revoke("north", "till")
	b.click("Confirm")
	b.signIn(south, "south · desk")
	b.shows("#view", "Southern customer")
	b.sent(1)
	b.As(south).Stored(1, 1)
}

func TestADoubtStaysWithItsOwner(t *testing.T) {
	b, _, north, south := twoShops(t, "/#/new")
	b.fill("/currency", "GBP")
	b.suffer(loseAnswer)
	b.click("Create draft")
	b.shows("#notice", "the outcome is unknown")

	b.changeToken(south, "south · desk")
	b.shows("#view", "Southern customer")
	b.reads("#notice", "")
	b.changeToken(north, "north · till")
	b.click("Give up")
	b.shows("#notice", "it had already taken effect")
	b.As(north).Stored(2, 2)
	b.As(south).Stored(1, 1)
}

func TestBackShowsTheOwnerWhoIsSignedInNow(t *testing.T) {
	b, _, north, south := twoShops(t, "/#/orders/77")
	b.shows("#history", "created")
	b.click("API")
	b.shows("#acting-as", "north")
	b.changeToken(south, "south · desk")
	b.goBack(1)
	b.shows("#view", "Southern customer")
	b.shows("#caller", "south")

	b.click("Lab")
	b.shows("#view", "The answer is lost")
	b.click("API")
	b.shows("#acting-as", "south")
	b.changeToken(north, "north · till")
	b.goBack(1)
	b.shows("#view", "The answer is lost")
	b.shows("#caller", "north")
}

func TestBackShowsNoSearchOrOrderOfAnotherOwner(t *testing.T) {
	b, _, _, south := twoShops(t, "/")
	b.search("northern")
	b.click("77")
	b.click("Edit")
	b.click("Sign out")
	b.signIn(south, "south · desk")
	for range 2 {
		from := evaluate[int](b, "navigation.currentEntry.index")
		b.back()
		b.await(fmt.Sprintf(`navigation.currentEntry.index === %d && location.hash === "#/"`, from-1))
		b.shows("#view", "Southern customer")
		b.holds("q", "")
	}
}

func TestATokenThatIsDismissedIsNotUsed(t *testing.T) {
	b, f, north, _ := twoShops(t, "/#/orders/77")
	held, release := hold()
	defer release()
	b.sufferReads("/api/me", held)
	b.click("Change token")
	b.fill("token", f.add("north", "second", tokens.All)+"\r")
	b.click("Not now")
	release()
	b.click("Confirm")
	b.shows("#history li", "2. confirmed by till")
	b.shows("#caller", "north · till")
	testkit.Equal(t, "the first token is kept", evaluate[bool](b, fmt.Sprintf(`Object.values(sessionStorage).includes(%q)`, north)), true)
}

func TestAPastedTokenIsTidiedOrItsFaultNamed(t *testing.T) {
	b, f, _, _ := twoShops(t, "/")
	for name, format := range map[string]string{"tab": "%s\t", "header": "Bearer %s"} {
		b.click("Change token")
		b.fill("token", "")
		b.paste("two words")
		b.typeKeys("\r")
		b.shows("dialog", "A token is one word")
		b.paste(fmt.Sprintf(format, f.add("north", name, tokens.All)))
		b.typeKeys("\r")
		b.shows("#caller", "north · "+name)
	}
}

func TestARevokedTokenIsExplainedOnceAndTheFormStays(t *testing.T) {
	b, f, _, _ := twoShops(t, "/#/orders/77/edit")
	b.fill("/note", "Ring twice")
	x, y := b.aim("body", "Save")
	f.revoke("north", "till")
	b.press(x, y)
	b.click("Not now")
	b.shows("#notice", "no longer accepts your token", "Whatever you typed is kept")
	b.holds("/note", "Ring twice")
	b.lacks("#view .callout")
	b.forgot("Bearer")
}

func TestATokenThatCannotSettleADoubtIsNotOfferedTo(t *testing.T) {
	b, f, _, _ := twoShops(t, "/#/orders/77")
	b.suffer(loseAnswer)
	b.click("Confirm")
	b.control("#notice", "Retry")
	b.changeToken(f.add("north", "reader", tokens.Read), "read only")
	b.shows("#notice", "the outcome is unknown", "enter one with the scope write")
	b.lacks("#notice button")
}

func TestALabRunThatMeetsTheTokenPromptShowsItsResult(t *testing.T) {
	b, f, _, _ := twoShops(t, "/lab")
	b.control("#scenario-1", "Run")
	f.revoke("north", "till")
	b.clickIn("#scenario-1", "Run")
	second := f.add("north", "second", tokens.All)
	b.signIn(second, "north · second")
	b.shows("#scenario-1", "201 replayed", "Business effects 1")
	b.As(second).Stored(2, 2)
}

func TestAMistypedTokenReplacesNothing(t *testing.T) {
	b, _, _, _ := twoShops(t, "/")
	b.click("Change token")
	b.fill("token", "mistyped\r")
	b.shows("dialog", "does not know that token")
	b.click("Not now")
	b.reload()
	b.shows("#view", "Northern customer")

	b.click("Sign out")
	b.click("Not now")
	b.shows("#view", "You are not signed in")
}

func TestOpenTabsShareSigningInAndOut(t *testing.T) {
	first, _, _, south := twoShops(t, "/")
	second := first.anotherTab()
	second.open("/#/orders/77")
	second.shows("#view", "Northern customer")
	second.click("Sign out")
	first.shows("dialog", "needs a token")

	second.signIn(south, "south · desk")
	first.shows("#view", "Southern customer")
	testkit.Equal(t, "the token outlives the tabs", evaluate[bool](first, fmt.Sprintf(`JSON.stringify(localStorage).includes(%q)`, south)), false)

	// A tab that is on another site hears nothing.
	first.do("leaving", chromedp.Navigate("about:blank"))
	second.click("Sign out")
	second.shows("dialog", "needs a token")
	first.open("/")
	first.shows("dialog", "needs a token")
	first.forgot(south)
}

func TestTheFilterAndALinkAreKeptForTheSameShop(t *testing.T) {
	b, f, north, _ := twoShops(t, "/#/?view=drafts")
	b.search("northern")
	b.fill("customerId", "half typ")
	b.changeToken(f.add("north", "second", tokens.All), "north · second")
	b.holds("q", "northern")
	b.holds("customerId", "half typ")

	b.click("Sign out")
	b.signIn(north, "north · till")
	b.reads(".views [aria-current]", "Drafts")
	b.click("Sign out")
	b.shows("dialog", "needs a token")
	b.open("/#/orders/77/edit")
	b.signIn(north, "north · till")
	b.reads("h1", "Edit order 77")
}

func TestATokenIsToldWhyItCannotBeUsed(t *testing.T) {
	b, f, _, _ := twoShops(t, "/lab")
	b.control("#scenario-1", "Run")
	f.revoke("north", "till")
	b.clickIn("#scenario-1", "Run")
	b.click("Not now")
	b.shows("#scenario-1", "no longer accepts your token")

	b.open("/")
	b.signIn(f.add("north", "monitor", tokens.Metrics), "metrics only")
	b.shows("#view", "Your token cannot read orders")
}

func TestReplacingARevokedTokenKeepsTheTypingAndTheDoubt(t *testing.T) {
	b, f, _, _ := twoShops(t, "/#/orders/77/edit")
	b.fill("/note", "Ring twice")
	b.suffer(loseAnswer)
	b.click("Save")
	b.shows("#notice", "the outcome is unknown")

	// A retry that is refused for its token says nothing of the attempt before it.
	f.revoke("north", "till")
	b.click("Retry")
	b.click("Not now")
	b.click("Retry")
	b.signIn(f.add("north", "second", tokens.All), "north · second")
	b.shows("#notice", "done (replayed)")

	b.click("Edit")
	b.fill("/note", "Knock")
	f.revoke("north", "second")
	b.click("Save")
	third := f.add("north", "third", tokens.All)
	b.signIn(third, "north · third")
	b.shows("#state", "revision 3")
	b.As(third).Get("/api/orders/77").Has("order/note", "Knock")
}

func TestOnlyTheStepsOfATokensScopesAreOffered(t *testing.T) {
	b, f, north, _ := twoShops(t, "/#/orders/77")
	b.offers("Confirm Edit", "Confirm with a date… Record payment… Record repayment… Cancel… Erase…")
	b.click("Confirm")
	b.offers("Ship… Record payment…", "Fulfill… Refund… Record repayment… Adjust… Amend… Cancel… Erase…")
	b.changeToken(f.add("north", "packer", tokens.Read|tokens.Ship), "packer")
	b.offers("Ship…", "Fulfill…")
	b.changeToken(f.add("north", "cashier", tokens.Read|tokens.Pay), "cashier")
	b.offers("Record payment…", "Record repayment…")

	b.changeToken(f.add("north", "reader", tokens.Read), "read only")
	b.shows("#steps", "Your token has no step to take here")
	for path, told := range map[string]string{"/": "cannot create orders", "/#/new": "scope write", "/#/orders/77/erase": "scope erase", "/lab": "scope write"} {
		b.open(path)
		b.shows("#view", told)
		b.lacks(`[data-writes], .scenario button, [name="/currency"]`)
	}

	// Only an order that was once confirmed can have a refund.
	b.As(north).Act(b.As(north).Create("draft", apitest.DraftWith(`"id":"78"`)), "cancel", "").Is(200)
	b.As(north).Step("cancel", "77", "cancel", 2).Is(200)
	b.open("/#/orders/78")
	b.changeToken(north, "till")
	b.offers("", "Record payment… Record repayment… Amend… Reopen… Erase…")
	b.open("/#/orders/77")
	b.click("I have reviewed revision 3")
	b.offers("Refund…", "Record payment… Record repayment… Amend… Reopen… Erase…")
}

func (b *tab) openCreateInViewer() {
	b.t.Helper()
	b.shows("#view", "Onceward", "Give up on a request")
	b.do("opening the operation", chromedp.Click(chromedp.CSS("#operations-orders-createOrder .opblock-summary-control")))
	b.shows("#operations-orders-createOrder", "Execute", "MUG-01")
}

func TestTheViewerSaysWhoItActsAs(t *testing.T) {
	b, f, _, _ := twoShops(t, "/")
	b.open("/docs")
	b.shows("#acting-as", "the owner north, with the token till")
	b.openCreateInViewer()
	b.lacks(".authorize, .authorization__btn")

	// Only a requestId at the top of the body is a key.
	const body = `{"currency":"GBP","metadata":{"requestId":"nested"}}`
	b.await(`(e => e && (e.focus(), e.select(), true))(document.querySelector(".body-param__text"))`)
	b.paste(body)
	f.revoke("north", "till")
	b.click("Execute")
	second := f.add("north", "second", tokens.All)
	b.signIn(second, "north · second")
	b.shows("#acting-as", "second")
	b.click("Execute")
	b.shows(".live-responses-table", "201", `"requestId": "nested"`)
	b.As(second).Stored(2, 2)
	b.shows(".curl-command", "Bearer YOUR_TOKEN")
	b.changeToken(f.add("north", "third", tokens.All), "north · third")
	b.forgot(second)

	b.click("Sign out")
	b.shows("#acting-as", "not signed in")
	b.openCreateInViewer()
	b.click("Execute")
	b.shows(".live-responses-table", "401")
}
