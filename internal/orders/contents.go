package orders

import (
	"fmt"
	"strings"

	"github.com/bojanz/currency"

	"onceward/internal/jsondoc"
)

const (
	maxItems         = 5000
	maxQuantity      = 1_000_000
	maxMetadata      = 50
	maxMetadataValue = 500

	currencyRule = `Must be a current ISO 4217 currency code, such as "GBP".`
)

var (
	contentMembers  = []string{"currency", "customer", "shippingAddress", "items", "shipping", "tax", "discount", "total", "note", "metadata"}
	newOrderMembers = append([]string{"id", "status"}, contentMembers...)
	customerMembers = []string{"id", "name", "email"}
	addressMembers  = []string{"name", "line1", "line2", "city", "region", "postalCode", "country"}
	itemMembers     = []string{"sku", "name", "quantity", "unitPrice", "total"}
)

// content replaces one member of c, and reports whether there is such a member.
func (r *reader) content(c *Contents, name string, v jsondoc.Value) bool {
	switch name {
	case "currency":
		c.Currency = r.currency(v)
	case "customer":
		c.Customer = r.customer(v)
	case "shippingAddress":
		c.ShippingAddress = r.address(v)
	case "items":
		c.Items = r.items(v)
	case "shipping":
		c.Shipping = r.optionalAmount(v)
	case "tax":
		c.Tax = r.optionalAmount(v)
	case "discount":
		c.Discount = r.optionalAmount(v)
	case "total":
		r.statedTotal = r.stated(v)
	case "note":
		c.Note = r.text(v, maxLongText)
	case "metadata":
		c.Metadata = r.metadata(v)
	default:
		return false
	}
	return true
}

func (r *reader) currency(v jsondoc.Value) string {
	// The length is checked in bytes, since ToUpper turns "ſ" into "S".
	if text := v.Text(); v.Kind() == jsondoc.String && len(text) == 3 {
		if code := strings.ToUpper(text); currency.IsValid(code) {
			return code
		}
	}
	r.fault(v, currencyRule)
	return ""
}

func (r *reader) customer(v jsondoc.Value) (c Customer) {
	r.textMembers(v, customerMembers, &c.ID, &c.Name, &c.Email)
	return c
}

func (r *reader) address(v jsondoc.Value) (a Address) {
	r.textMembers(v, addressMembers, &a.Name, &a.Line1, &a.Line2, &a.City, &a.Region, &a.PostalCode, &a.Country)
	return a
}

// textMembers reads an object whose members are all optional text.
func (r *reader) textMembers(v jsondoc.Value, names []string, fields ...*string) {
	if !r.object(v) {
		return
	}
	for i, name := range names {
		*fields[i] = r.text(v.Member(name), maxText)
	}
	for name, member := range v.Members(names...) {
		r.unknown(name, member, names)
	}
}

func (r *reader) items(v jsondoc.Value) []Item {
	count := v.Len()
	switch {
	case blank(v):
		return nil
	case v.Kind() != jsondoc.Array:
		r.fault(v, "Must be an array of items.")
	case count > maxItems:
		r.fault(v, fmt.Sprintf("Has %d items; split the order so that each has %d or fewer.", count, maxItems))
	default:
		items := make([]Item, count)
		for i, element := range v.Elements() {
			items[i] = r.item(i, element)
		}
		return items
	}
	r.sumUnknown = true
	return nil
}

// item returns a line with no quantity if the line cannot be priced.
func (r *reader) item(index int, v jsondoc.Value) Item {
	if v.Kind() != jsondoc.Object {
		r.fault(v, "Must be an object with sku, quantity and unitPrice.")
		return Item{}
	}
	var item Item
	var sku, quantity, unitPrice jsondoc.Value
	for name, member := range v.Members() {
		switch name {
		case "sku":
			sku = member
		case "name":
			item.Name = r.text(member, maxText)
		case "quantity":
			quantity = member
		case "unitPrice":
			unitPrice = member
		case "total":
			if r.statedItemTotals == nil {
				r.statedItemTotals = map[int]jsondoc.Value{}
			}
			r.statedItemTotals[index] = r.stated(member)
		default:
			r.unknown(name, member, itemMembers)
		}
	}
	if r.required(v, "sku", sku) {
		item.SKU = r.text(sku, maxText)
	}
	if r.required(v, "quantity", quantity) {
		item.Quantity = r.quantity(quantity)
	}
	priced := r.required(v, "unitPrice", unitPrice)
	if priced {
		item.UnitPrice, priced = r.amount(unitPrice)
	}
	if !priced {
		item.Quantity = 0
	}
	return item
}

func (r *reader) required(item jsondoc.Value, name string, member jsondoc.Value) bool {
	if !blank(member) {
		return true
	}
	if !r.full() {
		r.faultAt(item.Pointer()+"/"+name, "Every item needs a "+name+".")
	}
	return false
}

func (r *reader) quantity(v jsondoc.Value) int64 {
	quantity, ok := v.WholeNumber(1, maxQuantity)
	switch {
	case v.Kind() == jsondoc.String:
		r.fault(v, fmt.Sprintf("Must be a whole number from 1 to %d, not text: write it without quotes.", maxQuantity))
	case !ok:
		r.fault(v, fmt.Sprintf("Must be a whole number from 1 to %d.", maxQuantity))
	}
	return quantity
}

func (r *reader) metadata(v jsondoc.Value) map[string]string {
	if !r.object(v) {
		return nil
	}
	if count := v.Len(); count > maxMetadata {
		r.fault(v, fmt.Sprintf("Has %d names; keep %d or fewer.", count, maxMetadata))
		return nil
	}
	metadata := map[string]string{}
	for name, member := range v.Members() {
		if detail := textFault(name, maxText); detail != "" {
			r.fault(member, "The name is not allowed. "+detail)
		} else if text := r.text(member, maxMetadataValue); text != "" {
			metadata[name] = text
		}
	}
	return metadata
}
