-- Format 2, for a store that had format 1. It is released, so this file never changes.

DROP TABLE events, orders, requests, owners;

-- Format 1's release reads this table, and so refuses to start.
INSERT INTO goose_db_version (version_id, is_applied) VALUES (2, true);
