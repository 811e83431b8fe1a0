package main

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/pgtest"
	"onceward/internal/testkit/servertest"
)

var formats = []string{"format-1", "format-2", "format-3", "format-4"}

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
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			eachDatabase(t, func(t *testing.T, d database) {
				dump := d.load(t, format)
				c := clientOf(t, servertest.Start(t, "-store", d.setting))

				created := c.Create("create", `{"id":"A","currency":"KWD","customer":{"id":"C","name":"Café"},
					"items":[{"sku":"MUG","quantity":3,"unitPrice":0.4165}],"tax":"0","metadata":{"a":"b"}}`).Is(201).Has("order/total", "1.250")
				confirmed := c.Step("confirm", "A", "confirm", 1).Is(200)
				testkit.Equal(t, "both replay", created.Replayed() && confirmed.Replayed(), true)
				c.Create("voided", apitest.Draft).Refused(409, "request_voided")
				c.Get("/api/orders/A").Has("order/updatedAt", confirmed.At("order/updatedAt")).Has("order/balance", "1.250")
				c.Get("/api/orders?status=confirmed&customerId=C").Has("orders/0/customer/name", "Café")
				c.Get("/api/orders?q=cafe+mug").Has("orders/0/id", "A")
				c.Get("/api/ledger/totals?orderId=A").Has("totals/0/currency", "KWD").Has("totals/0/gross", "1.250")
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
		testkit.Equal(t, "the ledger", strings.Join(c.Get("/api/ledger?orderId=B%2F2").Each("entries", "gross"), " "), "3.00 -1.50")
		for query, found := range map[string]string{"q=tn-7+cup": "B/2", "email=new@example.com": "B/2", "to=2020-02-02": "B/2", "q=forgotten": ""} {
			c.Get("/api/orders?"+query).Is(200).Has("orders/0/id", found)
		}

		c.Step("erase-again", "B%2F2", "erase", 6).Executed(200)
		c.Get("/api/orders?q=tn-7").Has("orders", "[]")
	})
}

// Format 3's dump also holds an order that was paid, adjusted and given to another customer. The store
// was then restored, and the order took one more step: a reversal. The order R has taken none since.
func TestFormat3KeepsItsFactsItsLedgerAndItsRestore(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.load(t, "format-3")
		// Loading a dump is itself a restore, which would hide the stored mark.
		d.exec(t, map[string]string{"sqlite": "PRAGMA journal_mode = WAL", "pgx": "UPDATE onceward_store SET loaded_at = (SELECT at FROM onceward_loaded)"}[d.driver])
		c := clientOf(t, servertest.Start(t, "-store", d.setting))

		const payment = `{"amount":"23.80","method":"card","reference":"ch-1","at":"2026-03-02T10:00:00Z"}`
		testkit.Equal(t, "the payment replays", c.Do("POST", "/api/orders/C/pay", "pay", payment).Has("order/balance", "0.00").Replayed(), true)
		c.Do("POST", "/api/orders/C/pay", "another", payment).Refused(409, "reference_exists")
		c.Get("/api/events?orderId=C").Has("events/2/occurredAt", "2026-03-02T10:00:00.000000Z").Has("events/6/type", "order.payment_reversed")
		for query, found := range map[string]string{
			"q=ls14ap": "C", "q=soren": "C", "q=ch-1": "C", "email=first@example.com": "", "email=first@example.com&former=true": "C",
		} {
			c.Get("/api/orders?"+query).Is(200).Has("orders/0/id", found)
		}
		c.Get("/api/ledger?orderId=C&to=2026-03-02&from=2026-03-02").Has("entries/0/method", "card")
		c.Get("/api/orders?balance=positive&expand=order").Has("orders/0/id", "A").Has("orders/0/balance", "1.250").Has("orders/0/order/paid", "0.000")
		c.Step("stale", "A", "fulfill", 1).Refused(409, "order_changed").Has("order/balance", "1.250")
		c.Get("/api/orders/A/revisions/2").Has("order/balance", "")
		c.Get("/api/ledger/totals?orderId=C").Has("totals", `[{"currency":"EUR","gross":"0.00","net":"0.00","paid":"23.80","tax":"0.00"},`+
			`{"country":"DE","currency":"EUR","gross":"11.90","net":"10.00","paid":"0.00","tax":"1.90","taxRate":"19"}]`)

		order := c.Get("/api/orders/C").Has("order/balance", "-11.90").Has("order/reversals/0/payment/reference", "ch-2")
		testkit.Equal(t, "C has skipped", hasSkipped(t, order), true)
		testkit.Equal(t, "C counts on", revisionOf(t, c.Act(order, "fulfill", "")), revisionOf(t, order)+1)
		testkit.Equal(t, "R skips", hasSkipped(t, c.Step("confirm-r", "R", "confirm", 1)), true)
	})
}

