package onceward_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	onceward "onceward/clients/go"
)

// newServer returns the URL of a new, empty server.
func newServer() (url string, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	url, wait := startServer(ctx)
	return url, func() {
		cancel()
		wait()
	}
}

// A checkout stores an order and its payment in one request. Its key makes a second call harmless.
func Example_checkout() {
	url, stop := newServer()
	defer stop()
	shop := must(onceward.New(url, onceward.Config{}))

	checkout := onceward.NewOrder{
		ID: new("1042"), Status: new("confirmed"), Currency: "GBP",
		Items: &onceward.ItemsInput{{SKU: "MUG", Quantity: 2, UnitPrice: "6.50"}},
		Steps: &[]onceward.ListedStep{onceward.PayStep(onceward.NewPayment{Amount: "13.00", Reference: new("ch_7")})},
	}
	for range 2 {
		order := must(shop.Create(context.Background(), checkout, onceward.WithKey("checkout:1042")))
		fmt.Println(order.Revision, *order.Paid, *order.Balance)
	}
	// Output:
	// 3 13.00 0.00
	// 3 13.00 0.00
}

// A webhook's handler keeps no state. The provider's own name for the refund records it once.
func Example_webhook() {
	url, stop := newServer()
	defer stop()
	shop := must(onceward.New(url, onceward.Config{}))
	must(shop.CreateFromJSON(context.Background(), []byte(`{"id": "1042", "status": "confirmed", "currency": "GBP", "items": [{"sku": "MUG", "quantity": 2, "unitPrice": "6.50"}]}`)))

	for range 2 {
		order := must(shop.Steps(context.Background(), onceward.ID("1042"), []onceward.ListedStep{
			onceward.ReturnStep(onceward.NewReturn{Refund: new("3.00"), For: new("order"), Reference: new("re_7")}),
			onceward.RepayStep(onceward.NewPayment{Amount: "3.00", Reference: new("re_7")}),
		}, onceward.OnReplay(func() { fmt.Println("It was there already.") })))
		fmt.Println(*order.Paid)
	}
	// Output:
	// -3.00
	// It was there already.
	// -3.00
}

// answerLoser passes each request on, and loses its answer.
type answerLoser struct{}

func (answerLoser) RoundTrip(r *http.Request) (*http.Response, error) {
	if response, err := http.DefaultTransport.RoundTrip(r); err == nil {
		_ = response.Body.Close()
	}
	return nil, errors.New("the line is dead")
}

// A write whose outcome is unknown is stored, and settled later by any process.
func Example_doubt() {
	url, stop := newServer()
	defer stop()
	cutOff := must(onceward.New(url, onceward.Config{Transport: answerLoser{}, Patience: time.Millisecond}))

	var outbox []byte
	_, err := cutOff.Create(context.Background(), onceward.NewOrder{ID: new("1042"), Currency: "GBP"})
	if doubt, ok := errors.AsType[*onceward.OutcomeUnknown](err); ok {
		outbox = must(json.Marshal(doubt.Intention))
	}

	var intention onceward.Intention
	must(0, json.Unmarshal(outbox, &intention))
	if order := must(must(onceward.New(url, onceward.Config{})).GiveUp(context.Background(), intention)); order != nil {
		fmt.Println("It was too late to give up on", order.ID)
	}
	// Output: It was too late to give up on 1042
}
