-- Format 2. It is released, so this file never changes.
--
-- Many indexes leave out the rows in which one column is NULL, although there may be
-- none. The planner then uses such an index only for a query that tests that column.

CREATE TABLE onceward_migrations (version_id bigint PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
INSERT INTO onceward_migrations (version_id) VALUES (2);

CREATE TABLE onceward_owners (owner text COLLATE "C" NOT NULL, last_position bigint NOT NULL, PRIMARY KEY (owner));

CREATE TABLE onceward_revisions (
    owner text COLLATE "C" NOT NULL, position bigint NOT NULL, order_id text COLLATE "C" NOT NULL, revision bigint NOT NULL,
    event_id bytea, type text COLLATE "C" NOT NULL, status text COLLATE "C" NOT NULL, at bigint NOT NULL,
    actor text COLLATE "C" NOT NULL, idempotency_key text COLLATE "C" NOT NULL, correlation_id text COLLATE "C" NOT NULL,
    fingerprint bytea, method text COLLATE "C" NOT NULL, path text COLLATE "C" NOT NULL, answer_status bigint NOT NULL,
    location text COLLATE "C" NOT NULL, requested_at bigint NOT NULL,
    summary bytea, document bytea, PRIMARY KEY (owner, position));
CREATE UNIQUE INDEX onceward_revisions_by_order ON onceward_revisions (order_id, owner, revision) WHERE order_id IS NOT NULL;

CREATE TABLE onceward_keys (
    digest bytea, expires_at bigint NOT NULL, position bigint NOT NULL, voided_at bigint NOT NULL, void_correlation_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (digest));
CREATE INDEX onceward_keys_by_expiry ON onceward_keys (expires_at);

CREATE TABLE onceward_orders (
    owner text COLLATE "C" NOT NULL, position bigint NOT NULL, latest bigint NOT NULL, status text COLLATE "C" NOT NULL, date bigint NOT NULL,
    customer bytea, email bytea, PRIMARY KEY (owner, position));
CREATE INDEX onceward_orders_by_status ON onceward_orders (owner, status, position) WHERE status IS NOT NULL;
CREATE INDEX onceward_orders_by_date ON onceward_orders (owner, date, position) WHERE date IS NOT NULL;
CREATE INDEX onceward_orders_by_customer ON onceward_orders (owner, customer, status, position) WHERE customer IS NOT NULL;
CREATE INDEX onceward_orders_by_email ON onceward_orders (owner, email, position) WHERE email IS NOT NULL;

CREATE TABLE onceward_erasures (
    owner text COLLATE "C" NOT NULL, order_id text COLLATE "C" NOT NULL, revision bigint NOT NULL, scrubbed bigint NOT NULL,
    PRIMARY KEY (owner, order_id, revision));

CREATE TABLE onceward_words (owner text COLLATE "C", position bigint, terms text[] COLLATE "C" NOT NULL, PRIMARY KEY (owner, position));
CREATE INDEX onceward_words_by_term ON onceward_words USING gin (terms) WITH (gin_pending_list_limit = 512);
