package orders

import (
	"fmt"
	"maps"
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
	contentMembers = []string{
		"currency", "customer", "billingAddress", "shippingAddress", "items", "subtotal",
		"shipping", "tax", "includedTax", "discount", "total", "note", "metadata", "placedAt",
	}
	customerMembers = []string{"id", "name", "company", "email", "phone"}
	addressMembers  = []string{"name", "company", "line1", "line2", "city", "region", "postalCode", "country", "phone"}
	itemMembers     = []string{"sku", "name", "quantity", "unitPrice", "total", "tax", "discount"}
)

// content replaces one member of c, and reports whether there is such a member.
func (r *reader) content(c *Contents, name string, v jsondoc.Value) bool {
	switch name {
	case "currency":
		c.Currency = r.currency(v)
	case "customer":
		c.Customer = r.customer(v)
	case "billingAddress":
		c.BillingAddress = r.address(v)
	case "shippingAddress":
		c.ShippingAddress = r.address(v)
	case "items":
		c.Items = r.items(v)
	case "subtotal":
		r.statedSubtotal = r.stated(v)
	case "shipping":
		c.Shipping = r.optionalAmount(v)
	case "tax":
		c.Tax = r.optionalAmount(v)
	case "includedTax":
		c.IncludedTax = r.optionalAmount(v)
	case "discount":
		c.Discount = r.optionalAmount(v)
	case "total":
		r.statedTotal = r.stated(v)
	case "note":
		c.Note = r.text(v, maxLongText)
	case "metadata":
		c.Metadata = withoutEmptyValues(r.metadata(v, maxMetadata))
	case "placedAt":
		c.PlacedAt = r.optionalTime(v)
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

func (r *reader) customer(v jsondoc.Value) Customer {
	if !r.objectWith(v, customerMembers) {
		return Customer{}
	}
	text := func(name string) string { return r.text(v.Member(name), maxText) }
	return Customer{ID: r.code(v.Member("id")), Name: text("name"), Company: text("company"), Email: text("email"), Phone: r.code(v.Member("phone"))}
}

func (r *reader) address(v jsondoc.Value) Address {
	if !r.objectWith(v, addressMembers) {
		return Address{}
	}
	text := func(name string) string { return r.text(v.Member(name), maxText) }
	return Address{
		Name: text("name"), Company: text("company"), Line1: text("line1"), Line2: text("line2"), City: text("city"), Region: text("region"),
		PostalCode: r.code(v.Member("postalCode")), Country: text("country"), Phone: r.code(v.Member("phone")),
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
	var sku, itemName, quantity, unitPrice jsondoc.Value
	for name, member := range v.Members() {
		switch name {
		case "sku":
			sku = member
		case "name":
			itemName = member
		case "quantity":
			quantity = member
		case "unitPrice":
			unitPrice = member
		case "tax":
			item.Tax = r.optionalAmount(member)
		case "discount":
			item.Discount = r.optionalAmount(member)
		case "total":
			if r.statedItemTotals == nil {
				r.statedItemTotals = map[int]jsondoc.Value{}
			}
			r.statedItemTotals[index] = r.stated(member)
		default:
			r.unknown(name, member, itemMembers)
		}
	}
	item.SKU, item.Name = r.code(sku), r.text(itemName, maxText)
	if blank(itemName) {
		r.required(v, "sku", sku, "Every item needs a sku or a name.")
	}
	if r.required(v, "quantity", quantity, "Every item needs a quantity.") {
		item.Quantity = r.wholeNumber(quantity, maxQuantity, " To sell a fraction, price a smaller unit, such as grams.")
	}
	priced := r.required(v, "unitPrice", unitPrice, "Every item needs a unitPrice.")
	if priced {
		item.UnitPrice, priced = r.amount(unitPrice)
	}
	if !priced {
		item.Quantity = 0
	}
	return item
}

// metadata keeps the names whose value is empty, since an amendment removes those.
func (r *reader) metadata(v jsondoc.Value, maxNames int) map[string]string {
	if !r.object(v) {
		return nil
	}
	if count := v.Len(); count > maxNames {
		r.fault(v, fmt.Sprintf("Has %d names; keep %d or fewer.", count, maxMetadata))
		return nil
	}
	metadata := map[string]string{}
	for name, member := range v.Members() {
		switch kind, nameFault := member.Kind(), textFault(name, maxText); {
		case nameFault != "":
			r.fault(member, "The name is not allowed. "+nameFault)
		case kind == jsondoc.Number || kind == jsondoc.True || kind == jsondoc.False:
			metadata[name] = r.checked(member, member.Text(), maxMetadataValue)
		default:
			metadata[name] = r.text(member, maxMetadataValue)
		}
	}
	return metadata
}

func withoutEmptyValues(metadata map[string]string) map[string]string {
	maps.DeleteFunc(metadata, func(_, value string) bool { return value == "" })
	return metadata
}
