package orders

import (
	"cmp"
	"fmt"
	"slices"

	"onceward/internal/fault"
)

// A Line is some units of one item, in a shipment or a return. A confirmed order's
// items are never removed or moved, so it names its item by number, counted from 1.
type Line struct {
	Number   int64 `json:"line"`
	Quantity int64 `json:"quantity"`
}

// MaxLines bounds the lines of all an order's shipments and returns together.
const MaxLines = 20_000

// checkLines refuses lines that ask for more units than are left to ship or return.
func (o *Order) checkLines(faults *fault.Faults, lines []Line, left []int64, verb string) {
	if room := max(0, MaxLines-o.lineCount()); len(lines) > room {
		faults.Add("/lines", "An order holds at most %d lines among its shipments and returns, reversed ones included, and this one has room for %d more.", MaxLines, room)
		return
	}
	for i, line := range lines {
		if o.hasLine(faults, i, line.Number) && line.Quantity > left[line.Number-1] {
			faults.Add(fmt.Sprintf("/lines/%d/quantity", i), "Line %d has %d left to %s, not %d.", line.Number, left[line.Number-1], verb, line.Quantity)
		}
	}
}

// hasLine checks the number in one of a request's lines.
func (o *Order) hasLine(faults *fault.Faults, index int, number int64) bool {
	if number > int64(len(o.Items)) {
		faults.Add(fmt.Sprintf("/lines/%d/line", index), "There is no line %d. The order's lines are numbered from 1 to %d.", number, len(o.Items))
		return false
	}
	return true
}

func (o *Order) lineCount() (count int) {
	for _, shipment := range o.EveryShipment() {
		count += len(shipment.Lines)
	}
	for _, returned := range o.EveryReturn() {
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

// sameLines ignores the order of the lines.
func sameLines(a, b []Line) bool {
	sorted := func(lines []Line) []Line {
		return slices.SortedFunc(slices.Values(lines), func(x, y Line) int { return cmp.Compare(x.Number, y.Number) })
	}
	return len(a) == len(b) && slices.Equal(sorted(a), sorted(b))
}
