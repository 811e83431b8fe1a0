-- Format 2. It is released, so this file never changes.

PRAGMA application_id = 1330529093; -- It spells "ONCE".

-- Format 1's release reads this table too, and so refuses the file.
CREATE TABLE IF NOT EXISTS goose_db_version (
    id INTEGER PRIMARY KEY AUTOINCREMENT, version_id INTEGER NOT NULL, is_applied INTEGER NOT NULL, tstamp TIMESTAMP DEFAULT (datetime('now')));
INSERT INTO goose_db_version (version_id, is_applied) VALUES (2, 1);

CREATE TABLE onceward_owners (owner TEXT NOT NULL, last_position INTEGER NOT NULL, PRIMARY KEY (owner)) STRICT, WITHOUT ROWID;

-- With a rowid, rows are only ever appended, and fill their pages. The document
-- is last, so that SQLite reads the rest without it.
CREATE TABLE onceward_revisions (
    owner TEXT NOT NULL, position INTEGER NOT NULL, order_id TEXT NOT NULL, revision INTEGER NOT NULL,
    event_id BLOB, type TEXT NOT NULL, status TEXT NOT NULL, at INTEGER NOT NULL,
    actor TEXT NOT NULL, idempotency_key TEXT NOT NULL, correlation_id TEXT NOT NULL,
    fingerprint BLOB, method TEXT NOT NULL, path TEXT NOT NULL, answer_status INTEGER NOT NULL, location TEXT NOT NULL, requested_at INTEGER NOT NULL,
    summary BLOB, document BLOB, PRIMARY KEY (owner, position)) STRICT;
CREATE UNIQUE INDEX onceward_revisions_by_order ON onceward_revisions (order_id, owner, revision);

CREATE TABLE onceward_keys (
    digest BLOB, expires_at INTEGER NOT NULL, position INTEGER NOT NULL, voided_at INTEGER NOT NULL, void_correlation_id TEXT NOT NULL,
    PRIMARY KEY (digest)) STRICT, WITHOUT ROWID;
CREATE INDEX onceward_keys_by_expiry ON onceward_keys (expires_at);

CREATE TABLE onceward_orders (
    owner TEXT NOT NULL, position INTEGER NOT NULL, latest INTEGER NOT NULL, status TEXT NOT NULL, date INTEGER NOT NULL, customer BLOB, email BLOB,
    PRIMARY KEY (owner, position)) STRICT, WITHOUT ROWID;
CREATE INDEX onceward_orders_by_status ON onceward_orders (owner, status, position);
CREATE INDEX onceward_orders_by_date ON onceward_orders (owner, date, position);
CREATE INDEX onceward_orders_by_customer ON onceward_orders (owner, customer, status, position) WHERE customer IS NOT NULL;
CREATE INDEX onceward_orders_by_email ON onceward_orders (owner, email, position) WHERE email IS NOT NULL;

CREATE TABLE onceward_erasures (
    owner TEXT NOT NULL, order_id TEXT NOT NULL, revision INTEGER NOT NULL, scrubbed INTEGER NOT NULL,
    PRIMARY KEY (owner, order_id, revision)) STRICT, WITHOUT ROWID;

CREATE TABLE onceward_word_owners (number INTEGER PRIMARY KEY, owner TEXT NOT NULL UNIQUE) STRICT;
CREATE VIRTUAL TABLE onceward_words USING fts5 (words, content='', detail=none, columnsize=0, tokenize='ascii');
-- Without this, a deleted word stays in the index behind a marker.
INSERT INTO onceward_words (onceward_words, rank) VALUES ('secure-delete', 1);
-- Each commit adds a segment to the index. Merging 16 at a time, not 4, rewrites each word half as often.
INSERT INTO onceward_words (onceward_words, rank) VALUES ('automerge', 16);
INSERT INTO onceward_words (onceward_words, rank) VALUES ('crisismerge', 32);
-- A search can skip through a common word's matches only by whole pages, so the pages are small.
INSERT INTO onceward_words (onceward_words, rank) VALUES ('pgsz', 1000);

-- These are the statistics of a large store. Without any, SQLite takes an owner to
-- have about ten rows, and would read them all instead of an index. Each figure after
-- the first is how many rows share one more of the index's columns.
ANALYZE sqlite_schema; -- It makes the table, and below it loads the rows.
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
    ('onceward_orders', 'onceward_orders', '1000000 1000000 1'),
    ('onceward_orders', 'onceward_orders_by_status', '1000000 1000000 10000 1'),
    ('onceward_orders', 'onceward_orders_by_date', '1000000 1000000 2 1'),
    ('onceward_orders', 'onceward_orders_by_customer', '1000000 1000000 10 5 1'),
    ('onceward_orders', 'onceward_orders_by_email', '1000000 1000000 10 1');
ANALYZE sqlite_schema;
