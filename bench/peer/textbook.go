package main

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"
)

// textbook claims the key, makes the change, and completes the key, in three
// flushed transactions. A crash between them leaves the key stuck.
type textbook struct {
	db                                               *sql.DB
	claim, recall, complete, read, save, recordEvent *sql.Stmt
}

func openTextbook(store string) (*textbook, error) {
	driver, connections := "pgx", 32
	if path, ok := strings.CutPrefix(store, "sqlite:"); ok {
		driver, connections = "sqlite", 1
		store = path + "?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=wal_autocheckpoint(16000)&_pragma=cache_size(-16000)&_txlock=immediate"
	}
	db, err := sql.Open(driver, store)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	_, err = db.Exec(`CREATE TABLE requests (key text PRIMARY KEY, fingerprint bytea, answer bytea);
		CREATE TABLE orders (id text PRIMARY KEY, revision integer, document bytea);
		CREATE TABLE events (order_id text, revision integer, status text, PRIMARY KEY (order_id, revision))`)
	prepare := func(query string) *sql.Stmt {
		statement, prepareErr := db.Prepare(query)
		err = errors.Join(err, prepareErr)
		return statement
	}
	t := &textbook{
		db:          db,
		claim:       prepare(`INSERT INTO requests (key, fingerprint) VALUES ($1, $2) ON CONFLICT DO NOTHING`),
		recall:      prepare(`SELECT answer FROM requests WHERE key = $1 AND fingerprint = $2 AND answer IS NOT NULL`),
		complete:    prepare(`UPDATE requests SET answer = $2 WHERE key = $1`),
		read:        prepare(`SELECT document FROM orders WHERE id = $1`),
		save:        prepare(`INSERT INTO orders VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET revision = $2, document = $3`),
		recordEvent: prepare(`INSERT INTO events VALUES ($1, $2, $3)`),
	}
	return t, err
}

func (t *textbook) write(key, id string, body []byte) (encoded []byte, err error) {
	fingerprint := sha256.Sum256(body)
	result, err := t.claim.Exec(key, fingerprint[:])
	if err != nil {
		return nil, err
	}
	if claimed, _ := result.RowsAffected(); claimed == 0 {
		err := t.recall.QueryRow(key, fingerprint[:]).Scan(&encoded)
		return encoded, err
	}
	if encoded, err = t.effect(id, body); err == nil {
		_, err = t.complete.Exec(key, encoded)
	}
	return encoded, err
}

func (t *textbook) effect(id string, body []byte) (encoded []byte, err error) {
	tx, err := t.db.Begin()
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	var a answer
	if id == "" {
		a.Order, err = newOrder(body)
	} else if err = errors.Join(tx.Stmt(t.read).QueryRow(id).Scan(&encoded), json.Unmarshal(encoded, &a)); err == nil {
		a.Order, err = a.Order.confirmed(body)
	}
	if err == nil {
		encoded, err = json.Marshal(a)
	}
	if err == nil {
		_, err = tx.Stmt(t.save).Exec(a.Order.ID, a.Order.Revision, encoded)
	}
	if err == nil {
		_, err = tx.Stmt(t.recordEvent).Exec(a.Order.ID, a.Order.Revision, a.Order.Status)
	}
	if err != nil {
		return nil, err
	}
	return encoded, tx.Commit()
}

func (t *textbook) effects() (revisions int, err error) {
	err = t.db.QueryRow(`SELECT coalesce(sum(revision), 0) FROM orders`).Scan(&revisions)
	return revisions, err
}
