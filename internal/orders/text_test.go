package orders_test

import (
	"strings"
	"testing"

	"onceward/internal/orders"
	"onceward/internal/testkit"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"INV-536857":                   "536857 inv",
		"Zoë ZOE Zoe\u0308":            "zoe",
		"Straße STRASSE":               "strasse",
		`"a"* AND NEAR(b) %c` + "\x00": "a and b c near",
		"ΟΔΟΣ οδός":                    "οδοσ",
		"-*_":                          "",
	} {
		testkit.Equal(t, text, strings.Join(orders.Words(text), " "), want)
	}
}

func TestTextThatASpreadsheetWouldRunStaysText(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+44": "'+44", "-2": "'-2", "@SUM(A1)": "'@SUM(A1)", " =1": "' =1", "\t1": "'\t1", "\r=1": "'\n=1", "Zoë = 1": "Zoë = 1",
	} {
		order := orders.Order{ID: name, Contents: orders.Contents{
			Customer: orders.Customer{ID: name, Name: name, Email: name}, ShippingAddress: orders.Address{Country: name}, Items: []orders.Item{{SKU: name, Name: name}},
		}}
		row, line := orders.OrderSheet.Rows(&order)[0], orders.LineSheet.Rows(&order)[0]
		for _, cell := range []string{row[0], row[5], row[6], row[7], row[8], line[0], line[5], line[6]} {
			testkit.Equal(t, "the cell", cell, want)
		}
	}
	negative := mustCreate(t, gbp(`"discount":1`))
	testkit.Equal(t, "an amount", orders.OrderSheet.Rows(&negative)[0][14], "-1.00")
}
