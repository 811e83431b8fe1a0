package ledger_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"strings"

	"pgregory.net/rapid"

	"onceward/internal/fault"
	"onceward/internal/ledger"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/testkit/ordertest"
)

// A walk is one random order, the steps that it has taken, and their entries. Each step is held to the model.
type walk struct {
	t        *rapid.T
	digits   int
	order    *orders.Order
	parsed   *model // Of order, once it has been asked for.
	standing ledger.Standing
	entries  []ledger.Entry
	seen     map[string]bool // The kinds of outcome that walks have come across.
}

func pick[T any](w *walk, choices ...T) T { return rapid.SampledFrom(choices).Draw(w.t, "choice") }
func (w *walk) number(most int) int       { return rapid.IntRange(1, most).Draw(w.t, "number") }

func (w *walk) written(amount cents) string {
	return `"` + big.NewRat(int64(amount), []int64{1, 10, 100, 1000}[w.digits]).FloatString(w.digits) + `"`
}

// amount returns up to so many minor units.
func (w *walk) amount(most int) string { return w.written(cents(w.number(most))) }

// maybe returns a member, or nothing.
func (w *walk) maybe(name, value string) string {
	return pick(w, "", "", fmt.Sprintf(`,%q:%s`, name, value))
}

func (w *walk) rate() string { return pick(w, `"0"`, `"7"`, `"19"`) }

func (w *walk) item(calculated bool) string {
	quantity, price := w.number(4), cents(pick(w, 0, 99+w.number(900), 1000-w.number(900)))
	at := func(percent, whole cents) string { return w.written(price * cents(quantity) * percent / whole) }
	tax := pick(w, "", `,"taxRate":"0"`, `,"taxRate":"7","tax":`+at(6, 100), `,"taxRate":"19","includedTax":`+at(16, 119), `,"tax":`+w.amount(50))
	if calculated {
		tax = `,"taxRate":` + w.rate()
	}
	return fmt.Sprintf(`{"sku":"A","quantity":%d,"unitPrice":%s%s%s}`, quantity, w.written(price), tax, w.maybe("discount", w.amount(40)))
}

func (w *walk) address() string {
	return fmt.Sprintf(`"%sAddress":{"country":%q}`, pick(w, "billing", "shipping"), pick(w, "de", " DEU", "Germany", "FR", ""))
}

// begin draws confirmed orders until one is accepted.
func begin(t *rapid.T) *walk {
	w := &walk{t: t, seen: map[string]bool{}}
	code := pick(w, "JPY", "GBP", "KWD")
	w.digits = map[string]int{"JPY": 0, "GBP": 2, "KWD": 3}[code]
	for {
		taxes := pick(w, `,"calculateTax":"added"`, `,"calculateTax":"included"`, "", w.maybe("tax", w.amount(150))+w.maybe("includedTax", w.amount(100)))
		items := make([]string, w.number(4))
		for i := range items {
			items[i] = w.item(strings.Contains(taxes, "calculate"))
		}
		body := fmt.Sprintf(`{"currency":%q,"status":"confirmed",%s,"items":[%s]%s%s%s}`, code, w.address(), strings.Join(items, ","), taxes,
			pick(w, "", `,"shipping":`+w.amount(500)+w.maybe("shippingTaxRate", w.rate()), `,"shippingTaxRate":"19","shipping":`+w.amount(500)), w.maybe("discount", w.amount(1500)))
		if change, err := ordertest.Create(body, ordertest.Now); err == nil {
			w.accept(change)
			return w
		}
	}
}

func parse[T model | modelReturn](w *walk, text string) *T {
	parsed := new(T)
	if err := json.Unmarshal([]byte(text), parsed); err != nil {
		w.t.Fatalf("%s: %v", text, err)
	}
	return parsed
}

func document(o *orders.Order) string {
	encoded, _ := o.Encode()
	return string(encoded)
}

func (w *walk) model() *model {
	if w.parsed == nil {
		w.parsed = parse[model](w, document(w.order))
	}
	return w.parsed
}

func (w *walk) must(holds bool, format string, values ...any) {
	if !holds {
		w.t.Fatalf("%s\nin %s", fmt.Sprintf(format, values...), document(w.order))
	}
}

func (w *walk) accept(change orders.Change) {
	for i := range change {
		w.entries = append(w.entries, w.standing.Advance(&change[i].Order, change[i].Event, false)...)
	}
	w.order, w.parsed = change.Order(), nil
}

func object(members string) string { return "{" + strings.TrimPrefix(members, ",") + "}" }

