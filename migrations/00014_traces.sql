-- +goose Up

-- What went wrong in a match and never reached its record. Only a match's newest are kept.
CREATE TABLE trace_notes (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    -- The index of the record's entry that it stands before.
    entry     bigint NOT NULL,
    number    bigint NOT NULL,
    note      json NOT NULL,
    PRIMARY KEY (match, studio_id, env, entry, number),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('trace_notes');

-- Finds the game's own refusals in a long record without reading the rest.
CREATE INDEX record_chunks_refusing ON record_chunks (match, studio_id, env, first) WHERE entries LIKE '%,"refused",%';

-- One row for each match in which something went wrong.
CREATE TABLE match_troubles (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    game      text NOT NULL,
    rejected  bigint NOT NULL,
    withheld  bigint NOT NULL,
    failures  bigint NOT NULL,
    outages   bigint NOT NULL,
    latest    json NOT NULL,
    latest_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (match, studio_id, env),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CREATE INDEX match_troubles_by_game ON match_troubles (game, studio_id, env, match);
CREATE INDEX match_troubles_recent ON match_troubles (game, studio_id, env, latest_at);
CALL isolate('match_troubles');

-- A game's counts for each minute and each hour. One period has as many rows as matches were ever saved at once in it.
CREATE TABLE game_counts (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    seconds   integer NOT NULL,
    began     timestamptz NOT NULL,
    id        text NOT NULL,
    applied   bigint NOT NULL,
    rejected  bigint NOT NULL,
    withheld  bigint NOT NULL,
    failures  bigint NOT NULL,
    outages   bigint NOT NULL,
    trips     bigint NOT NULL,
    -- In microseconds.
    trip_sum  bigint NOT NULL,
    trip_max  bigint NOT NULL,
    PRIMARY KEY (game, studio_id, env, seconds, began, id),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CALL isolate('game_counts');

-- What a game has done at least once: each row is one bit of matches.Milestones.
CREATE TABLE game_milestones (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    milestone smallint NOT NULL,
    PRIMARY KEY (game, studio_id, env, milestone),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CALL isolate('game_milestones');

-- +goose Down
DROP INDEX record_chunks_refusing;
DROP TABLE game_milestones, game_counts, match_troubles, trace_notes;
