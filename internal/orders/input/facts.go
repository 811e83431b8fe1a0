package input

import (
	"strings"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

const linesExample = `[{"line": 1, "quantity": 2}]`

// HasReference reports whether a body has a reference, even an invalid one. The caller then hears what is wrong
// with the reference, and not that a revision is missing.
func HasReference(body jsondoc.Value) bool {
	v := body.Member("reference")
	return !blank(v) && (v.Kind() != jsondoc.String || strings.TrimSpace(v.Text()) != "")
}

func readFact(request Request, known ...string) (*stepBody, orders.Report) {
	b := readBody(request, append(known, "reference", "again")...)
	reference := b.members["reference"]
	report := orders.Report{Again: b.flag(b.members["again"]), Reference: b.checked(reference, strings.TrimSpace(b.anyCode(reference)), maxText)}
	if currency := b.members["currency"]; !blank(currency) {
		report.Currency = b.currency(currency)
	}
	return b, report
}

// Ship reads [orders.Ship].
func Ship(request Request) (orders.Step, error) {
	b, report := readFact(request, "lines", "carrier", "trackingNumber")
	if blank(b.members["lines"]) {
		b.Add("/lines", "A shipment needs at least one line, such as "+linesExample+". To ship all that is left, fulfill the order.")
	}
	return b.step(orders.Ship{
		Report: report, Lines: b.movedLines(),
		Carrier: b.text(b.members["carrier"], maxText), TrackingNumber: b.text(b.members["trackingNumber"], maxText),
	})
}

// Return reads [orders.RecordReturn].
func Return(request Request) (orders.Step, error) {
	b, report := readFact(request, "lines", "refund", "currency", "for", "taxRate", "reason")
	c := orders.RecordReturn{
		Report: report, Lines: b.movedLines(), Refund: b.unsigned(b.members["refund"], "Send what is given back, without a minus."),
		TaxRate: b.rate(b.members["taxRate"]), Reason: b.reason(),
		For: orders.Purpose(b.choice(b.members["for"], `Must be "shipping", or "order" for goodwill. For goods, send their lines.`, string(orders.ForShipping), string(orders.ForOrder))),
	}
	if c.For != "" && !c.TaxRate.IsZero() {
		b.Add("/for", `Both "for" and "taxRate" say where the rest of the refund goes. Send one of the two.`)
	}
	if c.Refund != nil && c.Refund.Sign() == 0 {
		b.Add("/refund", "Must be above zero. If no money is given back, leave it out.")
	}
	if b.Faults == nil && c.Lines == nil && c.Refund == nil {
		b.Add("", "A return needs lines, such as "+linesExample+", a refund, or both.")
	}
	return b.step(c)
}

// Pay reads an [orders.Pay] for money that came in.
func Pay(request Request) (orders.Step, error) {
	b, payment := readPayment(request, "For money that went back, use repay.")
	return b.step(payment)
}

// Repay reads an [orders.Pay] for money that went back.
func Repay(request Request) (orders.Step, error) {
	b, payment := readPayment(request, "Send what went back, without a minus.")
	payment.Amount = payment.Amount.Negated()
	return b.step(payment)
}

func readPayment(request Request, ifNegative string) (*stepBody, orders.Pay) {
	b, report := readFact(request, "amount", "currency", "method")
	payment := orders.Pay{Report: report, Method: b.text(b.members["method"], maxText)}
	switch amount := b.unsigned(b.members["amount"], ifNegative); {
	case blank(b.members["amount"]), amount != nil && amount.Sign() == 0:
		b.Add("/amount", `Send the amount that moved, above zero, such as "12.50".`)
	case amount != nil:
		payment.Amount = *amount
	}
	return b, payment
}

func (b *stepBody) movedLines() (lines []orders.Line) {
	b.eachLine([]string{"line", "quantity"}, func(number int64, v jsondoc.Value) {
		line := orders.Line{Number: number}
		if quantity := v.Member("quantity"); b.required(v, "quantity", quantity, "Every line needs a quantity.") {
			line.Quantity = b.wholeNumber(quantity, 1, orders.MaxQuantity, " Only whole units can be shipped or returned.")
		}
		lines = append(lines, line)
	})
	return lines
}

// eachLine calls read for each object in "lines", with the number of the order's line that it names.
func (b *stepBody) eachLine(known []string, read func(number int64, v jsondoc.Value)) {
	lines := b.members["lines"]
	switch count := lines.Len(); {
	case blank(lines):
		return
	case lines.Kind() != jsondoc.Array:
		b.fault(lines, "Must be an array, such as "+linesExample+".")
		return
	case count > orders.MaxItems:
		b.fault(lines, "Has %d lines, but an order has at most %d, and at most %d among its shipments and returns. Name each line once.", count, orders.MaxItems, orders.MaxLines)
		return
	}
	seen := map[int64]bool{}
	for _, v := range lines.Elements() {
		if v.Kind() != jsondoc.Object {
			b.fault(v, "Must be an object with line and quantity.")
			continue
		}
		var number int64
		if sent := v.Member("line"); b.required(v, "line", sent, "Name the order's line by its number, counted from 1.") {
			number = b.wholeNumber(sent, 1, orders.MaxItems, " Lines are counted from 1.")
		}
		read(number, v)
		b.objectWith(v, known)
		if number != 0 && seen[number] {
			b.fault(v.Member("line"), "Line %d is named twice. Name it once, with its whole quantity.", number)
		}
		seen[number] = true
	}
}
