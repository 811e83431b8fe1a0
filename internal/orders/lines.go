package orders

import (
	"fmt"

	"onceward/internal/jsondoc"
)

// A Line is some units of one item, in a shipment or a return. Items are fixed
// at confirmation, so it names its item by number, counted from 1.
type Line struct {
	Number   int64 `json:"line"`
	Quantity int64 `json:"quantity"`
}

const (
	// maxLines bounds the lines of all an order's shipments and returns together.
	maxLines     = 20_000
	linesExample = `[{"line": 1, "quantity": 2}]`
)

var lineMembers = []string{"line", "quantity"}

func (r *reader) lines(v jsondoc.Value) []Line {
	if blank(v) {
		return nil
	}
	if v.Kind() != jsondoc.Array {
		r.fault(v, "Must be an array, such as "+linesExample+".")
		return nil
	}
	count := v.Len()
	if count > maxItems {
		r.fault(v, fmt.Sprintf("Has %d lines, but an order has at most %d, and at most %d among its shipments and returns. Name each line once.", count, maxItems, maxLines))
		return nil
	}
	lines, seen := make([]Line, count), make(map[int64]bool, count)
	for i, element := range v.Elements() {
		line := r.line(element)
		if line.Number != 0 && seen[line.Number] {
			r.fault(element.Member("line"), fmt.Sprintf("Line %d is named twice. Name it once, with the sum of the quantities.", line.Number))
		}
		lines[i], seen[line.Number] = line, true
	}
	return lines
}

func (r *reader) line(v jsondoc.Value) (line Line) {
	if v.Kind() != jsondoc.Object {
		r.fault(v, "Must be an object with line and quantity.")
		return line
	}
	if number := v.Member("line"); r.required(v, "line", number, "Name the order's line by its number, counted from 1.") {
		line.Number = r.wholeNumber(number, maxItems, " Lines are counted from 1.")
	}
	if quantity := v.Member("quantity"); r.required(v, "quantity", quantity, "Every line needs a quantity.") {
		line.Quantity = r.wholeNumber(quantity, maxQuantity, " Only whole units can be shipped or returned.")
	}
	for name, member := range v.Members(lineMembers...) {
		r.unknown(name, member, lineMembers)
	}
	return line
}

// take subtracts lines from the units that are left to ship or return, and
// refuses those that ask for more.
func (r *reader) take(o *Order, lines []Line, left []int64, verb string) {
	if room := maxLines - o.lineCount(); len(lines) > room {
		r.faultAt("/lines", fmt.Sprintf("An order holds at most %d lines among its shipments and returns, and this one has room for %d more.", maxLines, room))
		return
	}
	for i, line := range lines {
		switch item := line.Number - 1; {
		case item >= int64(len(left)):
			r.faultAt(fmt.Sprintf("/lines/%d/line", i), fmt.Sprintf("There is no line %d. The order's lines are numbered from 1 to %d.", line.Number, len(left)))
		case line.Quantity > left[item]:
			r.faultAt(fmt.Sprintf("/lines/%d/quantity", i), fmt.Sprintf("Line %d has %d left to %s, not %d.", line.Number, left[item], verb, line.Quantity))
		default:
			left[item] -= line.Quantity
		}
	}
}

func (o *Order) lineCount() (count int) {
	for _, shipment := range o.Shipments {
		count += len(shipment.Lines)
	}
	for _, returned := range o.Returns {
		count += len(returned.Lines)
	}
	return count
}

// ordered returns the quantity of each item.
func (o *Order) ordered() []int64 {
	units := make([]int64, len(o.Items))
	for i := range o.Items {
		units[i] = o.Items[i].Quantity
	}
	return units
}

func addLines(units []int64, lines []Line) {
	for _, line := range lines {
		units[line.Number-1] += line.Quantity
	}
}

// subtract takes b from a, item by item, and returns a.
func subtract(a, b []int64) []int64 {
	for i := range a {
		a[i] -= b[i]
	}
	return a
}