// take returns the pointers and the codes of a refusal, or "". Either way, the revision before must stay as it was.
func (w *walk) take(read input.StepReader, members string) (refusal string) {
	before := w.order
	was := document(before)
	change, err := ordertest.Take(before, read, object(members), ordertest.Confirmed)
	w.must(document(before) == was, "%s changed the revision before it, %s", members, was)
	if err == nil {
		w.accept(change)
		return ""
	}
	for _, f := range fault.In(err) {
		refusal += *f.Pointer + " "
		w.seen[string(f.Code)] = true
	}
	return cmp.Or(strings.TrimSpace(refusal), "refused")
}

func (w *walk) try(read input.StepReader, members string) bool { return w.take(read, members) == "" }

func (w *walk) lines(least int) string {
	return fmt.Sprintf(`"lines":[{"line":%d,"quantity":%d}]`, w.number(len(w.order.Items)), w.number(3)-1+least)
}

func (w *walk) reference() string { return w.maybe("reference", fmt.Sprint(w.number(3))) }

// shippedLines names some of the units that can come back.
func (w *walk) shippedLines() string {
	var lines []string
	for i, shipped := range w.order.Shipped() {
		if left := int(shipped - w.order.Returned()[i]); left > 0 && pick(w, true, false) {
			lines = append(lines, fmt.Sprintf(`{"line":%d,"quantity":%d}`, i+1, w.number(left)))
		}
	}
	return `"lines":[` + strings.Join(lines, ",") + "]"
}

func (w *walk) refund() {
	before, members := w.model(), w.shippedLines()
	worth, sales := total(before.goodsOf(*parse[modelReturn](w, object(members))).values), total(before.sales().grosses())
	amount := max(1, pick(w, worth, worth+cents(w.number(3)), cents(w.number(300)), 200+cents(w.number(900)), worth+value(before.Shipping), sales))
	members += `,"refund":` + w.written(amount) + pick(w, "", "", `,"for":"order"`, `,"for":"shipping"`, `,"taxRate":`+w.rate())

	want, wantRefusal := before.divide(*parse[modelReturn](w, object(members)))
	refusal := w.take(input.Return, members)
	if strings.Contains(refusal, "/taxRate") { // The order has no such rate.
		return
	}
	w.must(refusal == wantRefusal, "%s is refused at %q, and by the model at %q", members, refusal, wantRefusal)
	if refusal == "" {
		got := w.model().Returns[len(before.Returns)].parts()
		w.must(maps.Equal(got, want), "%s took %v, and by the model %v", members, got, want)
	}
}

func (w *walk) adjust() {
	before, line := w.model(), fmt.Sprintf(`"lines":[{"line":%d,`, w.number(len(w.order.Items)))
	members := pick(w,
		w.lines(0), w.lines(1), `"add":[`+w.item(before.CalculateTax != "")+`]`, line+`"discount":`+w.amount(90)+`}]`,
		line+`"taxRate":`+w.rate()+w.maybe(pick(w, "tax", "includedTax"), w.amount(9))+`}]`, line+`"tax":`+w.amount(9)+`}]`,
		`"shipping":`+w.amount(500), `"shippingTaxRate":`+w.rate(), `"calculateTax":`+pick(w, `"added"`, `"included"`, `"none"`), w.address(),
	) + w.maybe("discount", pick(w, `"0"`, w.amount(400))) + pick(w, "", "", "", w.maybe("tax", w.amount(150)))
	_, unasked := ordertest.Take(w.order, input.Adjust, object(members), ordertest.Confirmed)
	if !w.try(input.Adjust, members+`,"keepRefunds":true`) {
		return
	}

	sent, after := parse[model](w, object(members)), w.model()
	asked := strings.Contains(fmt.Sprint(unasked), "/keepRefunds")
	w.seen["refund_may_overlap"] = w.seen["refund_may_overlap"] || asked
	w.must(asked == before.asksToKeepRefunds(sent, after) && asked == (unasked != nil), "%s got %v, on %+v", members, unasked, before)
	for i, item := range before.Items {
		given, is := sent.sentFor(i), after.Items[i]
		tax, included := cmp.Or(given.Tax, new(before.scaledTax(after, i, value(item.Tax)))), cmp.Or(given.IncludedTax, new(before.scaledTax(after, i, value(item.IncludedTax))))
		w.must(after.CalculateTax != "" || value(is.Tax) == *tax && value(is.IncludedTax) == *included, "after %s, line %d should have %d and %d", members, i+1, *tax, *included)
	}
}

