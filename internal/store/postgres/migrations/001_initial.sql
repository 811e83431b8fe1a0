-- Times are microseconds since 1970. Every primary key leads with the owner, so
-- that the tables can be sharded by it. JSON is kept as bytes, as jsonb would
-- rewrite it.

-- +goose Up
CREATE TABLE owners (
    owner         text COLLATE "C" PRIMARY KEY,
    last_position bigint NOT NULL -- Locked until commit, so positions follow commit order.
);

CREATE TABLE requests (
    owner          text COLLATE "C" NOT NULL,
    key            text COLLATE "C" NOT NULL,
    fingerprint    bytea   NOT NULL,
    method         text    NOT NULL,
    path           text    NOT NULL,
    correlation_id text    NOT NULL,
    status         integer NOT NULL, -- 0 in a void.
    location       text    NOT NULL,
    created_at     bigint  NOT NULL,
    expires_at     bigint  NOT NULL,
    body           bytea,
    PRIMARY KEY (owner, key)
);
CREATE INDEX requests_by_expiry ON requests (expires_at);

CREATE TABLE orders (
    owner       text COLLATE "C" NOT NULL,
    id          text COLLATE "C" NOT NULL,
    position    bigint NOT NULL, -- Of its first event.
    revision    bigint NOT NULL,
    status      text COLLATE "C" NOT NULL,
    customer_id text COLLATE "C",
    summary     bytea  NOT NULL,
    document    bytea  NOT NULL,
    PRIMARY KEY (owner, id)
);
-- Every row has a status. The condition keeps the planner from seeking an ID in this index.
CREATE INDEX orders_by_status ON orders (owner, status, position) WHERE status <> '';
CREATE INDEX orders_by_customer_status ON orders (owner, customer_id, status, position) WHERE customer_id IS NOT NULL;

CREATE TABLE events (
    owner           text COLLATE "C" NOT NULL,
    position        bigint NOT NULL,
    id              uuid   NOT NULL,
    type            text   NOT NULL,
    order_id        text COLLATE "C" NOT NULL,
    revision        bigint NOT NULL,
    status          text   NOT NULL,
    at              bigint NOT NULL,
    idempotency_key text   NOT NULL,
    correlation_id  text   NOT NULL,
    PRIMARY KEY (owner, position)
);
CREATE INDEX events_by_order ON events (owner, order_id, position);
