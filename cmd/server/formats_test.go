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
	for _, format := range []string{"format-1"} {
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
				c.Get("/api/events?cursor="+string(cursor)).Has("events/0/correlationId", "trace-confirm").Has("events/1/type", "order.fulfilled")
			})
		})
	}
}
