-- +goose Up

-- In a table that grows, every index begins with what it is searched by, and has the tenant after that.
-- Row-level security adds the tenant to each query. If indexes began with it, the planner could take any
-- of them for a lookup of one row, and would then read all of a large tenant's rows.

CREATE TABLE commanders (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    id         text NOT NULL,
    game       text NOT NULL,
    owner      text NOT NULL,
    -- A guest has no name: it stands behind one seat token, and is in no roster.
    name       text,
    kind       text NOT NULL,
    roles      text[] NOT NULL,
    isolation  boolean NOT NULL,
    harness    text NOT NULL,
    model      text NOT NULL,
    -- Only what was set. Defaults come from the manifest version in use.
    settings   json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games (studio_id, id),
    CONSTRAINT commanders_name UNIQUE (owner, game, studio_id, env, name)
);
CREATE INDEX commanders_roster ON commanders (game, studio_id, env, id) WHERE name IS NOT NULL;
CALL isolate('commanders');

CREATE TABLE commander_tokens (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    commander text NOT NULL,
    digest    bytea NOT NULL,
    PRIMARY KEY (commander, studio_id, env),
    UNIQUE (digest, studio_id, env),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('commander_tokens');

-- An agent said that it was ready while it had no seat.
CREATE TABLE ready_marks (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    commander text NOT NULL,
    role      text NOT NULL,
    until     timestamptz NOT NULL,
    PRIMARY KEY (commander, studio_id, env, role),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('ready_marks');

CREATE TABLE policies (
    studio_id   text NOT NULL DEFAULT current_studio(),
    env         text NOT NULL DEFAULT current_env(),
    commander   text NOT NULL,
    role        text NOT NULL,
    version     integer NOT NULL,
    -- Rises with each deploy, import and rollback: the highest is the one that was chosen last.
    turn        integer NOT NULL,
    runtime     text NOT NULL,
    code        bytea NOT NULL,
    source_map  bytea,
    -- JSON: the artifact as it was sent, or the package that it was imported from.
    source      bytea NOT NULL,
    detail      text[],
    imported    boolean NOT NULL,
    policy_hash text NOT NULL,
    surface_hash text NOT NULL,
    -- The verdict of its first probe.
    probe       text NOT NULL CHECK (probe IN ('pending', 'passed', 'failed')),
    -- How it did in its last match, or why its probe failed.
    status      json,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (commander, studio_id, env, role, version),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('policies');

-- A published policy is a copy, so it outlives its version in the library. The row outlives
-- its listing too, since a match may still be playing it.
CREATE TABLE pool_entries (
    studio_id    text NOT NULL DEFAULT current_studio(),
    env          text NOT NULL DEFAULT current_env(),
    id           text NOT NULL,
    game         text NOT NULL,
    commander    text NOT NULL,
    role         text NOT NULL,
    version      integer NOT NULL,
    runtime      text NOT NULL,
    code         bytea NOT NULL,
    policy_hash  text NOT NULL,
    state        text NOT NULL DEFAULT 'listed' CHECK (state IN ('listed', 'disabled', 'unpublished')),
    published_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CREATE INDEX pool_entries_by_game ON pool_entries (game, studio_id, env, id) WHERE state <> 'unpublished';
CREATE INDEX pool_entries_by_commander ON pool_entries (commander, studio_id, env) WHERE state <> 'unpublished';
CALL isolate('pool_entries');

-- +goose Down
DROP TABLE pool_entries, policies, ready_marks, commander_tokens, commanders;
