package input

import (
	"slices"
	"strings"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

var adjustable = []string{"lines", "add", "shipping", "shippingTaxRate", "calculateTax", "tax", "includedTax", "discount", "shippingAddress", "billingAddress"}

// Adjust reads [orders.Adjust].
func Adjust(request Request) (orders.Step, error) {
	b := readBody(request, slices.Concat(adjustable, []string{"total", "keepRefunds"})...)
	var a orders.Adjust
	b.eachLine([]string{"line", "quantity", "taxRate", "tax", "includedTax", "discount"}, func(number int64, v jsondoc.Value) {
		a.Lines = append(a.Lines, b.adjustedLine(number, v))
	})
	a.Add = b.items(b.members["add"], &a.Stated)
	a.Shipping, a.ShippingTaxRate = b.amount(b.members["shipping"]), b.rate(b.members["shippingTaxRate"])
	a.Tax, a.IncludedTax, a.Discount = b.amount(b.members["tax"]), b.amount(b.members["includedTax"]), b.amount(b.members["discount"])
	if v := b.members["calculateTax"]; !blank(v) {
		a.CalculateTax = orders.Replace(b.calculation(v))
	}
	if v := b.members["shippingAddress"]; !blank(v) {
		a.ShippingAddress = orders.Replace(b.address(v))
	}
	if v := b.members["billingAddress"]; !blank(v) {
		a.BillingAddress = orders.Replace(b.address(v))
	}
	a.KeepRefunds = b.flag(b.members["keepRefunds"])
	a.Stated.Total = b.stated(b.members["total"])
	if !slices.ContainsFunc(adjustable, func(name string) bool { return !blank(b.members[name]) }) {
		b.Add("", "Send at least one member to adjust: %s. To remove an amount, send 0.", strings.Join(adjustable, ", "))
	}
	return b.step(a)
}

func (r *reader) adjustedLine(number int64, v jsondoc.Value) orders.AdjustedLine {
	line := orders.AdjustedLine{
		Number: number, TaxRate: r.rate(v.Member("taxRate")),
		Tax: r.amount(v.Member("tax")), IncludedTax: r.amount(v.Member("includedTax")), Discount: r.amount(v.Member("discount")),
	}
	if quantity := v.Member("quantity"); !blank(quantity) {
		line.Quantity = new(r.wholeNumber(quantity, 0, orders.MaxQuantity, " Send the new quantity, not the difference."))
	} else if line == (orders.AdjustedLine{Number: number}) {
		r.required(v, "quantity", quantity, "Send the line's new quantity, or its taxRate, tax, includedTax or discount.")
	}
	return line
}

// AmendShipment reads [orders.AmendShipment].
func AmendShipment(request Request) (orders.Step, error) {
	b := readUndated(request, "carrier", "trackingNumber")
	replacement := func(name string) orders.Replacement[string] {
		return orders.Replacement[string]{Sent: b.members[name].Kind() != jsondoc.Absent, Value: b.text(b.members[name], maxText)}
	}
	c := orders.AmendShipment{Number: request.Movement, Carrier: replacement("carrier"), TrackingNumber: replacement("trackingNumber")}
	if !c.Carrier.Sent && !c.TrackingNumber.Sent {
		b.Add("", "Send carrier, trackingNumber, or both.")
	}
	return b.step(c)
}

// ReverseShipment reads [orders.ReverseShipment].
func ReverseShipment(request Request) (orders.Step, error) {
	b := readBody(request, "reason")
	return b.step(orders.ReverseShipment{Number: request.Movement, Reason: b.reason()})
}

// ReverseReturn reads [orders.ReverseReturn].
func ReverseReturn(request Request) (orders.Step, error) {
	b := readBody(request, "reason")
	return b.step(orders.ReverseReturn{Number: request.Movement, Reason: b.reason()})
}

// ReversePayment reads [orders.ReversePayment].
func ReversePayment(request Request) (orders.Step, error) {
	b := readBody(request, "reason")
	return b.step(orders.ReversePayment{Number: request.Movement, Reason: b.reason()})
}
