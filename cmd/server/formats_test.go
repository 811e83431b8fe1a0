package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/servertest"
)

// load fills the database from a format's dump, and returns the dump.
func (d database) load(t *testing.T, format string) []byte {
	engine := map[string]string{"sqlite": "sqlite", "pgx": "postgres"}[d.driver]
	dump, err := os.ReadFile(filepath.Join("testdata", format+"."+engine+".sql"))
	testkit.Must(t, err)
	d.exec(t, string(dump))
	return dump
}

// Each dump holds the same three requests, as one storage format kept them.
func TestEveryStorageFormatOpensWhole(t *testing.T) {
	for _, format := range []string{"format-1", "format-2"} {
		t.Run(format, func(t *testing.T) {
			eachDatabase(t, func(t *testing.T, d database) {
				dump := d.load(t, format)
				c := clientOf(t, servertest.Start(t, "-store", d.setting))

				created := c.Create("create", `{"id":"A","currency":"KWD","customer":{"id":"C","name":"Café"},
					"items":[{"sku":"MUG","quantity":3,"unitPrice":0.4165}],"tax":"0","metadata":{"a":"b"}}`).Is(201).Has("order/total", "1.250")
				confirmed := c.Step("confirm", "A", "confirm", 1).Is(200)
				testkit.Equal(t, "both replay", created.Replayed() && confirmed.Replayed(), true)
				c.Create("voided", apitest.Draft).Refused(409, "request_voided")
				c.Get("/api/orders/A").Has("order", confirmed.At("order"))
				c.Get("/api/orders?status=confirmed&customerId=C").Has("orders/0/customer/name", "Café")
				c.Get("/api/orders?q=cafe+mug").Has("orders/0/id", "A")
				c.Get("/api/orders/A/revisions/1").Has("order", created.At("order"))

				c.Step("fulfill", "A", "fulfill", 2).Executed(200).Has("order/items", created.At("order/items")).Has("order/metadata/a", "b").Has("order/tax", "0.000")
				cursor := regexp.MustCompile(`-- cursor: (\S+)`).FindSubmatch(dump)[1]
				c.Get("/api/events?orderId=A&cursor="+string(cursor)).Has("events/0/correlationId", "trace-confirm").Has("events/1/type", "order.fulfilled")
			})
		})
	}
}

// Format 2's dump also holds an order that was erased, shipped, returned and amended, by a token with a name.
func TestFormat2KeepsItsStepsAndItsIndexes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.load(t, "format-2")
		c := clientOf(t, servertest.Start(t, "-store", d.setting))
		const path = "/api/orders/B%2F2"

		created := c.Create("create-b", `{"id":"B/2","status":"confirmed","currency":"GBP","placedAt":"2020-02-02",
			"customer":{"name":"Forgotten"},"items":[{"sku":"CUP","quantity":2,"unitPrice":"1.50"}]}`).Is(201).Has("order/customer", "")
		returned := c.Do("POST", path+"/return", "return", `{"expectedRevision":4,"lines":[{"line":1,"quantity":1}],"refund":"1.50"}`).
			Has("order/shipments/0/trackingNumber", "TN-7").Has("order/returns/0/refund", "1.50").Says("order/erasedAt", "Z")
		testkit.Equal(t, "both replay", created.Replayed() && returned.Replayed(), true)
		c.Get("/api/events?orderId=B%2F2").Has("events/2/type", "order.erased").Has("events/2/actor", "till")
		for query, found := range map[string]string{"q=tn-7+cup": "B/2", "email=new@example.com": "B/2", "to=2020-02-02": "B/2", "q=forgotten": ""} {
			c.Get("/api/orders?"+query).Is(200).Has("orders/0/id", found)
		}

		c.Step("erase-again", "B%2F2", "erase", 6).Executed(200)
		c.Get("/api/orders?q=tn-7").Has("orders", "[]")
	})
}
