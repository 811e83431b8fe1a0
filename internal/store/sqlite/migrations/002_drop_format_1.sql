-- Format 2, for a store that had format 1. It is released, so this file never changes.

DROP TABLE events;
DROP TABLE orders;
DROP TABLE requests;

-- The freed pages still hold customers' text. VACUUM cannot be part of a
-- transaction, so this table marks it as due until it is done.
CREATE TABLE onceward_vacuum_due (unused INTEGER);