// Format 4's dump also holds D and U, each with a refund from before the upgrade. D has had another since. E had its tax
// calculated, took two lists of steps, and was erased but for its billing address.
func TestFormat4KeepsItsRefundsItsListsAndAKeptAddress(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.load(t, "format-4")
		c := clientOf(t, servertest.Start(t, "-store", d.setting))

		const parts = `[{"gross":"10.70","tax":"0.70","taxRate":"7"},{"gross":"11.90","tax":"1.90","taxRate":"19"}]`
		c.Get("/api/orders/D").Has("order/returns/0/byRate", parts).Has("order/returns/1/byRate", `[{"gross":"11.90","tax":"1.90","taxRate":"19"}]`)
		c.Get("/api/orders/U").Has("order/returns/0/byRate", "").Has("order/balance", "203.40")
		c.Do("POST", "/api/orders/U/pay", "pay-u", `{"amount":1,"reference":"ch-u"}`).Executed(200).Has("order/returns/0/byRate", parts)
		for id, want := range map[string]string{"D": "96.30 95.20", "U": "0.00 96.30 107.10", "E": "0.00 59.50"} {
			testkit.Equal(t, "the sales of "+id, strings.Join(c.Get("/api/ledger/totals?orderId="+id).Each("totals", "gross"), " "), want)
		}
		c.Get("/api/ledger/totals?orderId=E").Has("totals/0/paid", "69.00").Has("totals/1/country", "DE").Has("totals/1/tax", "9.50")

		list := c.Do("POST", "/api/orders/E/steps", "list", `{"steps":[{"step":"return","reference":"cn-e","lines":[{"line":1,"quantity":1}],"refund":"59.50"},
			{"step":"repay","reference":"re-e","amount":"50"}]}`).Has("order/balance", "-9.50").Has("order/calculateTax", "added").Has("order/billingAddress/name", "")
		old := c.Do("POST", "/api/orders/D/return", "refund-D", `{"reference":"old","refund":"22.60"}`).Has("order/returns/0/byRate", "")
		testkit.Equal(t, "both replay", list.Replayed() && old.Replayed(), true)
		for query, found := range map[string]string{"q=invoiced": "E", "q=forgotten": "", "q=07700+900123": "F", "balance=negative&status=fulfilled": "E"} {
			c.Get("/api/orders?"+query).Is(200).Has("orders/0/id", found)
		}
	})
}

// schema starts a server on the database once, and returns the statements that would make its tables.
func (d database) schema(t *testing.T) (statements string) {
	servertest.Start(t, "-store", d.setting).Stop(syscall.SIGTERM)
	if d.driver == "pgx" {
		dump := pgtest.Run(t, "pg_dump", "--schema-only", "--no-owner", "--table=onceward_*", d.source)
		return regexp.MustCompile(`(?m)^\\.*$`).ReplaceAllString(dump, "") // Its commands to psql hold a random key.
	}
	db, err := sql.Open(d.driver, d.source)
	testkit.Must(t, err)
	// Format 1's own migrator made goose_db_version, so its text differs.
	row := db.QueryRow(`SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema WHERE name <> 'goose_db_version'`)
	testkit.Must(t, errors.Join(row.Scan(&statements), db.Close()))
	return strings.Join(strings.Fields(strings.ReplaceAll(statements, "(", " ( ")), " ")
}

func TestANewStoreHasTheSchemaOfEachUpgradedOne(t *testing.T) {
	t.Parallel()
	for _, create := range []func(*testing.T) database{newSQLite, newPostgres} {
		want := create(t).schema(t)
		testkit.Equal(t, "the schema has the ledger", strings.Contains(want, "onceward_ledger"), true)
		for _, format := range formats {
			d := create(t)
			d.load(t, format)
			testkit.Equal(t, "the schema after "+format, d.schema(t), want)
		}
	}
}

// A new format adds its files here. A sum that is here never changes.
func TestReleasedMigrationsAndDumpsAreUnchanged(t *testing.T) {
	for pattern, want := range map[string]string{
		"../../internal/store/*/migrations/002_*": "c36ef39957b57206",
		"../../internal/store/*/migrations/003_*": "105e8356181e3d8d",
		"../../internal/store/*/migrations/004_*": "9d702487a5e53592",
		"testdata/format-1.*":                     "acee358ac105ba35",
		"testdata/format-2.*":                     "2544bce665067887",
		"testdata/format-3.*":                     "e624b8d2b7a8da51",
		"testdata/format-4.*":                     "724fe002050f0678",
	} {
		paths, err := filepath.Glob(pattern)
		testkit.Must(t, err)
		sum := sha256.New()
		for _, path := range paths {
			content, err := os.ReadFile(path)
			testkit.Must(t, err)
			sum.Write(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
		}
		testkit.Equal(t, "the sum of "+pattern, hex.EncodeToString(sum.Sum(nil)[:8]), want)
	}
}
