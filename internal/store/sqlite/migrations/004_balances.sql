-- Format 4: balances in lists, an entry's method, countries as codes, and a word index made anew.

INSERT INTO goose_db_version (version_id, is_applied) VALUES (4, 1);

-- The new names stop a server of format 3 that is still running. Its commits and its
-- health check need the first, and its rewriting of erased orders needs the second.
ALTER TABLE onceward_feed_owners RENAME TO onceward_feeds;
ALTER TABLE onceward_scrubs RENAME TO onceward_pending_scrubs;

-- An erasure now removes more, so what earlier formats rewrote does not count as done.
ALTER TABLE onceward_feeds ADD COLUMN last_format_3_position INTEGER NOT NULL DEFAULT 0;
UPDATE onceward_feeds SET last_format_3_position = last_position;
UPDATE onceward_pending_scrubs SET scrubbed = 0;

ALTER TABLE onceward_store ADD COLUMN unicode_version TEXT NOT NULL DEFAULT '';
ALTER TABLE onceward_ledger ADD COLUMN method TEXT NOT NULL DEFAULT '';

DROP TABLE onceward_orders;
CREATE TABLE onceward_orders (
    owner TEXT NOT NULL, position INTEGER NOT NULL, latest INTEGER NOT NULL, status TEXT NOT NULL, date INTEGER NOT NULL, customer BLOB, email BLOB,
    sign INTEGER NOT NULL, paid TEXT NOT NULL, balance TEXT NOT NULL, PRIMARY KEY (owner, position)) STRICT, WITHOUT ROWID;
CREATE INDEX onceward_orders_by_status ON onceward_orders (owner, status, position);
CREATE INDEX onceward_orders_by_date ON onceward_orders (owner, status, sign, date, position);
CREATE INDEX onceward_orders_by_customer ON onceward_orders (owner, customer, status, position) WHERE customer IS NOT NULL;
CREATE INDEX onceward_orders_by_email ON onceward_orders (owner, email, position) WHERE email IS NOT NULL;

DELETE FROM sqlite_stat1 WHERE tbl = 'onceward_orders';
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
    ('onceward_orders', 'onceward_orders', '1000000 1000000 1'),
    ('onceward_orders', 'onceward_orders_by_status', '1000000 1000000 10000 1'),
    ('onceward_orders', 'onceward_orders_by_date', '1000000 1000000 20000 5000 2 1'),
    ('onceward_orders', 'onceward_orders_by_customer', '1000000 1000000 10 5 1'),
    ('onceward_orders', 'onceward_orders_by_email', '1000000 1000000 10 1');
ANALYZE sqlite_schema;

-- This is like onceward_words, without secure-delete.
CREATE VIRTUAL TABLE onceward_overflow_words USING fts5 (words, content='', detail=none, columnsize=0, tokenize='ascii');
