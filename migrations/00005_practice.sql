-- +goose Up

-- River's tables are global, and are made in this schema by its own migrations. A job holds only ids.
CREATE SCHEMA river;
GRANT USAGE ON SCHEMA river TO seatline_app;
ALTER DEFAULT PRIVILEGES IN SCHEMA river GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO seatline_app;

CREATE TABLE practice_runs (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    id         text NOT NULL,
    commander  text NOT NULL,
    role       text NOT NULL,
    -- Both are JSON. The result is NULL until the run ends, in whatever way.
    spec       bytea NOT NULL,
    result     bytea,
    tick       bigint NOT NULL DEFAULT 0,
    -- Its worker keeps this in the future. A run with no result that is past it is lost.
    alive_until timestamptz NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CREATE INDEX practice_runs_by_commander ON practice_runs (commander, studio_id, env, id);
CALL isolate('practice_runs');

-- A studio-run simulator is asking for jobs of this version.
CREATE TABLE simulators (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    version   text NOT NULL,
    until     timestamptz NOT NULL,
    PRIMARY KEY (game, studio_id, env, version),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions (studio_id, game, version)
);
CALL isolate('simulators');

-- A job that a worker is ready to play. Whoever deletes the row has it.
CREATE TABLE simulator_offers (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    id        text NOT NULL,
    game      text NOT NULL,
    version   text NOT NULL,
    -- A seatline.v1.Match, as protobuf.
    job       bytea NOT NULL,
    until     timestamptz NOT NULL,
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions (studio_id, game, version)
);
CREATE INDEX simulator_offers_by_version ON simulator_offers (game, studio_id, env, version, id);
CALL isolate('simulator_offers');

-- +goose Down
DROP TABLE simulator_offers, simulators, practice_runs;
DROP SCHEMA river CASCADE;
