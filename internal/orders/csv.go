package orders

import (
	"strconv"
	"strings"
)

// A Sheet is one way to lay orders out in a spreadsheet.
type Sheet struct {
	Header []string
	Rows   func(*Order) [][]string
}

// OrderSheet has a row for each order.
var OrderSheet = Sheet{
	Header: []string{
		"id", "status", "revision", "date", "currency", "customerId", "customerName", "customerEmail", "country",
		"subtotal", "shipping", "tax", "includedTax", "discount", "total", "refunded",
	},
	Rows: func(o *Order) [][]string {
		return [][]string{{
			textCell(o.ID), string(o.Status), numberCell(o.Revision), o.Date().String(), o.Currency,
			textCell(o.Customer.ID), textCell(o.Customer.Name), textCell(o.Customer.Email), textCell(o.ShippingAddress.Country),
			o.Subtotal.String(), amountCell(o.Shipping), amountCell(o.Tax), amountCell(o.IncludedTax), amountCell(o.Discount),
			o.Total.String(), o.refunded().String(),
		}}
	},
}

// LineSheet has a row for each item.
var LineSheet = Sheet{
	Header: []string{"id", "status", "date", "currency", "line", "sku", "name", "quantity", "unitPrice", "total", "tax", "discount", "shipped", "returned"},
	Rows: func(o *Order) [][]string {
		id, date, shipped, returned := textCell(o.ID), o.Date().String(), o.shipped(), o.returned()
		rows := make([][]string, len(o.Items))
		for i, item := range o.Items {
			rows[i] = []string{
				id, string(o.Status), date, o.Currency, strconv.Itoa(i + 1), textCell(item.SKU), textCell(item.Name),
				numberCell(item.Quantity), item.UnitPrice.String(), item.Total.String(), amountCell(item.Tax), amountCell(item.Discount),
				numberCell(shipped[i]), numberCell(returned[i]),
			}
		}
		return rows
	},
}

// encoding/csv drops a carriage return that stands alone, which would join two lines.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// textCell puts an apostrophe before text that a spreadsheet would run as a
// formula. Some skip leading white space, and some take the full-width signs.
func textCell(text string) string {
	startsWith := func(text, characters string) bool { return strings.IndexAny(text, characters) == 0 }
	if startsWith(text, "\t\r\n") || startsWith(strings.TrimSpace(text), "=+-@＝＋－＠") {
		text = "'" + text
	}
	return lineBreaks.Replace(text)
}

func numberCell(n int64) string { return strconv.FormatInt(n, 10) }

func amountCell(optional *Amount) string {
	if optional == nil {
		return ""
	}
	return optional.String()
}
