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
    -- A guest has no name: it stands behind one seat token, and is in no roster. Nor has one that was retired.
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

-- One consent: a client that plays some of one commander's roles. Deleting it revokes all of its tokens.
CREATE TABLE connections (
    studio_id       text NOT NULL DEFAULT current_studio(),
    env             text NOT NULL DEFAULT current_env(),
    id              text NOT NULL,
    commander       text NOT NULL,
    roles           text[] NOT NULL,
    client_id       text NOT NULL,
    client_name     text NOT NULL,
    -- Empty unless the client is known by a metadata document.
    verified_domain text NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    -- When its newest refresh token ends.
    expires_at      timestamptz NOT NULL,
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CREATE INDEX connections_by_commander ON connections (commander, studio_id, env);
CALL isolate('connections');

CREATE TABLE access_tokens (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    digest     bytea NOT NULL,
    connection text NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (digest, studio_id, env),
    FOREIGN KEY (studio_id, env, connection) REFERENCES connections (studio_id, env, id) ON DELETE CASCADE
);
CREATE INDEX access_tokens_by_connection ON access_tokens (connection, studio_id, env);
CALL isolate('access_tokens');

-- A seat in a match that does not exist yet.
CREATE TABLE reservations (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    commander  text NOT NULL,
    role       text NOT NULL,
    team       text NOT NULL,
    lobby      text NOT NULL,
    -- A wait has shown it to the agent.
    told       boolean NOT NULL DEFAULT false,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (commander, studio_id, env, role),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('reservations');

-- The latest request of a supervised commander's role. A policy waits here, and not in the library, so that
-- nothing can field it, and no run of requests can push out the one that plays.
CREATE TABLE approvals (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    commander  text NOT NULL,
    role       text NOT NULL,
    id         text NOT NULL,
    kind       text NOT NULL,
    version    integer NOT NULL,
    status     text NOT NULL DEFAULT 'pending',
    -- JSON, while a deploy or a rollback is pending.
    candidate  bytea,
    -- A wait has told the agent of the owner's answer.
    told       boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (commander, studio_id, env, role),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('approvals');

-- What an agent says that it has spent. A figure is NULL until it gives one. The lobby's match is ''.
CREATE TABLE usage_reports (
    studio_id     text NOT NULL DEFAULT current_studio(),
    env           text NOT NULL DEFAULT current_env(),
    commander     text NOT NULL,
    match         text NOT NULL,
    role          text NOT NULL,
    reports       integer NOT NULL DEFAULT 1,
    input_tokens  float8,
    output_tokens float8,
    cost_usd      float8,
    latency_ms    float8,
    PRIMARY KEY (commander, studio_id, env, match, role),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('usage_reports');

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
DROP TABLE pool_entries, policies, ready_marks, usage_reports, approvals, reservations, access_tokens, connections, commander_tokens, commanders;
