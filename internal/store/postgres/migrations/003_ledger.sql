-- Format 3: permanent keys, restores, occurredAt, former customers and the ledger.

INSERT INTO onceward_migrations (version_id) VALUES (3);

-- pg_restore refreshes the view, and keeps the table as it was. So they differ after a restore.
CREATE MATERIALIZED VIEW onceward_loaded AS SELECT now() AS at;
CREATE TABLE onceward_store (hash_key bytea PRIMARY KEY, loaded_at timestamptz NOT NULL);
INSERT INTO onceward_store SELECT substr(sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())), 1, 16), at FROM onceward_loaded;

-- The new name stops a replica of format 2 that is still running: its commits and its health check need the old one.
ALTER TABLE onceward_owners RENAME TO onceward_feed_owners;
ALTER INDEX onceward_owners_pkey RENAME TO onceward_feed_owners_pkey;
ALTER TABLE onceward_feed_owners ADD COLUMN restored_position bigint NOT NULL DEFAULT 0;

ALTER TABLE onceward_revisions ADD COLUMN occurred_at text COLLATE "C" NOT NULL DEFAULT '';

-- A permanent key expires at the start of the year 9999.
CREATE INDEX onceward_keys_by_expiry ON onceward_keys (expires_at) WHERE expires_at < 253370764800000000;

CREATE TABLE onceward_scrubs (
    owner text COLLATE "C" NOT NULL, order_id text COLLATE "C" NOT NULL, revision bigint NOT NULL, scrubbed bigint NOT NULL,
    erased_at bigint NOT NULL, served_at bigint NOT NULL, PRIMARY KEY (owner, order_id));
INSERT INTO onceward_scrubs
    SELECT e.owner, e.order_id, max(e.revision), max(e.scrubbed), min(r.at), 0
    FROM onceward_erasures e JOIN onceward_revisions r USING (owner, order_id, revision) GROUP BY e.owner, e.order_id;
DROP TABLE onceward_erasures;

CREATE TABLE onceward_former_customers (owner text COLLATE "C", digest bytea, position bigint, PRIMARY KEY (digest, owner, position));
CREATE INDEX onceward_former_customers_by_order ON onceward_former_customers (position, owner);

CREATE TABLE onceward_ledger (
    at bigint, position bigint, number bigint, recorded_at bigint NOT NULL, revision bigint NOT NULL,
    owner text COLLATE "C", type text COLLATE "C" NOT NULL, order_id text COLLATE "C" NOT NULL,
    currency text COLLATE "C" NOT NULL, country text COLLATE "C" NOT NULL, tax_rate text COLLATE "C" NOT NULL,
    gross text COLLATE "C" NOT NULL, tax text COLLATE "C" NOT NULL, paid text COLLATE "C" NOT NULL, reference text COLLATE "C" NOT NULL,
    PRIMARY KEY (owner, at, position, number));
CREATE INDEX onceward_ledger_by_order ON onceward_ledger (order_id, owner) WHERE order_id IS NOT NULL;

DROP TABLE onceward_words;
CREATE TABLE onceward_words (owner text COLLATE "C", position bigint, terms bigint[] NOT NULL, PRIMARY KEY (owner, position));
-- Every search reads the entries that are waiting to be merged, so few may wait.
CREATE INDEX onceward_words_by_term ON onceward_words USING gin (terms) WITH (gin_pending_list_limit = 512);

-- ANALYZE copies values into pg_statistic, where no erasure reaches. A target of 0
-- stops that, and altering a column to its own type drops the copies that are there.
TRUNCATE onceward_orders;
ALTER TABLE onceward_orders ALTER customer TYPE bytea, ALTER email TYPE bytea;
ALTER TABLE onceward_orders ALTER customer SET STATISTICS 0, ALTER email SET STATISTICS 0;
ALTER TABLE onceward_revisions ALTER summary TYPE bytea, ALTER document TYPE bytea, ALTER fingerprint TYPE bytea;
ALTER TABLE onceward_revisions ALTER summary SET STATISTICS 0, ALTER document SET STATISTICS 0, ALTER fingerprint SET STATISTICS 0;
ALTER TABLE onceward_former_customers ALTER digest SET STATISTICS 0;
ALTER TABLE onceward_words ALTER terms SET STATISTICS 0;
