-- +goose Up

-- Results of series that were played elsewhere. Nothing attests them.
CREATE TABLE bench_uploads (
    studio_id       text NOT NULL DEFAULT current_studio(),
    env             text NOT NULL DEFAULT current_env(),
    id              text NOT NULL,
    game            text NOT NULL,
    name            text NOT NULL,
    track           text NOT NULL,
    comparison_hash text NOT NULL,
    trials          integer NOT NULL,
    passed          boolean NOT NULL,
    -- A results.json as we wrote it anew, and its SHA-256.
    results         bytea NOT NULL,
    digest          bytea NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (game, studio_id, env, id),
    UNIQUE (digest, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games (studio_id, id)
);
CALL isolate('bench_uploads');

-- +goose Down
DROP TABLE bench_uploads;
