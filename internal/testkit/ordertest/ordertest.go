// Package ordertest takes steps on orders from JSON, as the API would but with no store.
package ordertest

import (
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
)

func parse(body string) jsondoc.Value {
	v, err := jsondoc.Parse([]byte(body))
	if err != nil {
		panic(body + ": " + err.Error())
	}
	return v
}

// Create makes the order in a request's body.
func Create(body string, now orders.Time) (orders.Change, error) {
	order, err := input.NewOrder(parse(body).Members())
	if err != nil {
		return nil, err
	}
	return order.Create(now)
}

// Take runs a step. The body's member "n" stands for the number in a path. It checks
// a reference, and needs no revision.
func Take(order *orders.Order, read input.StepReader, body string, occasion orders.Occasion) (orders.Change, error) {
	parsed := parse(body)
	number, _ := parsed.Member("n").WholeNumber(0, orders.MaxQuantity)
	step, err := read(input.Request{Members: parsed.Members("n"), Movement: int(number), Now: occasion.Now})
	if err != nil {
		return nil, err
	}
	if err := step.CheckReference(order, orders.Review{Revision: order.Revision}); err != nil {
		return nil, err
	}
	return step.Apply(order, occasion)
}

// Now is a time in 2026, for tests that have no clock.
const Now orders.Time = 1_780_000_000_000_000

// Confirmed is the occasion of a step, just after Now, on an order that was confirmed at Now.
var Confirmed = orders.Occasion{Now: Now + 1, LastTime: func(orders.EventType) (*orders.Time, error) { return new(Now), nil }}
