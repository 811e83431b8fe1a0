package main

import (
	"context"
	"net/http"
	"time"

	"onceward/internal/api"
	"onceward/internal/idempotency"
	"onceward/internal/jsondoc"
	"onceward/internal/orders"
	"onceward/internal/orders/input"
	"onceward/internal/store"
	"onceward/internal/web"
)

const demoKey = "onceward:demo:ORDER-1"

const demoOrder = `{
	"id": "ORDER-1",
	"currency": "GBP",
	"customer": {"id": "C-100", "name": "Example Stationers", "email": "orders@example.com"},
	"items": [
		{"sku": "NOTEBOOK-A5", "name": "A5 notebook, dotted", "quantity": 12, "unitPrice": "4.20"},
		{"sku": "PENCIL-HB", "name": "HB pencil", "quantity": 48, "unitPrice": "0.35"}
	]
}`

// createDemoOrder commits as a request with demoKey would. If the order exists, the commit just loses.
func createDemoOrder(ctx context.Context, s store.Store) error {
	body, err := jsondoc.Parse([]byte(demoOrder))
	if err != nil {
		return err
	}
	order, err := input.NewOrder(body.Members())
	if err != nil {
		return err
	}
	now := time.Now()
	change, err := order.Create(orders.At(now))
	if err != nil {
		return err
	}
	staged, err := store.NewChange(nil, change, "")
	if err != nil {
		return err
	}
	const path = "/api/orders"
	record := idempotency.Record{
		Key: idempotency.Key{Owner: api.DefaultOwner, Name: demoKey}, State: idempotency.Completed, CreatedAt: now, ExpiresAt: idempotency.Never,
		Operation: idempotency.Operation{Fingerprint: idempotency.FingerprintOf(http.MethodPost, path, body), Method: http.MethodPost, Path: path, CorrelationID: demoKey},
		Response:  idempotency.Response{Status: http.StatusCreated, Location: path + "/" + order.ID},
	}
	ctx, cancel := web.WorkContext(ctx)
	defer cancel()
	_, err = s.Commit(ctx, record, staged)
	return err
}
