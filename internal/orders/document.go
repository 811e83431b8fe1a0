package orders

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
)

// Encode returns the order's document: the JSON that is stored and served.
func (o *Order) Encode() ([]byte, error) {
	return json.Marshal(o, json.Deterministic(true))
}

// Decode reads a stored document, and recomputes nothing. It refuses members
// that it does not know, since the next revision would silently drop them.
func Decode(document []byte) (Order, error) {
	var order Order
	// The items' slice is sized first, so that it is not copied each time it grows.
	order.Items = make([]Item, 0, bytes.Count(document, []byte(`"unitPrice":`)))
	if err := json.Unmarshal(document, &order, json.RejectUnknownMembers(true)); err != nil {
		return Order{}, fmt.Errorf("reading a stored order: %w", err)
	}
	return order, nil
}

type summary struct {
	ID        string   `json:"id"`
	Status    Status   `json:"status"`
	Revision  int64    `json:"revision"`
	Currency  string   `json:"currency"`
	Customer  Customer `json:"customer,omitzero"`
	Total     Amount   `json:"total"`
	ItemCount int      `json:"itemCount"`
	PlacedAt  *Time    `json:"placedAt,omitzero"`
	CreatedAt Time     `json:"createdAt"`
	UpdatedAt Time     `json:"updatedAt"`
}

// EncodeSummary returns the order's JSON as a list shows it.
func (o *Order) EncodeSummary() ([]byte, error) {
	return json.Marshal(&summary{o.ID, o.Status, o.Revision, o.Currency, o.Customer, o.Total, len(o.Items), o.PlacedAt, o.CreatedAt, o.UpdatedAt})
}