func (w *walk) cancel() {
	m := w.model()
	asks := m.Status == "confirmed" && len(m.Shipments) > 0 && m.hasRefundBeyondLines()
	w.must((w.take(input.Cancel, "") == "/keepRefunds") == asks, "the model says %v to asking about a cancel", asks)
	w.must(!asks || w.try(input.Cancel, `"keepRefunds":true`), "keepRefunds does not answer the question")
}

func (w *walk) amend() {
	before, members := w.model(), w.address()
	after := parse[model](w, strings.TrimSuffix(document(w.order), "}")+","+members+"}") // The later member wins.
	isTaxed := false
	for rate, sale := range before.sales() {
		isTaxed = isTaxed || rate != "" || sale.tax > 0
	}
	asks := isTaxed && before.country() != "" && before.country() != after.country()
	refusal := w.take(input.Amend, members)
	w.must(refusal == "refused" || (refusal != "") == asks, "%s is refused at %q", members, refusal)
}

func (w *walk) step() {
	n := fmt.Sprintf(`"n":%d`, w.number(3))
	ship := func() { w.try(input.Ship, w.lines(1)+w.reference()) }
	pick(w, ship, w.refund, w.adjust, ship, w.refund, w.adjust, w.cancel, w.amend,
		func() { w.try(input.Return, w.shippedLines()+w.reference()) },
		func() {
			w.try(pick[input.StepReader](w, input.Pay, input.Repay), `"amount":`+w.amount(3)+w.reference())
		},
		func() { w.try(pick[input.StepReader](w, input.Fulfill, input.Reopen, input.Erase), "") },
		func() {
			w.try(pick[input.StepReader](w, input.ReverseShipment, input.ReverseReturn, input.ReversePayment), n)
		},
	)()
}

func (w *walk) cents(a orders.Amount) cents {
	var c cents
	w.must(c.UnmarshalJSON([]byte(a.String())) == nil, "%s is no amount", a)
	return c
}

func (w *walk) checkEntries() {
	m, booked := w.model(), map[string]byRate{}
	var paid, wantPaid cents
	for _, e := range w.entries {
		if booked[e.Country] == nil {
			booked[e.Country] = byRate{}
		}
		booked[e.Country].add(e.TaxRate.String(), w.cents(e.Gross), w.cents(e.Tax))
		paid += w.cents(e.Paid)
		w.must(w.cents(e.Net) == w.cents(e.Gross)-w.cents(e.Tax) && (e.Gross.Sign() != 0 || e.Tax.Sign() != 0 || e.Paid.Sign() != 0), "the entry %+v is wrong in itself", e)
	}
	sales := m.sales()
	w.must(maps.Equal(booked[m.country()].withoutZeros(), sales), "the entries add up to %v, and the model's sales are %v", booked, sales)
	for country, sums := range booked {
		w.must(country == m.country() || len(sums.withoutZeros()) == 0, "%q has %v left", country, sums)
	}
	for _, payment := range m.Payments {
		wantPaid += payment.Amount
	}
	w.must(paid == wantPaid, "the entries have %d paid", paid)
	w.must(w.order.Paid == nil || w.cents(*w.order.Balance) == total(sales.grosses())-paid, "the balance is not %v less %d", sales, paid)
	w.must(m.taxFault() == "", "%s", m.taxFault())
}

func (w *walk) checkMovements() {
	o, seen := w.order, map[string]bool{}
	complete := true
	for i, item := range o.Items {
		if o.Returned()[i] > o.Shipped()[i] || o.Shipped()[i] > item.Quantity {
			w.t.Fatalf("line %d has %d ordered, %d shipped and %d returned", i+1, item.Quantity, o.Shipped()[i], o.Returned()[i])
		}
		complete = complete && o.Shipped()[i] == item.Quantity
	}
	if o.Status != orders.Cancelled && complete != (o.Status == orders.Fulfilled) {
		w.t.Fatalf("it is %s with %v shipped", o.Status, o.Shipped())
	}
	once := func(kind, reference string) {
		if reference != "" && seen[kind+reference] {
			w.t.Fatalf("the %s %s is there twice", kind, reference)
		}
		seen[kind+reference] = true
	}
	for _, m := range o.Shipments {
		once("shipment", m.Reference)
	}
	for _, m := range o.Returns {
		once("return", m.Reference)
	}
	for _, m := range o.Payments {
		once(fmt.Sprint("payment ", m.Amount.Sign()), m.Reference)
	}
}
