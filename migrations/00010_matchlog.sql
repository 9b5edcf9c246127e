-- +goose Up

-- Everyone who has had a seat in a match that is not in the log yet.
CREATE TABLE tenures (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    match      text NOT NULL,
    team       text NOT NULL,
    role       text NOT NULL,
    tenure     integer NOT NULL,
    controller text NOT NULL,
    commander  text,
    pool_entry text,
    -- The commander that its owner took the seat from.
    benched    text,
    guest      boolean NOT NULL,
    -- The holder writes these: a matches.Stint, and the digests of the policies that played.
    stint      json,
    policies   text[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (match, studio_id, env, team, role, tenure),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('tenures');

-- A seat's row forgets its last occupant, and the holder may never have seen them.
-- +goose StatementBegin
CREATE FUNCTION begin_tenure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO tenures (studio_id, env, match, team, role, tenure, controller, commander, pool_entry, benched, guest)
    VALUES (NEW.studio_id, NEW.env, NEW.match, NEW.team, NEW.role, NEW.tenure, NEW.controller, NEW.commander, NEW.pool_entry,
            NEW.benched, NEW.token_digest IS NOT NULL);
    RETURN NULL;
END
$$;
-- +goose StatementEnd
CREATE TRIGGER begin_tenure AFTER INSERT OR UPDATE OF tenure ON seats FOR EACH ROW EXECUTE FUNCTION begin_tenure();

-- Global: an api signs for every studio. It holds the ids of ended matches that are not in the log yet.
CREATE TABLE log_queue (
    match     text PRIMARY KEY,
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    queued_at timestamptz NOT NULL DEFAULT now(),
    -- No api takes it before then: another is at it, or it has failed.
    due_at    timestamptz NOT NULL DEFAULT now(),
    attempts  integer NOT NULL DEFAULT 0,
    failure   text NOT NULL DEFAULT '',
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CREATE INDEX log_queue_due ON log_queue (due_at);
CREATE INDEX log_queue_by_tenant ON log_queue (studio_id, env, due_at);
GRANT SELECT, INSERT, UPDATE, DELETE ON log_queue TO seatline_app;

-- The newest signs all of a tenant's logs.
CREATE TABLE log_keys (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    number     integer NOT NULL,
    public_key bytea NOT NULL,
    -- The private key, under the master key. It is dropped when the key is retired.
    sealed     bytea,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, env, number)
);
CALL isolate('log_keys');
REVOKE UPDATE, DELETE ON log_keys FROM seatline_app;
GRANT UPDATE (sealed) ON log_keys TO seatline_app;

CREATE TABLE log_rows (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    game       text NOT NULL,
    position   bigint NOT NULL,
    match      text NOT NULL,
    -- A commander or a pool entry; NULL in an amendment.
    entrant    text,
    -- Canonical JSON.
    body       text NOT NULL,
    sig        bytea NOT NULL,
    -- The nodes of the Merkle tree that this row completes, from its leaf up.
    hashes     bytea NOT NULL,
    -- Set in the last row of each append.
    checkpoint text,
    PRIMARY KEY (game, studio_id, env, position),
    CONSTRAINT log_rows_once UNIQUE (match, studio_id, env, entrant),
    FOREIGN KEY (studio_id, game) REFERENCES games (studio_id, id)
);
CREATE INDEX log_rows_by_entrant ON log_rows (entrant, studio_id, env, position) WHERE entrant IS NOT NULL;
CALL isolate('log_rows');
REVOKE UPDATE, DELETE ON log_rows FROM seatline_app;

-- An entry holds only the digest of its private part, so deleting one breaks no proof.
CREATE TABLE log_sealed (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    entrant   text NOT NULL,
    owner     text NOT NULL,
    -- Canonical JSON, with its salt.
    part      text NOT NULL,
    PRIMARY KEY (match, studio_id, env, entrant)
);
CREATE INDEX log_sealed_by_owner ON log_sealed (owner, studio_id, env);
CALL isolate('log_sealed');
REVOKE UPDATE ON log_sealed FROM seatline_app;

-- +goose Down
DROP FUNCTION begin_tenure CASCADE;
DROP TABLE log_sealed, log_rows, log_keys, log_queue, tenures;
