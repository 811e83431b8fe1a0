// Package orders holds the order, its money, its rules and its events. It knows
// nothing of HTTP, SQL or idempotency keys, and it writes nothing: each step
// returns a [Change] for someone else to commit.
package orders

import (
	"strconv"
	"strings"
	"time"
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
	CancelReason string `json:"cancelReason,omitzero"`
	CreatedAt    Time   `json:"createdAt"`
	UpdatedAt    Time   `json:"updatedAt"`
}

// Contents are what a caller writes, with the totals that follow from it.
type Contents struct {
	Currency        string            `json:"currency"`
	Customer        Customer          `json:"customer,omitzero"`
	ShippingAddress Address           `json:"shippingAddress,omitzero"`
	Items           []Item            `json:"items"`
	Subtotal        Amount            `json:"subtotal"`
	Shipping        *Amount           `json:"shipping,omitzero"`
	Tax             *Amount           `json:"tax,omitzero"`
	Discount        *Amount           `json:"discount,omitzero"`
	Total           Amount            `json:"total"`
	Note            string            `json:"note,omitzero"`
	Metadata        map[string]string `json:"metadata,omitempty"`
}

// A Customer is who placed an order.
type Customer struct {
	ID    string `json:"id,omitzero"`
	Name  string `json:"name,omitzero"`
	Email string `json:"email,omitzero"`
}

// An Address is where an order goes.
type Address struct {
	Name       string `json:"name,omitzero"`
	Line1      string `json:"line1,omitzero"`
	Line2      string `json:"line2,omitzero"`
	City       string `json:"city,omitzero"`
	Region     string `json:"region,omitzero"`
	PostalCode string `json:"postalCode,omitzero"`
	Country    string `json:"country,omitzero"`
}

// An Item is one line of an order.
type Item struct {
	SKU       string `json:"sku"`
	Name      string `json:"name,omitzero"`
	Quantity  int64  `json:"quantity"`
	UnitPrice Amount `json:"unitPrice"`
	Total     Amount `json:"total"`
}

// IDRule says in words what [ValidID] accepts.
const IDRule = "1 to 100 of A-Z a-z 0-9 . _ : -, starting with a letter or digit"

// ValidID reports whether an order could have this ID.
func ValidID(id string) bool {
	for i, c := range id {
		alphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !alphanumeric && (i == 0 || !strings.ContainsRune("._:-", c)) {
			return false
		}
	}
	return id != "" && len(id) <= 100
}

// A Time is microseconds since 1970. Its text is RFC 3339 in UTC at a fixed
// width, so that times also sort as strings.
type Time int64

// At returns t as a Time.
func At(t time.Time) Time { return Time(t.UnixMicro()) }

// AppendText implements [encoding.TextAppender].
func (t Time) AppendText(b []byte) ([]byte, error) {
	// Package time is quick only for its own layouts, and none has six fixed decimals.
	instant := time.UnixMicro(int64(t)).UTC()
	b = instant.AppendFormat(b, time.RFC3339)
	point := len(b) - len("Z")
	b = strconv.AppendInt(b[:point], int64(1e6+instant.Nanosecond()/1e3), 10)
	b[point] = '.' // Over the 1 that kept the leading zeros.
	return append(b, 'Z'), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Time) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	*t = At(parsed)
	return err
}
