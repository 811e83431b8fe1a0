package orders

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Every write encodes an order and its summary, and by reflection that was a
// fifth of its work. A test holds these functions to what the struct tags say.

// AppendJSON appends the order as it is stored and served.
func (o *Order) AppendJSON(b []byte) []byte {
	w := jsonWriter(b).head(o.ID, o.Status, o.Revision, o.Currency, o.Customer)
	if a := &o.ShippingAddress; *a != (Address{}) {
		w = w.name("shippingAddress").mark('{').text("name", a.Name).text("line1", a.Line1).text("line2", a.Line2).
			text("city", a.City).text("region", a.Region).text("postalCode", a.PostalCode).text("country", a.Country).mark('}')
	}
	w = w.name("items").mark('[')
	for i := range o.Items {
		item := &o.Items[i]
		w = w.comma().mark('{').text("sku", item.SKU).text("name", item.Name).number("quantity", item.Quantity).
			amount("unitPrice", &item.UnitPrice).amount("total", &item.Total).mark('}')
	}
	w = w.mark(']').amount("subtotal", &o.Subtotal).amount("shipping", o.Shipping).amount("tax", o.Tax).amount("discount", o.Discount).
		amount("total", &o.Total).text("note", o.Note)
	if len(o.Metadata) > 0 {
		w = w.name("metadata").mark('{')
		for _, name := range slices.Sorted(maps.Keys(o.Metadata)) {
			w = w.comma().quote(name).mark(':').quote(o.Metadata[name])
		}
		w = w.mark('}')
	}
	return w.text("cancelReason", o.CancelReason).time("createdAt", o.CreatedAt).time("updatedAt", o.UpdatedAt).mark('}')
}

// AppendSummaryJSON appends the order as a list shows it.
func (o *Order) AppendSummaryJSON(b []byte) []byte {
	return jsonWriter(b).head(o.ID, o.Status, o.Revision, o.Currency, o.Customer).amount("total", &o.Total).
		number("itemCount", int64(len(o.Items))).time("createdAt", o.CreatedAt).time("updatedAt", o.UpdatedAt).mark('}')
}

// A jsonWriter leaves out a member that is empty or nil.
type jsonWriter []byte

func (w jsonWriter) head(id string, status Status, revision int64, currency string, c Customer) jsonWriter {
	w = w.mark('{').text("id", id).text("status", string(status)).number("revision", revision).text("currency", currency)
	if c == (Customer{}) {
		return w
	}
	return w.name("customer").mark('{').text("id", c.ID).text("name", c.Name).text("email", c.Email).mark('}')
}

func (w jsonWriter) mark(c byte) jsonWriter { return append(w, c) }

func (w jsonWriter) comma() jsonWriter {
	if last := w[len(w)-1]; last == '{' || last == '[' {
		return w
	}
	return append(w, ',')
}

func (w jsonWriter) name(name string) jsonWriter {
	return append(append(w.comma().mark('"'), name...), `":`...)
}

func (w jsonWriter) quote(text string) jsonWriter {
	w, _ = jsontext.AppendQuote(w, text) // An order's text came from valid JSON.
	return w
}

func (w jsonWriter) text(name, text string) jsonWriter {
	if text == "" {
		return w
	}
	return w.name(name).quote(text)
}

func (w jsonWriter) number(name string, n int64) jsonWriter {
	return strconv.AppendInt(w.name(name), n, 10)
}

func (w jsonWriter) amount(name string, a *Amount) jsonWriter {
	if a == nil {
		return w
	}
	w, _ = a.AppendText(w.name(name).mark('"'))
	return w.mark('"')
}

func (w jsonWriter) time(name string, t Time) jsonWriter {
	w, _ = t.AppendText(w.name(name).mark('"'))
	return w.mark('"')
}
