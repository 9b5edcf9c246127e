-- +goose Up
CREATE TABLE series (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    id        text NOT NULL,
    game      text NOT NULL,
    version   text NOT NULL,
    name      text NOT NULL,
    track     text NOT NULL,
    comparison_hash text NOT NULL,
    -- JSON: a series.Frozen.
    frozen     bytea NOT NULL,
    hosted     boolean NOT NULL,
    state      text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'aborted')),
    trials     integer NOT NULL,
    played     integer NOT NULL DEFAULT 0,
    failed     integer NOT NULL DEFAULT 0,
    authorings integer NOT NULL,
    authored   integer NOT NULL DEFAULT 0,
    -- Rises with each set of lanes that is queued; 0 before the first.
    launch     integer NOT NULL DEFAULT 0,
    -- The seconds that it may play while others wait. It is negative after a long trial.
    credit     float8 NOT NULL DEFAULT 0,
    -- When a lane last had a turn.
    stirred_at timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now(),
    ended_at   timestamptz,
    PRIMARY KEY (id, studio_id, env),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions (studio_id, game, version)
);
CREATE INDEX series_by_game ON series (game, studio_id, env, id);
CREATE INDEX series_running ON series (studio_id, env) WHERE state = 'running';
CALL isolate('series');

-- Global: one row for each series that an api must still look after.
CREATE TABLE series_watches (
    series    text PRIMARY KEY,
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    due_at    timestamptz NOT NULL DEFAULT '-infinity',
    FOREIGN KEY (studio_id, env, series) REFERENCES series (studio_id, env, id)
);
GRANT SELECT, INSERT, UPDATE, DELETE ON series_watches TO seatline_app;

-- Built programs. An entrant's own are of run 0, and those that its model authored of runs from 1.
CREATE TABLE series_policies (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    series    text NOT NULL,
    entrant   text NOT NULL,
    run       integer NOT NULL,
    role      text NOT NULL,
    runtime   text NOT NULL,
    code      bytea NOT NULL,
    digest    text NOT NULL,
    PRIMARY KEY (series, studio_id, env, entrant, run, role),
    FOREIGN KEY (studio_id, env, series) REFERENCES series (studio_id, env, id)
);
CALL isolate('series_policies');

CREATE TABLE series_trials (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    series    text NOT NULL,
    number    integer NOT NULL,
    -- JSON: a series.Trial, as it is scheduled and then with its result.
    trial     bytea NOT NULL,
    -- The entrants whose models play it themselves. With none, a lane plays it.
    models    text[] NOT NULL,
    state     text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'running', 'ended')),
    -- Rises each time that it is taken, and fences whoever had it before.
    attempt   integer NOT NULL DEFAULT 0,
    failures  integer NOT NULL DEFAULT 0,
    began_at  timestamptz NOT NULL DEFAULT now(),
    -- A lane keeps this in the future.
    alive_until timestamptz NOT NULL DEFAULT now(),
    -- A live trial's stored match, and whether a game has it.
    match     text NOT NULL DEFAULT '',
    taken     boolean NOT NULL DEFAULT false,
    -- Its replay file, gzipped.
    replay    bytea,
    PRIMARY KEY (series, studio_id, env, number),
    FOREIGN KEY (studio_id, env, series) REFERENCES series (studio_id, env, id)
);
ALTER TABLE series_trials ALTER replay SET STORAGE EXTERNAL;
CREATE INDEX series_trials_open ON series_trials (series, studio_id, env, state, number) WHERE state <> 'ended';
CALL isolate('series_trials');

CREATE TABLE series_attempts (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    series    text NOT NULL,
    id        text NOT NULL,
    -- JSON: a series.Attempt.
    attempt   bytea NOT NULL,
    PRIMARY KEY (series, studio_id, env, id),
    FOREIGN KEY (studio_id, env, series) REFERENCES series (studio_id, env, id)
);
CALL isolate('series_attempts');

-- An entrant that has a model.
CREATE TABLE series_entrants (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    series    text NOT NULL,
    entrant   text NOT NULL,
    digest    bytea NOT NULL,
    -- When its runner last asked for a task and got none.
    idle_at   timestamptz,
    PRIMARY KEY (series, studio_id, env, entrant),
    UNIQUE (digest, studio_id, env),
    FOREIGN KEY (studio_id, env, series) REFERENCES series (studio_id, env, id)
);
CALL isolate('series_entrants');

-- One try of a model at an authoring run, or at a live trial.
CREATE TABLE series_tasks (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    id        text NOT NULL,
    series    text NOT NULL,
    entrant   text NOT NULL,
    -- One of the two is 0.
    run       integer NOT NULL,
    trial     integer NOT NULL,
    attempt   integer NOT NULL,
    commander text NOT NULL,
    -- The first ending stands. The task is settled once all that follows from it is done.
    ending    text NOT NULL DEFAULT '',
    settled   boolean NOT NULL DEFAULT false,
    -- It ended while its side was still playing.
    forfeited boolean NOT NULL DEFAULT false,
    -- JSON: a series.Usage. It is the whole only once the runner has given an ending.
    usage     bytea NOT NULL DEFAULT '{}',
    whole     boolean NOT NULL DEFAULT false,
    -- The seconds on its clock, as of charged_at.
    spent     float8 NOT NULL DEFAULT 0,
    charged_at timestamptz NOT NULL DEFAULT now(),
    began_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id, studio_id, env),
    CONSTRAINT series_tasks_attempt UNIQUE (series, studio_id, env, trial, entrant, run, attempt),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id),
    FOREIGN KEY (studio_id, env, series) REFERENCES series (studio_id, env, id)
);
CREATE UNIQUE INDEX series_tasks_one_open ON series_tasks (series, studio_id, env, entrant) WHERE NOT settled;
CALL isolate('series_tasks');

-- All that a benchmark's author may practise: these seeds, and no more runs and ticks than these.
CREATE TABLE practice_allowances (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    commander text NOT NULL,
    seed_from  bigint NOT NULL,
    seed_count bigint NOT NULL,
    max_runs   integer NOT NULL,
    max_ticks  bigint NOT NULL,
    runs       integer NOT NULL DEFAULT 0,
    ticks      bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (commander, studio_id, env),
    FOREIGN KEY (studio_id, env, commander) REFERENCES commanders (studio_id, env, id)
);
CALL isolate('practice_allowances');

-- +goose Down
DROP TABLE practice_allowances, series_tasks, series_entrants, series_attempts, series_trials, series_policies, series_watches, series;
