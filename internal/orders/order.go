// Package orders holds the order, its money, its rules and its events. It knows
// nothing of HTTP, request bodies, SQL or idempotency keys, and it writes nothing.
// Each step takes an order and a [Command], and returns a [Change] for someone
// else to commit. Package input makes the commands from JSON.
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
//
// Each text member has the tag erasure, which says whether [Erase] removes it
// ("personal") or not ("kept"). A test holds Erase to those tags.
type Order struct {
	ID       string `json:"id" erasure:"kept"`
	Status   Status `json:"status" erasure:"kept"`
	Revision int64  `json:"revision"`
	Contents
	Shipments    []Shipment `json:"shipments,omitempty"`
	Returns      []Return   `json:"returns,omitempty"`
	Payments     []Payment  `json:"payments,omitempty"`
	Paid         *Amount    `json:"paid,omitzero"` // Nil in a draft that has had no payment.
	Balance      *Amount    `json:"balance,omitzero"`
	Reversals    []Reversal `json:"reversals,omitempty"`
	CancelReason string     `json:"cancelReason,omitzero" erasure:"personal"`
	CreatedAt    Time       `json:"createdAt"`
	UpdatedAt    Time       `json:"updatedAt"`
	ErasedAt     *Time      `json:"erasedAt,omitzero"`
}

// Contents are what a caller writes, with the totals that follow from it.
type Contents struct {
	Currency        string            `json:"currency" erasure:"kept"`
	Customer        Customer          `json:"customer,omitzero"`
	BillingAddress  Address           `json:"billingAddress,omitzero"`
	ShippingAddress Address           `json:"shippingAddress,omitzero"`
	Items           []Item            `json:"items"`
	Subtotal        Amount            `json:"subtotal"`
	Shipping        *Amount           `json:"shipping,omitzero"`
	ShippingTaxRate Rate              `json:"shippingTaxRate,omitzero"`
	CalculateTax    Calculation       `json:"calculateTax,omitzero" erasure:"kept"`
	Tax             *Amount           `json:"tax,omitzero"`
	IncludedTax     *Amount           `json:"includedTax,omitzero"`
	Discount        *Amount           `json:"discount,omitzero"`
	Total           Amount            `json:"total"`
	Note            string            `json:"note,omitzero" erasure:"personal"`
	Metadata        map[string]string `json:"metadata,omitempty" erasure:"personal"`
	PlacedAt        *Time             `json:"placedAt,omitzero"`
}

// A Customer is who placed an order.
type Customer struct {
	ID      string `json:"id,omitzero" erasure:"personal"`
	Name    string `json:"name,omitzero" erasure:"personal"`
	Company string `json:"company,omitzero" erasure:"personal"`
	Email   string `json:"email,omitzero" erasure:"personal"`
	Phone   string `json:"phone,omitzero" erasure:"personal"`
}

// An Address is where an order or its bill goes.
type Address struct {
	Name       string `json:"name,omitzero" erasure:"personal"`
	Company    string `json:"company,omitzero" erasure:"personal"`
	Line1      string `json:"line1,omitzero" erasure:"personal"`
	Line2      string `json:"line2,omitzero" erasure:"personal"`
	City       string `json:"city,omitzero" erasure:"personal"`
	Region     string `json:"region,omitzero" erasure:"personal"`
	PostalCode string `json:"postalCode,omitzero" erasure:"personal"`
	Country    string `json:"country,omitzero" erasure:"kept"` // Tax records need it.
	Phone      string `json:"phone,omitzero" erasure:"personal"`
}

// An Item is one line of an order. Its Tax, IncludedTax and Discount are its
// shares of the order's. Its Total is only the quantity times the price.
type Item struct {
	SKU         string  `json:"sku" erasure:"kept"`
	Name        string  `json:"name,omitzero" erasure:"kept"`
	Quantity    int64   `json:"quantity"`
	Unit        string  `json:"unit,omitzero" erasure:"kept"`
	UnitPrice   Amount  `json:"unitPrice"`
	Total       Amount  `json:"total"`
	TaxRate     Rate    `json:"taxRate,omitzero"`
	Tax         *Amount `json:"tax,omitzero"`
	IncludedTax *Amount `json:"includedTax,omitzero"`
	Discount    *Amount `json:"discount,omitzero"`
}

// Limits on one order.
const (
	MaxItems    = 5000
	MaxQuantity = 1_000_000
	MaxMetadata = 50
)

// Digits is how many decimals the order's currency had when the order was priced.
func (c *Contents) Digits() int { return c.Total.digits }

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
