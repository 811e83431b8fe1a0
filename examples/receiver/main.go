// Command receiver takes the relay's webhooks, and acts once on each event. Its
// action is a row in a table. Put your own in its place, in the same transaction.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	_ "modernc.org/sqlite"
)

const schema = `
	PRAGMA journal_mode = WAL;
	CREATE TABLE IF NOT EXISTS handled (event_id TEXT PRIMARY KEY);
	CREATE TABLE IF NOT EXISTS effects (number INTEGER PRIMARY KEY, order_id TEXT, revision INTEGER, type TEXT)`

type event struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	OrderID  string `json:"orderId"`
	Revision int    `json:"revision"`
}

type receiver struct {
	verifier *webhooks.Webhook
	db       *sql.DB
}

func (rc receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The signature covers the bytes as they were sent, so it is checked before any parsing.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 16<<20))
	if err != nil || rc.verifier.Verify(body, r.Header) != nil {
		http.Error(w, "The signature does not match.", http.StatusUnauthorized)
		return
	}
	var delivery struct{ Data event }
	if err = json.Unmarshal(body, &delivery); err == nil {
		err = rc.actOnce(r.Context(), delivery.Data)
	}
	if err != nil {
		log.Print(err)
		w.WriteHeader(http.StatusInternalServerError) // The relay will send it again.
	}
}

// actOnce stores the event's ID and its effect together, or neither.
func (rc receiver) actOnce(ctx context.Context, e event) error {
	tx, err := rc.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after a commit.

	result, err := tx.Exec("INSERT INTO handled VALUES (?) ON CONFLICT DO NOTHING", e.ID)
	if err != nil {
		return err
	}
	if added, err := result.RowsAffected(); err != nil || added == 0 {
		return err // With no error, the event was handled before.
	}
	if _, err := tx.Exec("INSERT INTO effects (order_id, revision, type) VALUES (?, ?, ?)", e.OrderID, e.Revision, e.Type); err != nil {
		return err
	}
	return tx.Commit()
}

func main() {
	addr := flag.String("addr", "127.0.0.1:9000", "where to listen")
	file := flag.String("db", "receiver.db", "the SQLite file")
	flag.Parse()

	verifier, err := webhooks.NewWebhook(os.Getenv("WEBHOOK_SECRET"))
	check("set WEBHOOK_SECRET to one of the relay's secrets", err)
	db, err := sql.Open("sqlite", *file)
	check("opening the database", err)
	db.SetMaxOpenConns(1) // SQLite has one writer.
	_, err = db.Exec(schema)
	check("making the tables", err)
	listener, err := net.Listen("tcp", *addr)
	check("listening", err)

	log.Print("listening at http://", listener.Addr())
	server := http.Server{Handler: receiver{verifier, db}, ReadTimeout: time.Minute}
	check("serving", server.Serve(listener))
}

func check(step string, err error) {
	if err != nil {
		log.Fatal(step, ": ", err)
	}
}
