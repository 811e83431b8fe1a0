package orders_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"onceward/internal/fault"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit"
	"onceward/internal/testkit/ordertest"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties()
	m.Run()
}

func create(body string) (orders.Order, error) {
	change, err := ordertest.Create(body, ordertest.Now)
	if err != nil {
		return orders.Order{}, err
	}
	return *change.Order(), nil
}

// take runs a step on an order that has been confirmed unless it is a draft.
func take(order orders.Order, read input.StepReader, body string) (orders.Change, error) {
	return ordertest.Take(&order, read, body, ordertest.Confirmed)
}

func edit(order orders.Order, body string) (orders.Change, error) {
	return take(order, input.Edit, body)
}

func mustCreate(t *testing.T, body string) orders.Order {
	t.Helper()
	order, err := create(body)
	testkit.Must(t, err)
	return order
}

func mustTake(t *testing.T, order orders.Order, read input.StepReader, body string) orders.Order {
	t.Helper()
	change, err := take(order, read, body)
	testkit.Must(t, err)
	return *change.Order()
}

func encode[T any](value T) string {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func pointers(err error) string {
	var found []string
	for _, f := range fault.In(err) {
		found = append(found, *f.Pointer)
	}
	return strings.Join(found, " ")
}

func gbp(members string) string { return `{"currency":"GBP",` + members + `}` }

func line(quantity, unitPrice string) string {
	return `{"sku":"A","quantity":` + quantity + `,"unitPrice":` + unitPrice + `}`
}

func items(count int, line string) string {
	return `"items":[` + strings.Repeat(line+",", count-1) + line + `]`
}

func text(length int) string { return `"` + strings.Repeat("🔑", length) + `"` }

func metadata(names int) string {
	pairs := make([]string, names)
	for i := range pairs {
		pairs[i] = fmt.Sprintf(`"%d":"x"`, i)
	}
	return `"metadata":{` + strings.Join(pairs, ",") + `}`
}

var wrongInputs = []struct{ body, at, says string }{
	{`{}`, "/currency", "needs a currency"},
	{`{"currency":""}`, "/currency", "ISO 4217"},
	{`{"currency":"ABC"}`, "/currency", "ISO 4217"},
	{`{"currency":"uſd"}`, "/currency", "ISO 4217"},
	{`{"Currency":"GBP"}`, "/Currency /currency", `write "currency"`},
	{gbp(`"subtotal":1`), "/subtotal", `the computed one is "0.00"`},
	{gbp(`"customer":{"a/b":1,"id":7.5}`), "/customer/a~1b /customer/id", "id, name, company, email"},
	{gbp(`"shippingAddress":[1]`), "/shippingAddress", "object"},
	{gbp(`"id":" a"`), "/id", "white space"},
	{gbp(`"id":".."`), "/id", `not "." or ".."`},
	{gbp(`"id":"a\tb"`), "/id", "control characters"},
	{gbp(`"id":-12`), "/id", "string"},
	{gbp(`"id":true`), "/id", "string"},
	{gbp(`"placedAt":"2026-03-01T09:30:00"`), "/placedAt", "offset"},
	{gbp(`"placedAt":"2026-02-30"`), "/placedAt", "Write a date"},
	{gbp(`"placedAt":1772357400`), "/placedAt", "Write a date"},
	{gbp(items(1, line("1", "3.3333333333333335"))), "/items/0/unitPrice", "6 decimals"},
	{gbp(items(1, line("1", `"19.989999999999998"`))), "/items/0/unitPrice", "6 decimals"},
	{gbp(items(1, line("1", "1e-400"))), "/items/0/unitPrice", "6 decimals"},
	{gbp(`"items":[{"sku":"A","quantity":1,"unitPrice":1,"discount":1.01}]`), "/items/0/discount", "at most the line's total, 1.00"},
	{gbp(`"tax":0.48,"items":[{"sku":"A","quantity":1,"unitPrice":1,"tax":0.5}]`), "/tax", "at least 0.49"},
	{gbp(`"id":"` + strings.Repeat("a", 101) + `"`), "/id", "1 to 100"},
	{gbp(`"status":"fulfilled"`), "/status", `"draft" or "confirmed"`},
	{gbp(`"note":"a\u0000"`), "/note", "U+0000"},
	{gbp(`"note":"a\u0085"`), "/note", "U+0085"},
	{gbp(`"note":` + text(5001)), "/note", "5000"},
	{gbp(`"customer":{"name":` + text(256) + `}`), "/customer/name", "255"},
	{gbp(`"metadata":{"a":[1],"\u0007":"x","c":` + text(501) + `}`), "/metadata/a /metadata/\a /metadata/c", "500"},
	{gbp(metadata(51)), "/metadata", "50"},
	{gbp(`"items":"many"`), "/items", "array"},
	{gbp(items(5001, "0")), "/items", "5000"},
	{gbp(`"items":[null,{}]`), "/items/0 /items/1/sku /items/1/quantity /items/1/unitPrice", "needs a sku"},
	{gbp(items(1, line(`"1,250"`, "1"))), "/items/0/quantity", "no comma"},
	{gbp(items(1, line("1.5", "1"))), "/items/0/quantity", "price a smaller unit"},
	{gbp(items(1, line("1000001", "1"))), "/items/0/quantity", "1000000"},
	{gbp(items(1, line("1", `"2,55"`))), "/items/0/unitPrice", `such as "2.55"`},
	{gbp(items(1, line("1", `"0.0000001"`))), "/items/0/unitPrice", "6 decimals"},
	{gbp(items(1, line("1", "1e12"))), "/items/0/unitPrice", "10^12"},
	{gbp(items(1, line("1", "1e99999999999999999999"))), "/items/0/unitPrice", "10^12"},
	{gbp(items(1, line("1", strings.Repeat("9", 1<<20)))), "/items/0/unitPrice", "10^12"},
	{gbp(`"shipping":"1e2","tax":"NaN","discount":"."`), "/shipping /tax /discount", "digits"},
	{gbp(`"shipping":" 1","tax":"+1","discount":true`), "/shipping /tax /discount", "digits"},
	{gbp(`"shipping":-0.01,"tax":"-1","discount":"-0"`), "/shipping /tax /discount", "negative"},
	{`{"currency":"JPY","tax":"0.5"}`, "/tax", "finer than JPY"},
	{gbp(items(1, line("1000000", "1e9"))), "/items/0", "10^15"},
	{gbp(items(5000, line("1000000", "999999999.99"))), "/items", "10^15"},
	{gbp(items(1, line("1000000", "999999999.99")) + `,"tax":10000`), "/total", "10^15"},
	{gbp(`"tax":"0.30","total":0.3001`), "/total", `"0.3001", but the computed one is "0.30"`},
	{gbp(`"items":[{"sku":"A","quantity":2,"unitPrice":1,"total":"2.01"}]`), "/items/0/total", `"2.01", but the computed one is "2.00"`},
	{gbp(items(1, line("0", "1")) + `,"tax":"0.001","id":"a ","total":99`), "/items/0/quantity /id /tax", "whole number"},
}

func TestWrongValuesAreNamedTogetherWithTheirFix(t *testing.T) {
	for _, wrong := range wrongInputs {
		_, err := create(wrong.body)
		if !errors.Is(err, fault.ErrInvalid) || pointers(err) != wrong.at || !strings.Contains(details(err), wrong.says) {
			t.Errorf("%.80s: got %.300v; want %q at %s", wrong.body, err, wrong.says, wrong.at)
		}
	}
	_, err := create(gbp(items(5000, "{}")))
	testkit.Equal(t, "faults reported", len(strings.Fields(pointers(err))), 50)
}

func TestValuesAtTheLimitsAreAccepted(t *testing.T) {
	for _, body := range []string{
		gbp(`"id":"` + strings.Repeat("a", 100) + `","note":` + text(5000) + `,"customer":{"name":` + text(255) + `},` + metadata(50)),
		gbp(items(5000, line("1000000", `"0.000001"`)) + `,"total":5000`),
		gbp(`"shipping":"999999999999.990000000","tax":".5","discount":"5."`),
		gbp(`"discount":1,"total":"-1.00"`),
		`{"currency":"CLF",` + items(1, line("1000000", "999999999.999999")) + `,"tax":0.9999,"total":"999999999999999.9999"}`,
	} {
		if _, err := create(body); err != nil {
			t.Errorf("%.80s: %v", body, err)
		}
	}
}

func TestAbsentMembersAreLeftOutAndZeroIsNot(t *testing.T) {
	order, err := create(`{"currency":"gbp","id":null,"status":"","customer":{"id":""},"shippingAddress":{},"items":null,
		"shipping":"","tax":0,"discount":null,"total":null,"note":" a\t\r\n","metadata":{"a":"","b":null}}`)
	testkit.Must(t, err)
	testkit.Equal(t, "contents", encode(order.Contents), `{"currency":"GBP","items":[],"subtotal":"0.00","tax":"0.00","total":"0.00","note":" a\t\r\n"}`)
}

func TestAnEditReplacesWholeMembersAndPricesAgain(t *testing.T) {
	order, err := create(gbp(items(1, line("3", "2.5")) + `,"customer":{"id":"c","name":"N"},"shipping":4,"tax":"0.50","note":"n"`))
	testkit.Must(t, err)
	before := encode(order)

	_, err = edit(order, `{"currency":"JPY"}`)
	testkit.Equal(t, "finer than the new currency", pointers(err), "/tax")
	_, err = edit(order, `{"currency":null}`)
	testkit.Equal(t, "what cannot be cleared", pointers(err), "/currency")
	_, err = edit(order, `{"note":"n","id":"x","status":"confirmed","revision":2,"createdAt":"2026-01-01","erasedAt":"2026-01-01"}`)
	testkit.Equal(t, "what cannot be changed", pointers(err), "/id /status /revision /createdAt /erasedAt")

	change, err := edit(order, `{"currency":"JPY","tax":null,"note":"","customer":{"email":"e"},"total":12}`)
	testkit.Must(t, err)
	testkit.Equal(t, "contents", encode(change.Order().Contents),
		`{"currency":"JPY","customer":{"email":"e"},"items":[{"sku":"A","quantity":3,"unitPrice":"2.5","total":"8"}],"subtotal":"8","shipping":"4","total":"12"}`)
	testkit.Equal(t, "the old revision", encode(order), before)
}

func TestAnOrderOutlivesItsCurrency(t *testing.T) {
	var order orders.Order
	testkit.Must(t, json.Unmarshal([]byte(`{"id":"A","status":"draft","revision":1,"currency":"DEM","items":[],"subtotal":"0.00","total":"0.00"}`), &order))
	change, err := edit(order, `{"tax":"1.5"}`)
	testkit.Must(t, err)
	testkit.Equal(t, "total", change.Order().Total.String(), "1.50")
}

func FuzzAnAcceptedOrderIsStoredFaithfully(f *testing.F) {
	for _, wrong := range wrongInputs {
		if len(wrong.body) < 200 {
			f.Add(wrong.body)
		}
	}
	f.Add(gbp(items(2, line("3.0", `"0.335"`)) + `,"discount":9,"metadata":{"é":"<b>"}`))
	f.Fuzz(func(t *testing.T, body string) {
		if _, err := jsondoc.Parse([]byte(body)); err != nil {
			return
		}
		order, err := create(body)
		if err != nil {
			testkit.Equal(t, "the refusal names a place", pointers(err) != "", true)
			return
		}
		var read orders.Order
		testkit.Must(t, json.Unmarshal([]byte(encode(order)), &read))
		testkit.Equal(t, "the order read back", encode(read), encode(order))
	})
}

// details joins what an error and each of its faults say.
func details(err error) string {
	said := fmt.Sprint(err)
	for _, f := range fault.In(err) {
		said += " " + f.Detail + " (" + string(f.Code) + ")"
	}
	return said
}
