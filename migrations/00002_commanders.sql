-- +goose Up
CREATE TABLE commanders (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    id         text NOT NULL,
    game       text NOT NULL,
    owner      text NOT NULL,
    -- A guest has no name: it stands behind one seat token, and is in no roster.
    name       text,
    roles      text[] NOT NULL,
    isolation  boolean NOT NULL,
    harness    text NOT NULL,
    model      text NOT NULL,
    -- Only what was set. Defaults come from the manifest version in use.
    settings   json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, env, id),
    FOREIGN KEY (studio_id, game) REFERENCES games (studio_id, id),
    CONSTRAINT commanders_name UNIQUE (studio_id, env, game, owner, name)
);
CREATE INDEX commanders_roster ON commanders (studio_id, env, game, id) WHERE name IS NOT NULL;
CALL isolate('commanders');

CREATE TABLE commander_tokens (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    commander text NOT NULL,
    digest    bytea NOT NULL,
    PRIMARY KEY (studio_id, env, commander),
    UNIQUE (studio_id, env, digest),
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
    PRIMARY KEY (studio_id, env, commander, role),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('ready_marks');

CREATE TABLE policies (
    studio_id   text NOT NULL DEFAULT current_studio(),
    env         text NOT NULL DEFAULT current_env(),
    commander   text NOT NULL,
    role        text NOT NULL,
    version     integer NOT NULL,
    runtime     text NOT NULL,
    code        bytea NOT NULL,
    policy_hash text NOT NULL,
    -- The verdict of its first probe.
    probe       text NOT NULL CHECK (probe IN ('pending', 'passed', 'failed')),
    -- How it did in its last match, or why its probe failed.
    status      json,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, env, commander, role, version),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('policies');

-- +goose Down
DROP TABLE policies, ready_marks, commander_tokens, commanders;
