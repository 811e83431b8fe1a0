package main

import (
	"context"
	"time"

	"onceward/internal/api"
	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/store"
)

const demoOrder = `{
	"id": "ORDER-1",
	"currency": "GBP",
	"customer": {"id": "C-100", "name": "Example Stationers", "email": "orders@example.com"},
	"items": [
		{"sku": "NOTEBOOK-A5", "name": "A5 notebook, dotted", "quantity": 12, "unitPrice": "4.20"},
		{"sku": "PENCIL-HB", "name": "HB pencil", "quantity": 48, "unitPrice": "0.35"}
	]
}`

// createDemoOrder commits with no key. If the order exists, the commit just loses.
func createDemoOrder(ctx context.Context, s store.Store) error {
	body, err := jsondoc.Parse([]byte(demoOrder))
	if err != nil {
		return err
	}
	input, err := orders.ReadInput(body.Members())
	if err != nil {
		return err
	}
	change, err := orders.Create(input, orders.At(time.Now()))
	if err != nil {
		return err
	}
	staged, err := store.NewChange(nil, change, "")
	if err != nil {
		return err
	}
	_, err = s.Commit(ctx, idempotency.Record{Key: idempotency.Key{Owner: api.DefaultOwner}}, staged)
	return err
}
