package search

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"onceward/internal/orders"
	"onceward/internal/testkit"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties()
	m.Run()
}

// holding returns the ways to put a text into each searchable member.
var holding = map[string]func(*orders.Order, string){
	"id":        func(o *orders.Order, text string) { o.ID = text },
	"name":      func(o *orders.Order, text string) { o.Customer.Name = text },
	"phone":     func(o *orders.Order, text string) { o.Customer.Phone = text },
	"postcode":  func(o *orders.Order, text string) { o.BillingAddress.PostalCode = text },
	"sku":       func(o *orders.Order, text string) { o.Items = []orders.Item{{SKU: text}} },
	"metadata":  func(o *orders.Order, text string) { o.Metadata = map[string]string{"m": text} },
	"tracking":  func(o *orders.Order, text string) { o.Shipments = []orders.Shipment{{TrackingNumber: text}} },
	"reference": func(o *orders.Order, text string) { o.Payments = []orders.Payment{{Reference: text}} },
}

func finds(typed, member, stored string) bool {
	var order orders.Order
	holding[member](&order, stored)
	return Parse(typed).Matches(TextsOf(&order).Words())
}

func TestWhatPeopleType(t *testing.T) {
	for _, c := range []struct{ member, stored, found, missed string }{
		{"postcode", "LS1 4AP", "LS14AP|l s1-4ap|4ap", "LS14|LS1 4AQ"},
		{"postcode", "N19GU", "N1 9GU", "N1"},
		{"phone", "020 7946 0123", "02079460123|(020) 79460123|7946", "0207946"},
		{"tracking", "1Z999AA1", "1z 999 aa1", "1z"},
		{"id", "INV-000482", "482|inv000482|000482", "48|0482"},
		{"name", "Anna Lee", "lee anna", "ann a|annalee|ann"},
		{"name", "Niamh O'Dwyer", "ODwyer|niamh odwyer|o’dwyer|dwyer|Oʼdwyer", "odwy"},
		{"name", "Niamh ODwyer", "niamh o'dwyer", "dwyer"},
		{"name", "Søren Łukasz Đặng Işık Kjær", "soren|lukasz dang|isik KJAER", "sren"},
		{"name", "Soren Kjaer", "Søren Kjær", ""},
		{"name", "Straße ΟΔΟΣ Zoë", "STRASSE|οδός|Zoe\u0308", ""},
		{"name", "ＡＢＣ ﾔﾏﾀﾞ", "abc|ヤマダ", ""},
		{"name", "Schwarz\u00adkopf", "schwarzkopf|kopf", ""},
		{"name", "Schwarzkopf", "schwarz\u200bkopf", "kopf"},
		{"name", "Acme™ 12½", "acme|12", ""},
		{"name", "山田太郎 김민수 สมชาย", "山田|山田 太郎|田太|민수|ชาย", "山本|미"},
		{"reference", "pi_3Nx", "pi_3nx|3NX", "pi3nx"},
		{"sku", `"a"* AND NEAR(b)`, "and near|-a", "or"},
	} {
		for typed := range strings.SplitSeq(c.found, "|") {
			testkit.Equal(t, typed+" finds "+c.stored, finds(typed, c.member, c.stored), true)
		}
		for typed := range strings.SplitSeq(c.missed, "|") {
			testkit.Equal(t, typed+" finds "+c.stored, finds(typed, c.member, c.stored), false)
		}
	}
	testkit.Equal(t, "spellings of signs alone", len(Parse("-*_\x00")), 0)
}

func TestAnOrderIsFoundByEachValueTypedWholeAndByEachOfItsWords(t *testing.T) {
	letters := rapid.OneOf(rapid.RuneFrom([]rune("ab0 '-\u00ad\u0301øİß™")), rapid.RuneFrom(nil, unicode.L, unicode.M, unicode.N, unicode.Cf, unicode.S))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(letters, 1, 200, -1).Draw(t, "text")
		for member := range holding {
			for _, typed := range append(written(text), text) {
				if Parse(typed) != nil && !finds(typed, member, text) {
					t.Fatalf("%q does not find the %s %q", typed, member, text)
				}
			}
		}
	})
}

func TestAnOrdersWordsAreBoundedAndItsCustomerComesFirst(t *testing.T) {
	order := orders.Order{ID: "A", Contents: orders.Contents{Customer: orders.Customer{Name: "Søren"}, Metadata: map[string]string{}}}
	for i := range 6000 {
		order.Metadata[fmt.Sprint(i)] = fmt.Sprint("m", i)
		order.Items = append(order.Items, orders.Item{SKU: fmt.Sprintf("a%[1]d b%[1]d c%[1]d", i)})
	}
	words := TextsOf(&order).Words()
	testkit.Equal(t, "personal words, with the joined ID, and those of SKUs", [2]int{len(words.Personal), len(words.SKUs)}, [2]int{5001, 15_000})
	testkit.Equal(t, "the customer is found", Parse("soren a0").Matches(words), true)
}

func TestCustomersAreComparedWithoutWhatCannotBeSeen(t *testing.T) {
	testkit.Equal(t, "an address", Email(" Wei\u200bSS@Example.DE\u00a0"), Email("weiss@example.de"))
	testkit.Equal(t, "ß and its capital", Email("weiß"), Email("WEIẞ"))
	testkit.Equal(t, "ß is ss, or ı is i", Email("weiß") == Email("weiss") || Email("ı") == Email("i"), false)
	testkit.Equal(t, "an ID", CustomerID("\ufeff C-1 \u200b"), "C-1")
}

// Stored indexes hold these words, and lose one only if it is worked out again in the same way.
// If this fails, as after an upgrade of Go, add a migration that rebuilds them, and then change the values.
func TestWhatCountsAsAWordHasNotChanged(t *testing.T) {
	testkit.Equal(t, "the versions of Unicode", fmt.Sprint(unicode.Version, " ", norm.Version, " ", cases.UnicodeVersion), "15.0.0 15.0.0 15.0.0")
	digest := sha256.New()
	for c := range rune(0x3400) {
		text := "a" + string(c) + "0"
		_, _ = fmt.Fprintln(digest, Parse(text), Email(text))
	}
	testkit.Equal(t, "the words of a sample of characters", fmt.Sprintf("%.8x", digest.Sum(nil)), "887387ba6e5dc375")
}
