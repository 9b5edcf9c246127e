-- +goose Up
CREATE TABLE matches (
    studio_id          text NOT NULL DEFAULT current_studio(),
    env                text NOT NULL DEFAULT current_env(),
    id                 text NOT NULL,
    game               text NOT NULL,
    version            text NOT NULL,
    clock              text NOT NULL CHECK (clock IN ('realtime', 'lockstep')),
    seed               bigint NOT NULL,
    options            text NOT NULL,
    abandon_after      integer NOT NULL,
    same_owner_opposed boolean NOT NULL,
    hosted             boolean NOT NULL,
    -- The parts of a seatline.v1.Match that no query needs: teams, alliances, the lobby's summary, persistence.
    shape              json NOT NULL,
    start_by           timestamptz,
    -- Rises each time that another process takes up the game's side.
    attachment         bigint NOT NULL DEFAULT 0,
    -- Rises with every change that the match's holder must read.
    revision           bigint NOT NULL DEFAULT 1,
    -- The holder alone writes the rest.
    state              text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'running', 'ended')),
    tick               bigint NOT NULL DEFAULT 0,
    snapshot           json,
    result             json,
    created_at         timestamptz NOT NULL DEFAULT now(),
    ended_at           timestamptz,
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions (studio_id, game, version)
);
CREATE INDEX matches_by_game ON matches (game, studio_id, env, id);
CREATE INDEX matches_open ON matches (game, studio_id, env, id) WHERE ended_at IS NULL;
CALL isolate('matches');

CREATE TABLE seats (
    studio_id    text NOT NULL DEFAULT current_studio(),
    env          text NOT NULL DEFAULT current_env(),
    match        text NOT NULL,
    team         text NOT NULL,
    role         text NOT NULL,
    position     integer NOT NULL,
    controller   text NOT NULL,
    owner        text NOT NULL,
    commander    text,
    pool_entry   text,
    -- Marks one seat of each commander, so that one index allows several roles but only one match.
    lead         boolean NOT NULL,
    settings     json NOT NULL,
    token_digest bytea,
    human_digest bytea,
    owner_control boolean NOT NULL,
    -- Rises each time that the seat changes hands.
    tenure       integer NOT NULL DEFAULT 0,
    -- Once its owner has changed it: the commander that they took it from, and the controller that the studio had given it.
    benched      text,
    benched_as   text NOT NULL DEFAULT '',
    ready        boolean NOT NULL,
    open         boolean NOT NULL DEFAULT true,
    -- The last notice that the agent has had: 0 none, 1 seating, 2 the start, 3 the end.
    -- A policy's seat has no agent to tell, and begins at 3.
    told         smallint NOT NULL DEFAULT 0,
    farewell     json,
    PRIMARY KEY (match, studio_id, env, team, role),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id),
    FOREIGN KEY (studio_id, env, pool_entry) REFERENCES pool_entries (studio_id, env, id)
);
CREATE UNIQUE INDEX seats_one_open_match ON seats (commander, studio_id, env) WHERE open AND lead;
CREATE INDEX seats_current ON seats (commander, studio_id, env) WHERE told < 3 AND commander IS NOT NULL;
CREATE UNIQUE INDEX seats_token ON seats (token_digest, studio_id, env) WHERE token_digest IS NOT NULL;
CREATE INDEX seats_with_token ON seats (commander, studio_id, env) WHERE token_digest IS NOT NULL;
CREATE UNIQUE INDEX seats_human_token ON seats (human_digest, studio_id, env) WHERE human_digest IS NOT NULL;
CREATE INDEX seats_by_owner ON seats (owner, studio_id, env) WHERE open AND owner <> '';
CALL isolate('seats');

-- The sides of a match that an owner has ever seen, from a seat or as a spectator. The observer's team is ''.
CREATE TABLE sights (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    owner     text NOT NULL,
    team      text NOT NULL,
    PRIMARY KEY (match, studio_id, env, owner, team),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('sights');

CREATE TABLE record_chunks (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    -- The index of its first entry. A write that is repeated replaces itself.
    first     bigint NOT NULL,
    -- One JSON entry a line.
    entries   text NOT NULL,
    PRIMARY KEY (match, studio_id, env, first),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('record_chunks');

CREATE TABLE checkpoints (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    tick      bigint NOT NULL,
    -- The index of the first entry of the record that follows it.
    first     bigint NOT NULL,
    data      bytea NOT NULL,
    sha256    text NOT NULL,
    PRIMARY KEY (match, studio_id, env, tick),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('checkpoints');

CREATE TABLE episodes (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    number    bigint NOT NULL,
    -- A seatline.v1.Episode.
    episode   json NOT NULL,
    PRIMARY KEY (match, studio_id, env, number),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('episodes');

-- A policy's memory, as a holder left it on letting go. It counts only while the match's snapshot says so.
CREATE TABLE policy_memories (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    match     text NOT NULL,
    team      text NOT NULL,
    role      text NOT NULL,
    memory    bytea NOT NULL,
    PRIMARY KEY (match, studio_id, env, team, role),
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CALL isolate('policy_memories');

-- Workers and leases are global: a worker serves every studio.
CREATE TABLE workers (
    id           text PRIMARY KEY,
    address      text NOT NULL,
    -- The pools that it is in.
    live         boolean NOT NULL,
    batch        boolean NOT NULL,
    matches      integer NOT NULL,
    beat_at      timestamptz NOT NULL DEFAULT now(),
    -- When its unbroken run of heartbeats began.
    steady_since timestamptz NOT NULL DEFAULT now()
);

-- One row for each match that has not ended.
CREATE TABLE match_leases (
    match     text PRIMARY KEY,
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    holder    text,
    epoch     bigint NOT NULL DEFAULT 0,
    -- Set while the match sleeps: no worker takes it up before then, unless it is asked to.
    wake_at   timestamptz,
    FOREIGN KEY (studio_id, env, match) REFERENCES matches (studio_id, env, id)
);
CREATE INDEX match_leases_holder ON match_leases (holder);
CREATE INDEX match_leases_waking ON match_leases (wake_at);
GRANT SELECT, INSERT, UPDATE, DELETE ON workers, match_leases TO seatline_app;

-- +goose Down
DROP TABLE match_leases, workers, policy_memories, episodes, checkpoints, record_chunks, sights, seats, matches;
