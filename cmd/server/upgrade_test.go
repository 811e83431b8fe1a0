package main

import (
	"bufio"
	"crypto/sha256"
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

// textOf is the reverse of bytesOf.
func (d database) textOf(bytes string) string {
	if d.driver == "sqlite" {
		return "CAST(" + bytes + " AS TEXT)"
	}
	return "convert_from(" + bytes + ", 'UTF8')"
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

func TestAnUpgradeMakesLiveKeysPermanentUnlessARetentionIsSet(t *testing.T) {
	for _, format := range []string{"format-1", "format-2"} {
		for retention, isPermanent := range map[string]bool{"forever": true, "168h": false} {
			t.Run(format+" "+retention, func(t *testing.T) {
				eachDatabase(t, func(t *testing.T, d database) {
					d.load(t, format)
					c := clientOf(t, servertest.Start(t, "-store", d.setting, "-key-retention", retention))
					for _, key := range []string{"create", "voided"} {
						expiry := c.Get("/api/requests/" + key).Is(200).At("request/expiresAt")
						testkit.Equal(t, key+" is permanent, with "+expiry, strings.HasPrefix(expiry, "9999-01-01T00:00:00"), isPermanent)
					}
				})
			})
		}
	}
}

func TestAKeyThatFormat2StoredTwiceOverStillAnswers(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		const confirmed, voided = "0123456789abcdef,0123456789abcdef", "fedcba9876543210,fedcba9876543210"
		d.load(t, "format-2")
		for key, position := range map[string]int{confirmed: 2, voided: 0} {
			digest := sha256.Sum256([]byte("default\x00" + key))
			d.exec(t, "UPDATE onceward_keys SET digest = $1 WHERE position = $2", digest[:16], position)
		}
		c := clientOf(t, servertest.Start(t, "-store", d.setting))
		testkit.Equal(t, "it replays", c.Step(confirmed, "A", "confirm", 1).Is(200).Replayed(), true)
		c.Create(voided, apitest.Draft).Refused(409, "request_voided")
	})
}

func TestAnUpgradeFinishesFormat2sErasureAndClearsPostgresSamples(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.load(t, "format-2")
		d.exec(t, `UPDATE onceward_revisions SET document = `+d.bytesOf(`replace(`+d.textOf("document")+`, '"currency"', '"note":"Quenneville","currency"')`)+`
			WHERE order_id = 'B/2' AND revision < 3; INSERT INTO onceward_erasures VALUES ('default', 'B/2', 3, 0)`)
		const samples = "pg_stats WHERE tablename LIKE 'onceward%' AND attname IN ('document', 'summary', 'email', 'customer', 'words', 'terms')"
		if d.driver == "pgx" {
			d.exec(t, "ANALYZE")
			testkit.Equal(t, "format 2 has samples", d.count(t, samples) > 0, true)
		}
		withText := "onceward_revisions WHERE " + d.textOf("document") + " LIKE '%Quenneville%'"
		testkit.Equal(t, "rows with the text", d.count(t, withText), 2)

		clientOf(t, servertest.Start(t, "-store", d.setting)).Get("/api/orders/B%2F2/revisions/1").Is(200).Has("order/note", "")
		testkit.Eventually(t, "the text is gone", func() bool { return d.count(t, withText) == 0 })
		if d.driver == "pgx" {
			d.exec(t, "ANALYZE")
			testkit.Equal(t, "samples", d.count(t, samples), 0)
		}
	})
}
