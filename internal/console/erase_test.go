package console_test

import (
	"strings"
	"testing"

	"onceward/internal/testkit/apitest"
)

func TestAReviewAfterAnErasureDoesNotBringTheCustomerBack(t *testing.T) {
	b := onOrder(t, "/edit")
	b.fill("/shipping", "2")
	b.Step("erase", "A", "erase", 1).Is(200)
	b.click("Save")
	b.click("I have reviewed revision 2")
	b.click("Save")
	b.shows("#state", "revision 3")
	b.Get("/api/orders/A").Has("order/shipping", "2.00").Has("order/customer", "")
}

const customerToErase = `"id":"A","customer":{"name":"Zebedee","email":"zebedee@example.com"},"note":"Ask for Zebedee","metadata":{"who":"Zebedee"}`

func TestTheTabKeepsNothingOfACustomerWhoIsErased(t *testing.T) {
	for name, erase := range map[string]func(*tab){
		"here": func(b *tab) {
			b.click("Erase…")
			b.click("Erase the personal data")
			b.shows("#notice", ": done")
		},
		"elsewhere": func(b *tab) {
			b.Act(b.Get("/api/orders/A"), "erase", "").Is(200)
			b.open("/#/new") // Any page finds out.
		},
	} {
		for form, status := range map[string]string{"Edit": "draft", "Amend…": "confirmed"} {
			t.Run(name+" "+form, func(t *testing.T) {
				b := newTab(t)
				b.Create("setup", apitest.DraftWith(customerToErase+`,"status":"`+status+`"`)).Is(201)
				b.open("/")
				b.search("Zebedee")
				b.click("A")
				b.click(form)
				b.fill("/note", "Zebedee has moved")
				b.click("← The order")
				erase(b)
				b.forgot("ebedee")

				b.open("/#/orders/A/" + strings.ToLower(strings.TrimSuffix(form, "…")))
				b.holds("/note", "")
				b.forgot("ebedee")
			})
		}
	}
}

func TestADoubtKeepsNothingOfACustomerWhoIsErased(t *testing.T) {
	b := newTab(t)
	b.Create("setup", apitest.DraftWith(customerToErase)).Is(201)
	b.open("/#/orders/A/edit")
	b.fill("/note", "Zebedee has moved")
	b.suffer(badGateway)
	b.click("Save")
	b.shows("#notice", "the outcome is unknown")
	b.Step("erase", "A", "erase", 1).Is(200)
	b.reload()
	b.forgot("ebedee")
	b.click("Retry")
	b.shows("#notice", "nothing was changed")
	b.Get("/api/orders/A").Has("order/revision", "2")
}

func TestEraseWarnsAndListsTheCustomersOtherOrders(t *testing.T) {
	b := newTab(t)
	b.Create("1", apitest.DraftWith(`"id":"A","customer":{"id":"C-1","email":"one@example.com"}`)).Is(201)
	b.Create("2", apitest.DraftWith(`"id":"BY-ID","customer":{"id":"C-1"}`)).Is(201)
	b.Create("3", apitest.DraftWith(`"id":"FORMER","customer":{"email":"ONE@example.com"}`)).Is(201)
	b.Edit("FORMER", 1, `"customer":{"name":"Someone else"}`).Is(200)
	b.Create("4", apitest.DraftWith(`"id":"STRANGER","customer":{"id":"C-2","email":"two@example.com"}`)).Is(201)
	b.open("/#/orders/A/erase")
	b.shows("#view", "This order is still open")
	b.lists("FORMER BY-ID")
	b.shows("#other-orders", "Formerly theirs. Now: Someone else")

	b.Step("cancel", "STRANGER", "cancel", 1).Is(200)
	b.open("/#/orders/STRANGER/erase")
	b.shows("#other-orders", "No other order")
	b.forgot("still open")
}

func TestAnErasureCanKeepTheBillingAddress(t *testing.T) {
	b := newTab(t)
	b.Create("setup", apitest.DraftWith(customerToErase+`,"billingAddress":{"name":"Invoiced"}`)).Is(201)
	b.open("/#/orders/A/erase")
	b.pick("Keep the billing address")
	b.click("Erase the personal data")
	b.shows("#notice", ": done")
	b.Get("/api/orders/A").Has("order/customer", "").Has("order/billingAddress/name", "Invoiced")
}

func TestBackFindsNoSearchAfterAnErasureOrSigningOut(t *testing.T) {
	for _, how := range []string{"Erase…", "Sign out"} {
		b, _, north, _ := twoShops(t, "/")
		b.search("northern")
		b.click("77")
		b.click(how)
		if how == "Sign out" {
			b.signIn(north, "north · till")
		} else {
			b.click("Erase the personal data")
			b.shows("#notice", ": done")
		}
		b.shows("#history", "created")
		b.back()
		b.holds("q", "")
		b.forgot("northern")
		b.await(`!JSON.stringify([navigation.entries().map(entry => entry.url), history.state]).includes("northern")`)
	}
}
