// Package orders holds the order, its money, its rules and its events. It knows
// nothing of HTTP, SQL or idempotency keys, and it writes nothing: each step
// returns a [Change] for someone else to commit.
package orders

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Status is where an order stands in its life.
type Status string

// The states of an order.
const (
	Draft     Status = "draft"
	Confirmed Status = "confirmed"
	Fulfilled Status = "fulfilled"
	Cancelled Status = "cancelled"
)

// Statuses lists the states in the order that an order passes through them.
func Statuses() []Status { return []Status{Draft, Confirmed, Fulfilled, Cancelled} }

// An Order is stored and served as its JSON, so member names never change.
type Order struct {
	ID       string `json:"id"`
	Status   Status `json:"status"`
	Revision int64  `json:"revision"`
	Contents
	Shipments    []Shipment `json:"shipments,omitempty"`
	Returns      []Return   `json:"returns,omitempty"`
	CancelReason string     `json:"cancelReason,omitzero"`
	CreatedAt    Time       `json:"createdAt"`
	UpdatedAt    Time       `json:"updatedAt"`
	ErasedAt     *Time      `json:"erasedAt,omitzero"`
}

// Contents are what a caller writes, with the totals that follow from it.
type Contents struct {
	Currency        string            `json:"currency"`
	Customer        Customer          `json:"customer,omitzero"`
	BillingAddress  Address           `json:"billingAddress,omitzero"`
	ShippingAddress Address           `json:"shippingAddress,omitzero"`
	Items           []Item            `json:"items"`
	Subtotal        Amount            `json:"subtotal"`
	Shipping        *Amount           `json:"shipping,omitzero"`
	Tax             *Amount           `json:"tax,omitzero"`
	IncludedTax     *Amount           `json:"includedTax,omitzero"`
	Discount        *Amount           `json:"discount,omitzero"`
	Total           Amount            `json:"total"`
	Note            string            `json:"note,omitzero"`
	Metadata        map[string]string `json:"metadata,omitempty"`
	PlacedAt        *Time             `json:"placedAt,omitzero"`
}

// A Customer is who placed an order.
type Customer struct {
	ID      string `json:"id,omitzero"`
	Name    string `json:"name,omitzero"`
	Company string `json:"company,omitzero"`
	Email   string `json:"email,omitzero"`
	Phone   string `json:"phone,omitzero"`
}

// An Address is where an order or its bill goes.
type Address struct {
	Name       string `json:"name,omitzero"`
	Company    string `json:"company,omitzero"`
	Line1      string `json:"line1,omitzero"`
	Line2      string `json:"line2,omitzero"`
	City       string `json:"city,omitzero"`
	Region     string `json:"region,omitzero"`
	PostalCode string `json:"postalCode,omitzero"`
	Country    string `json:"country,omitzero"`
	Phone      string `json:"phone,omitzero"`
}

// An Item is one line of an order. Its Tax and Discount are its shares of the
// order's, and are not part of its Total.
type Item struct {
	SKU       string  `json:"sku"`
	Name      string  `json:"name,omitzero"`
	Quantity  int64   `json:"quantity"`
	UnitPrice Amount  `json:"unitPrice"`
	Total     Amount  `json:"total"`
	Tax       *Amount `json:"tax,omitzero"`
	Discount  *Amount `json:"discount,omitzero"`
}

// Date is when the order was placed or, if that is not known, when it was created.
func (o *Order) Date() Time {
	if o.PlacedAt != nil {
		return *o.PlacedAt
	}
	return o.CreatedAt
}

const maxID = 100

// IDRule says in words what [ValidID] accepts.
const IDRule = `1 to 100 characters, with no control characters and no white space at either end, and not "." or ".."`

// ValidID reports whether an order could have this ID. Clients drop "." and
// ".." from a URL, so an order with such an ID could never be reached.
func ValidID(id string) bool {
	return id != "" && id != "." && id != ".." && id == strings.TrimSpace(id) &&
		utf8.ValidString(id) && utf8.RuneCountInString(id) <= maxID && !strings.ContainsFunc(id, unicode.IsControl)
}
