// Package export lays orders and ledger entries out as rows, and writes those as CSV or XLSX.
package export

import (
	"strconv"

	"onceward/internal/ledger"
	"onceward/internal/orders"
)

type kind int

const (
	empty kind = iota
	text
	number
	instant
)

// A Cell keeps its type, so that no spreadsheet has to guess it.
type Cell struct {
	kind kind
	text string // Of a number too, as plain digits with at most one point.
	time orders.Time
}

func textCell(value string) Cell {
	if value == "" {
		return Cell{}
	}
	return Cell{kind: text, text: value}
}

func countCell(n int64) Cell      { return Cell{kind: number, text: strconv.FormatInt(n, 10)} }
func timeCell(t orders.Time) Cell { return Cell{kind: instant, time: t} }

func amountCell(a *orders.Amount) Cell {
	if a == nil {
		return Cell{}
	}
	return Cell{kind: number, text: a.String()}
}

func rateCell(r orders.Rate) Cell {
	if r.IsZero() {
		return Cell{}
	}
	return Cell{kind: number, text: r.String()}
}

// A Sheet is the columns for one kind of row.
type Sheet[Row interface {
	*orders.Order | *Line | *ledger.Entry
}] []struct {
	name string
	cell func(Row) Cell
}

// Header returns the columns' names.
func (s Sheet[Row]) Header() []string {
	names := make([]string, len(s))
	for i, column := range s {
		names[i] = column.name
	}
	return names
}

// Cells returns one row.
func (s Sheet[Row]) Cells(row Row) []Cell {
	cells := make([]Cell, len(s))
	for i, column := range s {
		cells[i] = column.cell(row)
	}
	return cells
}

// Orders has a row for each order.
var Orders = Sheet[*orders.Order]{
	{"id", func(o *orders.Order) Cell { return textCell(o.ID) }},
	{"status", func(o *orders.Order) Cell { return textCell(string(o.Status)) }},
	{"revision", func(o *orders.Order) Cell { return countCell(o.Revision) }},
	{"date", func(o *orders.Order) Cell { return timeCell(o.Date()) }},
	{"currency", func(o *orders.Order) Cell { return textCell(o.Currency) }},
	{"customerId", func(o *orders.Order) Cell { return textCell(o.Customer.ID) }},
	{"customerName", func(o *orders.Order) Cell { return textCell(o.Customer.Name) }},
	{"customerEmail", func(o *orders.Order) Cell { return textCell(o.Customer.Email) }},
	{"country", func(o *orders.Order) Cell { return textCell(o.ShippingAddress.Country) }},
	{"subtotal", func(o *orders.Order) Cell { return amountCell(&o.Subtotal) }},
	{"shipping", func(o *orders.Order) Cell { return amountCell(o.Shipping) }},
	{"tax", func(o *orders.Order) Cell { return amountCell(o.Tax) }},
	{"includedTax", func(o *orders.Order) Cell { return amountCell(o.IncludedTax) }},
	{"discount", func(o *orders.Order) Cell { return amountCell(o.Discount) }},
	{"total", func(o *orders.Order) Cell { return amountCell(&o.Total) }},
	{"refunded", func(o *orders.Order) Cell { return amountCell(new(o.Refunded())) }},
	{"paid", func(o *orders.Order) Cell { return amountCell(o.Paid) }},
	{"balance", func(o *orders.Order) Cell { return amountCell(o.Balance) }},
	{"salesCountry", func(o *orders.Order) Cell { return textCell(o.SalesCountry()) }},
}

// A Line is an item, with what the order knows of it.
type Line struct {
	order                     *orders.Order
	item                      *orders.Item
	number, shipped, returned int64
}

// LinesOf returns the rows of [Lines] for an order.
func LinesOf(o *orders.Order) []Line {
	lines, shipped, returned := make([]Line, len(o.Items)), o.Shipped(), o.Returned()
	for i := range lines {
		lines[i] = Line{o, &o.Items[i], int64(i + 1), shipped[i], returned[i]}
	}
	return lines
}

// Lines has a row for each item.
var Lines = Sheet[*Line]{
	{"id", func(l *Line) Cell { return textCell(l.order.ID) }},
	{"status", func(l *Line) Cell { return textCell(string(l.order.Status)) }},
	{"date", func(l *Line) Cell { return timeCell(l.order.Date()) }},
	{"currency", func(l *Line) Cell { return textCell(l.order.Currency) }},
	{"line", func(l *Line) Cell { return countCell(l.number) }},
	{"sku", func(l *Line) Cell { return textCell(l.item.SKU) }},
	{"name", func(l *Line) Cell { return textCell(l.item.Name) }},
	{"quantity", func(l *Line) Cell { return countCell(l.item.Quantity) }},
	{"unitPrice", func(l *Line) Cell { return amountCell(&l.item.UnitPrice) }},
	{"total", func(l *Line) Cell { return amountCell(&l.item.Total) }},
	{"tax", func(l *Line) Cell { return amountCell(l.item.Tax) }},
	{"discount", func(l *Line) Cell { return amountCell(l.item.Discount) }},
	{"shipped", func(l *Line) Cell { return countCell(l.shipped) }},
	{"returned", func(l *Line) Cell { return countCell(l.returned) }},
	{"unit", func(l *Line) Cell { return textCell(l.item.Unit) }},
	{"taxRate", func(l *Line) Cell { return rateCell(l.item.TaxRate) }},
	{"includedTax", func(l *Line) Cell { return amountCell(l.item.IncludedTax) }},
}

// Ledger has a row for each entry.
var Ledger = Sheet[*ledger.Entry]{
	{"at", func(e *ledger.Entry) Cell { return timeCell(e.At) }},
	{"recordedAt", func(e *ledger.Entry) Cell { return timeCell(e.RecordedAt) }},
	{"type", func(e *ledger.Entry) Cell { return textCell(string(e.Type)) }},
	{"orderId", func(e *ledger.Entry) Cell { return textCell(e.OrderID) }},
	{"revision", func(e *ledger.Entry) Cell { return countCell(e.Revision) }},
	{"currency", func(e *ledger.Entry) Cell { return textCell(e.Currency) }},
	{"country", func(e *ledger.Entry) Cell { return textCell(e.Country) }},
	{"taxRate", func(e *ledger.Entry) Cell { return rateCell(e.TaxRate) }},
	{"net", func(e *ledger.Entry) Cell { return amountCell(&e.Net) }},
	{"tax", func(e *ledger.Entry) Cell { return amountCell(&e.Tax) }},
	{"gross", func(e *ledger.Entry) Cell { return amountCell(&e.Gross) }},
	{"paid", func(e *ledger.Entry) Cell { return amountCell(&e.Paid) }},
	{"reference", func(e *ledger.Entry) Cell { return textCell(e.Reference) }},
	{"method", func(e *ledger.Entry) Cell { return textCell(e.Method) }},
}
