package main

import (
	"database/sql"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"onceward/internal/testkit"
	"onceward/internal/testkit/apitest"
	"onceward/internal/testkit/servertest"
)

func TestAnErasureLeavesNoTraceInAnUpgradedFileItsWALOrABackup(t *testing.T) {
	t.Parallel()
	d := newSQLite(t)
	d.loadFormat1(t, 100)
	c := clientOf(t, servertest.Start(t, "-store", d.setting))
	order := c.Act(c.Get("/api/orders/A"), "amend", `"shippingAddress":{"name":"Café Quenneville"}`)
	c.Act(c.Act(order, "ship", `"lines":[{"line":1,"quantity":1}],"trackingNumber":"Quenneville"`), "erase", "").Is(200)

	holdsText := func(path string) bool {
		content, _ := exec.Command("cat", path).Output() // Closing the file here would drop this process's locks on it.
		return strings.Contains(string(content), "Café") || strings.Contains(string(content), "uenneville")
	}
	testkit.Eventually(t, "the text is gone", func() bool { return !holdsText(d.source) && !holdsText(d.source+"-wal") })
	none.succeed(t, "backup", "-store", d.setting, "-to", d.source+".backup")
	testkit.Equal(t, "the backup holds the text", holdsText(d.source+".backup"), false)
}

func TestAnErasureIsFinishedAfterAKill(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		server := servertest.Start(t, "-store", d.setting)
		c := clientOf(t, server)
		order := c.Create("create", apitest.DraftWith(`"id":"A","customer":{"name":"Quenneville"}`))
		for range 20 {
			order = c.Act(order, "amend", `"note":"Quenneville"`)
		}
		c.Act(order, "erase", "").Is(200)
		server.Stop(os.Kill)
		testkit.Equal(t, "unfinished erasures", d.count(t, "onceward_pending_scrubs"), 1)

		server.Resume()
		clientOf(t, server).Get("/api/orders/A/revisions/20").Is(200).Has("order/customer", "").Has("order/note", "")
		testkit.Eventually(t, "the erasure is finished", func() bool { return d.count(t, "onceward_pending_scrubs") == 0 })
		testkit.Equal(t, "rows with the text", d.count(t, "onceward_revisions WHERE "+d.textOf("summary || document")+" LIKE '%Quenneville%'"), 0)
	})
}

func TestErasuresAreRewrittenWhileAnotherProgramHoldsTheWAL(t *testing.T) {
	t.Parallel()
	d := newSQLite(t)
	server := servertest.Start(t, "-store", d.setting)
	c := clientOf(t, server)
	db, err := sql.Open(d.driver, d.source)
	testkit.Must(t, err)
	reader, err := db.Begin()
	testkit.Must(t, err)
	testkit.Must(t, reader.QueryRow("SELECT count(*) FROM onceward_keys").Scan(new(int)))

	for _, key := range []string{"first", "second"} {
		c.Act(c.Create(key, apitest.DraftWith(`"note":"Quenneville"`)), "erase", "").Is(200)
		testkit.Eventually(t, "the rows are rewritten", func() bool {
			return d.count(t, "onceward_revisions WHERE "+d.textOf("document")+" LIKE '%Quenneville%'") == 0 && strings.Contains(server.Log(), "Litestream")
		})
	}
	testkit.Equal(t, "unfinished erasures", d.count(t, "onceward_pending_scrubs"), 2)
	testkit.Must(t, errors.Join(reader.Rollback(), db.Close()))
	testkit.Eventually(t, "the erasures are finished", func() bool { return d.count(t, "onceward_pending_scrubs") == 0 })
	testkit.Equal(t, "lines in the log", strings.Count(server.Log(), "Litestream"), 1)
}

func TestErasingAgainRemovesAReferenceThatFormat3Kept(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.load(t, "format-2")
		const kept = `replace(DOCUMENT, '"trackingNumber":', '"reference":')`
		d.exec(t, "UPDATE onceward_revisions SET document = "+d.bytesOf(strings.Replace(kept, "DOCUMENT", d.textOf("document"), 1)))
		d.exec(t, "UPDATE onceward_revisions SET type = 'order.erased' WHERE revision = 6")
		c := clientOf(t, servertest.Start(t, "-store", d.setting))
		c.Get("/api/orders/B%2F2/revisions/4").Has("order/shipments/0/reference", "TN-7")
		c.Step("erase-again", "B%2F2", "erase", 6).Executed(200)
		testkit.Eventually(t, "no row has it", func() bool { return d.count(t, "onceward_revisions WHERE "+d.textOf("document")+" LIKE '%TN-7%'") == 0 })
	})
}
