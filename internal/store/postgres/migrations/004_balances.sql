-- Format 4: balances in lists, an entry's method, countries as codes, and a word index made anew.

INSERT INTO onceward_migrations (version_id) VALUES (4);

-- The new names stop a replica of format 3 that is still running. Its commits and its
-- health check need the first, and its rewriting of erased orders needs the second.
ALTER TABLE onceward_feed_owners RENAME TO onceward_feeds;
ALTER INDEX onceward_feed_owners_pkey RENAME TO onceward_feeds_pkey;
ALTER TABLE onceward_scrubs RENAME TO onceward_pending_scrubs;
ALTER INDEX onceward_scrubs_pkey RENAME TO onceward_pending_scrubs_pkey;

-- An erasure now removes more, so what earlier formats rewrote does not count as done.
ALTER TABLE onceward_feeds ADD COLUMN last_format_3_position bigint NOT NULL DEFAULT 0;
UPDATE onceward_feeds SET last_format_3_position = last_position;
UPDATE onceward_pending_scrubs SET scrubbed = 0;

ALTER TABLE onceward_store ADD COLUMN unicode_version text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE onceward_ledger ADD COLUMN method text COLLATE "C" NOT NULL DEFAULT '';

TRUNCATE onceward_orders;
ALTER TABLE onceward_orders ADD COLUMN sign bigint NOT NULL, ADD COLUMN paid text COLLATE "C" NOT NULL, ADD COLUMN balance text COLLATE "C" NOT NULL;
DROP INDEX onceward_orders_by_date;
CREATE INDEX onceward_orders_by_date ON onceward_orders (owner, status, sign, date, position) WHERE sign IS NOT NULL;
