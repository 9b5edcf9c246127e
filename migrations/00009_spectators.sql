-- +goose Up

-- In both tables the observer's team is ''.
CREATE TABLE spectator_grants (
    studio_id     text NOT NULL DEFAULT current_studio(),
    env           text NOT NULL DEFAULT current_env(),
    match         text NOT NULL,
    id            text NOT NULL,
    digest        bytea NOT NULL,
    team          text NOT NULL,
    -- Seconds; 0 for a live stream.
    delay         integer NOT NULL,
    waits_for_end boolean NOT NULL,
    PRIMARY KEY (match, studio_id, env, id),
    UNIQUE (digest, studio_id, env),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('spectator_grants');

-- Views on their way to a late stream. Here they outlast any worker, and one clock says how old they are.
CREATE TABLE view_chunks (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    team      text NOT NULL,
    -- The serial of its first shot.
    first     bigint NOT NULL,
    -- A JSON array.
    shots     bytea NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (match, studio_id, env, team, first),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('view_chunks');

-- +goose Down
DROP TABLE view_chunks, spectator_grants;
