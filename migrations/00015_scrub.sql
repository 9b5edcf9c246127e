-- +goose Up

-- The script that draws a game in the console. Each environment has its own, so a test key cannot change what live operators run.
CREATE TABLE renderers (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    script    text NOT NULL,
    PRIMARY KEY (game, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CALL isolate('renderers');

-- An operator's request on its way to a studio's simulator, and the answer on its way back. It lasts seconds, and may be lost.
CREATE UNLOGGED TABLE scrubs (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    id        text NOT NULL,
    game      text NOT NULL,
    version   text NOT NULL,
    -- A seatline.v1.Scrub and a ScrubWindow, as protobuf.
    request   bytea NOT NULL,
    answer    bytea,
    taken     boolean NOT NULL DEFAULT false,
    until     timestamptz NOT NULL,
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions (studio_id, game, version)
);
CREATE INDEX scrubs_by_version ON scrubs (game, studio_id, env, version, id);
CALL isolate('scrubs');

-- +goose Down
DROP TABLE scrubs, renderers;
