package input

import (
	"maps"
	"strings"

	"onceward/internal/jsondoc"
	"onceward/internal/orders"
)

const (
	maxMetadataValue = 500

	currencyRule = `Must be a current ISO 4217 currency code, such as "GBP".`
)

var (
	contentMembers = []string{
		"currency", "customer", "billingAddress", "shippingAddress", "items", "subtotal",
		"shipping", "shippingTaxRate", "calculateTax", "tax", "includedTax", "discount", "total", "note", "metadata", "placedAt",
	}
	customerMembers = []string{"id", "name", "company", "email", "phone"}
	addressMembers  = []string{"name", "company", "line1", "line2", "city", "region", "postalCode", "country", "phone"}
	itemMembers     = []string{"sku", "name", "quantity", "unit", "unitPrice", "total", "taxRate", "tax", "includedTax", "discount"}
)

// content reads one of the contentMembers, and reports whether it is one.
func (r *reader) content(e *orders.Edit, name string, v jsondoc.Value) bool {
	switch name {
	case "currency":
		e.Currency = orders.Replace(r.currency(v))
	case "items":
		e.Items = orders.Replace(r.items(v, &e.Stated))
	case "subtotal":
		e.Stated.Subtotal = r.stated(v)
	case "shipping":
		e.Shipping = orders.Replace(r.amount(v))
	case "shippingTaxRate":
		e.ShippingTaxRate = orders.Replace(r.rate(v))
	case "calculateTax":
		e.CalculateTax = orders.Replace(r.calculation(v))
	case "tax":
		e.Tax = orders.Replace(r.amount(v))
	case "includedTax":
		e.IncludedTax = orders.Replace(r.amount(v))
	case "discount":
		e.Discount = orders.Replace(r.amount(v))
	case "total":
		e.Stated.Total = r.stated(v)
	case "metadata":
		e.Metadata = orders.Replace(r.metadata(v, orders.MaxMetadata))
		maps.DeleteFunc(e.Metadata.Value, func(_, value string) bool { return value == "" })
	case "placedAt":
		e.PlacedAt = orders.Replace(r.timeOrDate(v))
	default:
		return r.detail(&e.Details, name, v)
	}
	return true
}

// detail reads one of the members of [orders.Details], and reports whether it is one.
func (r *reader) detail(d *orders.Details, name string, v jsondoc.Value) bool {
	switch name {
	case "customer":
		d.Customer = orders.Replace(r.customer(v))
	case "billingAddress":
		d.BillingAddress = orders.Replace(r.address(v))
	case "shippingAddress":
		d.ShippingAddress = orders.Replace(r.address(v))
	case "note":
		d.Note = orders.Replace(r.text(v, maxLongText))
	default:
		return false
	}
	return true
}

func (r *reader) currency(v jsondoc.Value) string {
	// The length is checked in bytes, since ToUpper turns "ſ" into "S".
	if text := strings.TrimSpace(v.Text()); v.Kind() == jsondoc.String && len(text) == 3 {
		if code := strings.ToUpper(text); orders.IsCurrency(code) {
			return code
		}
	}
	r.fault(v, currencyRule)
	return ""
}

func (r *reader) calculation(v jsondoc.Value) orders.Calculation {
	const none = "none"
	chosen := r.choice(v, `Must be "included" if the prices contain the tax, "added" if it comes on top, or "none".`, string(orders.TaxIncluded), string(orders.TaxAdded), none)
	if chosen == none {
		return ""
	}
	return orders.Calculation(chosen)
}

func (r *reader) customer(v jsondoc.Value) orders.Customer {
	if !r.objectWith(v, customerMembers) {
		return orders.Customer{}
	}
	text := func(name string) string { return r.text(v.Member(name), maxText) }
	return orders.Customer{ID: r.code(v.Member("id")), Name: text("name"), Company: text("company"), Email: text("email"), Phone: r.code(v.Member("phone"))}
}

func (r *reader) address(v jsondoc.Value) orders.Address {
	if !r.objectWith(v, addressMembers) {
		return orders.Address{}
	}
	text := func(name string) string { return r.text(v.Member(name), maxText) }
	return orders.Address{
		Name: text("name"), Company: text("company"), Line1: text("line1"), Line2: text("line2"), City: text("city"), Region: text("region"),
		PostalCode: r.code(v.Member("postalCode")), Country: text("country"), Phone: r.code(v.Member("phone")),
	}
}

// items adds the totals that the lines state to stated.
func (r *reader) items(v jsondoc.Value, stated *orders.StatedTotals) []orders.Item {
	count := v.Len()
	switch {
	case blank(v):
	case v.Kind() != jsondoc.Array:
		r.fault(v, "Must be an array of items.")
	case count > orders.MaxItems:
		r.fault(v, "Has %d items; split the order so that each has %d or fewer.", count, orders.MaxItems)
	default:
		items := make([]orders.Item, count)
		for i, element := range v.Elements() {
			if total := r.item(&items[i], element); total != nil {
				if stated.Items == nil {
					stated.Items = map[int]*orders.StatedTotal{}
				}
				stated.Items[i] = total
			}
		}
		return items
	}
	return nil
}

// item leaves the quantity at 0 if the line cannot be priced.
func (r *reader) item(item *orders.Item, v jsondoc.Value) (total *orders.StatedTotal) {
	if v.Kind() != jsondoc.Object {
		r.fault(v, "Must be an object with sku, quantity and unitPrice.")
		return nil
	}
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
		case "unit":
			item.Unit = r.text(member, maxText)
		case "taxRate":
			item.TaxRate = r.rate(member)
		case "tax":
			item.Tax = r.amount(member)
		case "includedTax":
			item.IncludedTax = r.amount(member)
		case "discount":
			item.Discount = r.amount(member)
		case "total":
			total = r.stated(member)
		default:
			r.unknown(name, member, itemMembers)
		}
	}
	item.SKU, item.Name = r.code(sku), r.text(itemName, maxText)
	if blank(itemName) {
		r.required(v, "sku", sku, "Every item needs a sku or a name.")
	}
	if r.required(v, "quantity", quantity, "Every item needs a quantity.") {
		item.Quantity = r.wholeNumber(quantity, 1, orders.MaxQuantity, ` To sell a fraction, price a smaller unit, such as "unit": "g".`)
	}
	r.required(v, "unitPrice", unitPrice, "Every item needs a unitPrice.")
	if price := r.amount(unitPrice); price != nil {
		item.UnitPrice = *price
	} else {
		item.Quantity = 0
	}
	return total
}

// metadata keeps the names whose value is empty, since an amendment removes those.
func (r *reader) metadata(v jsondoc.Value, maxNames int) map[string]string {
	if !r.object(v) {
		return nil
	}
	if count := v.Len(); count > maxNames {
		r.fault(v, "Has %d names; keep %d or fewer.", count, orders.MaxMetadata)
		return nil
	}
	metadata := map[string]string{}
	for name, member := range v.Members() {
		switch kind, nameFault := member.Kind(), textFault(name, maxText); {
		case nameFault != "":
			r.fault(member, "The name is not allowed. %s", nameFault)
		case kind == jsondoc.Number || kind == jsondoc.True || kind == jsondoc.False:
			metadata[name] = r.checked(member, member.Text(), maxMetadataValue)
		default:
			metadata[name] = r.text(member, maxMetadataValue)
		}
	}
	return metadata
}
