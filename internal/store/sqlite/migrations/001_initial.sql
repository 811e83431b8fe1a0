-- Times are microseconds since 1970.

-- +goose Up
CREATE TABLE requests (
    owner          TEXT    NOT NULL,
    key            TEXT    NOT NULL,
    fingerprint    BLOB    NOT NULL,
    method         TEXT    NOT NULL,
    path           TEXT    NOT NULL,
    correlation_id TEXT    NOT NULL,
    status         INTEGER NOT NULL, -- 0 in a void.
    location       TEXT    NOT NULL,
    created_at     INTEGER NOT NULL,
    expires_at     INTEGER NOT NULL,
    body           BLOB,
    PRIMARY KEY (owner, key)
) STRICT;
CREATE INDEX requests_by_expiry ON requests (expires_at);

CREATE TABLE orders (
    owner       TEXT    NOT NULL,
    id          TEXT    NOT NULL,
    position    INTEGER NOT NULL, -- Of its first event.
    revision    INTEGER NOT NULL,
    status      TEXT    NOT NULL,
    customer_id TEXT,
    summary     BLOB    NOT NULL, -- JSON. It stands before the document, so a list never reads one.
    document    BLOB    NOT NULL, -- JSON.
    PRIMARY KEY (owner, id)
) STRICT;
CREATE INDEX orders_by_status ON orders (owner, status, position);
CREATE INDEX orders_by_customer_status ON orders (owner, customer_id, status, position) WHERE customer_id IS NOT NULL;

CREATE TABLE events (
    owner           TEXT    NOT NULL,
    position        INTEGER NOT NULL,
    id              TEXT    NOT NULL,
    type            TEXT    NOT NULL,
    order_id        TEXT    NOT NULL,
    revision        INTEGER NOT NULL,
    status          TEXT    NOT NULL,
    at              INTEGER NOT NULL,
    idempotency_key TEXT    NOT NULL,
    correlation_id  TEXT    NOT NULL,
    PRIMARY KEY (owner, position)
) STRICT; -- WITHOUT ROWID would lead the planner away from the index below.
CREATE INDEX events_by_order ON events (owner, order_id, position);
