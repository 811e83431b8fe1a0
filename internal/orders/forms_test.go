package orders_test

import (
	"fmt"
	"strings"
	"testing"

	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
)

func TestAFormWithOneMeaningIsItsPlainForm(t *testing.T) {
	for sent, plain := range map[string]string{
		items(1, line("1", "19.989999999999998")):                                  items(1, line("1", `"19.99"`)),
		`"tax":0.30000000000000004,"total":0.30000000000000004`:                    `"tax":"0.30"`,
		`"discount":-2.7755575615628914e-17`:                                       `"discount":"0"`,
		items(1, line(`"2.0"`, "1")):                                               items(1, line("2", "1")),
		`"items":[{"sku":85123,"quantity":"2","unitPrice":1}]`:                     `"items":[{"sku":"85123","quantity":2,"unitPrice":1}]`,
		`"items":[{"name":"Wrap","sku":null,"quantity":1,"unitPrice":1}]`:          `"items":[{"name":"Wrap","sku":"","quantity":1,"unitPrice":1}]`,
		`"customer":{"id":42,"phone":4.4e3},"billingAddress":{"postalCode":10115}`: `"customer":{"id":"42","phone":"4400"},"billingAddress":{"postalCode":"10115"}`,
		`"customer":{"id":12345678901234567890123}`:                                `"customer":{"id":"12345678901234567890123"}`,
		`"metadata":{"gift":true,"rush":false,"weight":1.50,"none":[]}`:            `"metadata":{"gift":"true","rush":"false","weight":"1.50"}`,
		`"placedAt":"2026-03-01"`:                                                  `"placedAt":"2026-03-01T11:00:00+01:00"`,
	} {
		testkit.Equal(t, sent, encode(mustCreate(t, gbp(sent)).Contents), encode(mustCreate(t, gbp(plain)).Contents))
	}
}

func TestEveryEmptyValueIsAbsentAndClearsInAnEdit(t *testing.T) {
	full := mustCreate(t, gbp(`"customer":{"name":"N"},"billingAddress":{"city":"B"},"shippingAddress":{"city":"S"},`+items(1, line("1", "9"))+
		`,"shipping":1,"tax":1,"includedTax":1,"discount":1,"note":"n","metadata":{"a":"b"},"placedAt":"2026-01-01"`))
	bare := encode(mustCreate(t, `{"currency":"GBP"}`).Contents)
	for _, empty := range []string{`null`, `""`, `{}`, `[]`} {
		var sent []string
		for name := range strings.FieldsSeq("id status customer billingAddress shippingAddress items subtotal shipping tax includedTax discount total note metadata placedAt") {
			sent = append(sent, fmt.Sprintf("%q:%s", name, empty))
		}
		body := gbp(strings.Join(sent, ","))
		created := mustCreate(t, body)
		testkit.Equal(t, "the length of the ID made for "+empty, len(created.ID), 36)
		testkit.Equal(t, "created with "+empty, encode(created.Contents), bare)
		testkit.Equal(t, "edited with "+empty, encode(mustTake(t, full, input.Edit, body).Contents), bare)
	}
}

func TestTheOrdersAmountFollowsItsLinesShares(t *testing.T) {
	lines := func(name string, shares ...string) string {
		for i, share := range shares {
			shares[i] = fmt.Sprintf(`{"sku":"A","quantity":1,"unitPrice":10,%q:%s}`, name, share)
		}
		return `"items":[` + strings.Join(shares, ",") + `]`
	}
	for _, name := range []string{"tax", "discount"} {
		amount := func(value string) string { return fmt.Sprintf(`%q:%s`, name, value) }
		for _, c := range []struct{ created, edited, want string }{
			{lines(name, "1", "2"), `"note":"x"`, "3.00"},
			{lines(name, "1", "2") + "," + amount("2.98"), `"note":"x"`, "2.98"},
			{lines(name, "1", "2") + "," + amount("3.5"), lines(name, "4"), "4.50"},
			{lines(name, "1", "2") + "," + amount("3.5"), lines(name, "null"), "0.50"},
			{lines(name, "1", "2") + "," + amount("3.5"), amount("null"), "3.00"},
			{lines(name, "1"), lines(name, "null"), "<nil>"},
			{lines(name, "null") + "," + amount("7"), lines(name, "2"), "2.00"},
			{lines(name, "null") + "," + amount("7"), lines(name, "null", "null"), "7.00"},
		} {
			order := mustTake(t, mustCreate(t, gbp(c.created)), input.Edit, "{"+c.edited+"}")
			testkit.Equal(t, c.created+", then "+c.edited, fmt.Sprint(map[string]*orders.Amount{"tax": order.Tax, "discount": order.Discount}[name]), c.want)
		}
	}
	testkit.Equal(t, "the total with tax that is included", mustCreate(t, gbp(items(1, line("1", "12"))+`,"includedTax":2`)).Total.String(), "12.00")
}

// These are the bytes that every release gives to an order that uses nothing new.
func TestTheDocumentAndTheSummaryKeepTheirBytes(t *testing.T) {
	order := mustCreate(t, gbp(`"id":"A","metadata":{"b":"<\u2028>","a":"\"\t"},"note":"é","discount":0,"tax":1,"shipping":2,`+
		`"shippingAddress":{"country":"GB","name":"N"},"customer":{"email":"e","id":"c"},"items":[{"name":"n","unitPrice":0.125,"quantity":3,"sku":"S"}]`))
	const times = `"createdAt":"2026-05-28T20:26:40.000000Z","updatedAt":"2026-05-28T20:26:40.000000Z"}`
	const start = `{"id":"A","status":"draft","revision":1,"currency":"GBP","customer":{"id":"c","email":"e"},`
	document, _ := order.Encode()
	testkit.Equal(t, "the document", string(document), start+`"shippingAddress":{"name":"N","country":"GB"},`+
		`"items":[{"sku":"S","name":"n","quantity":3,"unitPrice":"0.125","total":"0.38"}],"subtotal":"0.38","shipping":"2.00","tax":"1.00",`+
		`"discount":"0.00","total":"3.38","note":"é","metadata":{"a":"\"\t","b":"<`+"\u2028"+`>"},`+times)
	summary, _ := order.EncodeSummary()
	testkit.Equal(t, "the summary", string(summary), start+`"total":"3.38","itemCount":1,`+times)

	_, err := orders.Decode([]byte(`{"fromALaterRelease":1,` + string(document[1:])))
	testkit.Equal(t, "a member that would be dropped is refused", err != nil, true)
}
