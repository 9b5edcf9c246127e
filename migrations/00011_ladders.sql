-- +goose Up

-- These tables are a cache of log_rows. A game with no row here has its ladders built anew when they are next read.
CREATE TABLE ladder_progress (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    -- How many of the log's rows are counted.
    counted   bigint NOT NULL,
    PRIMARY KEY (game, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games (studio_id, id)
);
CALL isolate('ladder_progress');

CREATE TABLE ladder_standings (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    pool      text COLLATE "C" NOT NULL,
    entrant   text COLLATE "C" NOT NULL,
    -- JSON: a ladders.Standing.
    standing  bytea NOT NULL,
    -- The shown ratings. One is NULL until that system has rated a match of the entrant's.
    weng_lin  float8,
    trueskill float8,
    elo       float8,
    PRIMARY KEY (entrant, game, studio_id, env, pool)
);
CREATE INDEX ladder_by_weng_lin ON ladder_standings (game, studio_id, env, pool, weng_lin, entrant);
CREATE INDEX ladder_by_trueskill ON ladder_standings (game, studio_id, env, pool, trueskill, entrant) WHERE trueskill IS NOT NULL;
CREATE INDEX ladder_by_elo ON ladder_standings (game, studio_id, env, pool, elo, entrant) WHERE elo IS NOT NULL;
CALL isolate('ladder_standings');

-- What one entry of the log did to a standing. An amendment undoes the steps back to its match, and no further.
CREATE TABLE ladder_steps (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    position  bigint NOT NULL,
    pool      text NOT NULL,
    entrant   text NOT NULL,
    -- JSON: the standing before the entry, and how far each shown rating moved.
    before    bytea NOT NULL,
    moves     bytea NOT NULL,
    PRIMARY KEY (game, studio_id, env, position)
);
CALL isolate('ladder_steps');

-- +goose Down
DROP TABLE ladder_steps, ladder_standings, ladder_progress;
