-- Format 3: permanent keys, restores, occurredAt, former customers and the ledger.

INSERT INTO goose_db_version (version_id, is_applied) VALUES (3, 1);

CREATE TABLE onceward_store (hash_key BLOB NOT NULL) STRICT;
INSERT INTO onceward_store VALUES (randomblob(16));

-- The new name stops a server of format 2 that is still running: its commits and its health check need the old one.
CREATE TABLE onceward_feed_owners (
    owner TEXT NOT NULL, last_position INTEGER NOT NULL, restored_position INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (owner)) STRICT, WITHOUT ROWID;
INSERT INTO onceward_feed_owners (owner, last_position) SELECT owner, last_position FROM onceward_owners;
DROP TABLE onceward_owners;

ALTER TABLE onceward_revisions ADD COLUMN occurred_at TEXT NOT NULL DEFAULT '';

-- A permanent key expires at the start of the year 9999.
CREATE INDEX onceward_keys_by_expiry ON onceward_keys (expires_at) WHERE expires_at < 253370764800000000;

CREATE TABLE onceward_scrubs (
    owner TEXT NOT NULL, order_id TEXT NOT NULL, revision INTEGER NOT NULL, scrubbed INTEGER NOT NULL, erased_at INTEGER NOT NULL, served_at INTEGER NOT NULL,
    PRIMARY KEY (owner, order_id)) STRICT, WITHOUT ROWID;
INSERT INTO onceward_scrubs
    SELECT e.owner, e.order_id, max(e.revision), max(e.scrubbed), min(r.at), 0
    FROM onceward_erasures e JOIN onceward_revisions r USING (owner, order_id, revision) GROUP BY e.owner, e.order_id;
DROP TABLE onceward_erasures;

CREATE TABLE onceward_former_customers (
    owner TEXT NOT NULL, digest BLOB NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (owner, digest, position)) STRICT, WITHOUT ROWID;
CREATE INDEX onceward_former_customers_by_order ON onceward_former_customers (position, owner);

CREATE TABLE onceward_ledger (
    owner TEXT NOT NULL, at INTEGER NOT NULL, position INTEGER NOT NULL, number INTEGER NOT NULL,
    recorded_at INTEGER NOT NULL, type TEXT NOT NULL, order_id TEXT NOT NULL, revision INTEGER NOT NULL,
    currency TEXT NOT NULL, country TEXT NOT NULL, tax_rate TEXT NOT NULL, gross TEXT NOT NULL, tax TEXT NOT NULL, paid TEXT NOT NULL, reference TEXT NOT NULL,
    PRIMARY KEY (owner, at, position, number)) STRICT, WITHOUT ROWID;
CREATE INDEX onceward_ledger_by_order ON onceward_ledger (order_id, owner);

INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
    ('onceward_former_customers', 'onceward_former_customers', '1000000 1000000 2 1'),
    ('onceward_former_customers', 'onceward_former_customers_by_order', '1000000 2 2'),
    ('onceward_ledger', 'onceward_ledger', '1000000 1000000 2 2 1'),
    ('onceward_ledger', 'onceward_ledger_by_order', '1000000 2 2');
ANALYZE sqlite_schema;
