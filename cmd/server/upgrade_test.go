package main

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/servertest"
)

// bytesOf turns an SQL expression of text into one of bytes.
func (d database) bytesOf(text string) string {
	if d.driver == "sqlite" {
		return "CAST(" + text + " AS BLOB)"
	}
	return "convert_to(" + text + ", 'UTF8')"
}

// loadFormat1 loads the dump, and adds so many orders, N1 and on, each with the key k1 and on.
func (d database) loadFormat1(t *testing.T, orders int) {
	d.load(t, "format-1")
	const times = `"createdAt":"2026-01-01T00:00:00.000000Z","updatedAt":"2026-01-01T00:00:00.000000Z"`
	const document = `'{"id":"N' || n || '","status":"draft","revision":1,"currency":"GBP","items":[],"subtotal":"0.00","total":"0.00",` + times + `}'`
	eventID := "'00000000-0000-7000-8000-' || (100000000000 + n)"
	if d.driver == "pgx" {
		eventID = "CAST(" + eventID + " AS uuid)"
	}
	each := fmt.Sprintf("WITH RECURSIVE each_one (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each_one WHERE n < %d) ", orders)
	d.exec(t, each+`INSERT INTO orders (owner, id, position, revision, status, summary, document)
			SELECT 'default', 'N' || n, n + 2, 1, 'draft', `+d.bytesOf("'{}'")+`, `+d.bytesOf(document)+` FROM each_one;`+
		each+`INSERT INTO events SELECT 'default', n + 2, `+eventID+`, 'order.created', 'N' || n, 1, 'draft', 0, 'k' || n, '' FROM each_one;`+
		each+`INSERT INTO requests SELECT owner, 'k' || n, fingerprint, method, path, '', 201, '', created_at, expires_at, `+
		d.bytesOf(`'{"order":' || `+document+` || '}'`)+` FROM each_one, requests WHERE key = 'create'`)
}

func isWhole(c apitest.Client, orders int) {
	c.Get(fmt.Sprint("/api/requests/k", orders)).Has("request/response/body/order/id", fmt.Sprint("N", orders))
	c.Stored(1+orders, 2+orders)
}

// killWhen runs the program, and kills it as soon as it logs a phrase.
func killWhen(t *testing.T, phrase string, arguments ...string) {
	t.Helper()
	command := exec.Command(servertest.Binary(t), arguments...)
	log, err := command.StderrPipe()
	testkit.Must(t, err)
	testkit.Must(t, command.Start())
	defer func() { _, _ = command.Process.Kill(), command.Wait() }()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), phrase) {
			return
		}
	}
	t.Fatalf("it ended without logging %q", phrase)
}

func TestAnUpgradeThatIsKilledIsFinishedOnceByTheNextStarts(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		const orders = 10_000
		d.loadFormat1(t, orders)
		killWhen(t, "upgrading", "-addr", "127.0.0.1:0", "-store", d.setting)
		testkit.Equal(t, "format 1's orders after the kill", d.count(t, "orders"), 1+orders)

		upgrades := 0
		for _, server := range testkit.Together(2, func(int) *servertest.Process { return servertest.Start(t, "-store", d.setting) }) {
			if strings.Contains(server.Log(), "done=0") {
				upgrades++
			}
			isWhole(clientOf(t, server), orders)
		}
		testkit.Equal(t, "upgrades", upgrades, 1)
		testkit.Equal(t, "what makes format 1's release refuse the store", d.count(t, "goose_db_version WHERE version_id = 2"), 1)
	})
}

func TestAnUpgradeThatRunsOutOfDiskLosesNothing(t *testing.T) {
	t.Parallel()
	const orders = 5000
	d := newSQLite(t)
	d.loadFormat1(t, orders)
	output, err := exec.Command("sh", "-c", `ulimit -f 1000; exec "$0" -addr 127.0.0.1:0 -store "$1"`, servertest.Binary(t), d.setting).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "lack of room") {
		t.Fatalf("got %v: %s", err, output)
	}
	isWhole(clientOf(t, servertest.Start(t, "-store", d.setting)), orders)
}

func TestAnUpgradeRenamesRepeatedKeysAndSaysWhatWasGone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.loadFormat1(t, 2)
		d.exec(t, `UPDATE requests SET key = 'k1, k1' WHERE key = 'k1'; UPDATE events SET idempotency_key = 'k1, k1' WHERE order_id = 'N1';
			UPDATE requests SET key = 'confirm, confirm' WHERE key = 'k2'; UPDATE events SET idempotency_key = 'confirm, confirm' WHERE order_id = 'N2';
			UPDATE requests SET key = 'voided, voided' WHERE key = 'voided'; DELETE FROM requests WHERE key = 'create'`)
		c := clientOf(t, servertest.Start(t, "-store", d.setting))
		c.Get("/api/requests/k1").Has("request/response/body/order/id", "N1")
		c.Get("/api/requests/confirm").Has("request/response/body/order/id", "A")
		c.Get("/api/requests/voided").Has("request/state", "voided")
		c.Get("/api/orders/A/revisions/1").Refused(404, "revision_not_found").Says("detail", "upgraded")
		c.Get("/api/events?expand=order").Has("events/0/revision", "1").Has("events/0/order", "").Has("events/1/order/revision", "2")
	})
}
