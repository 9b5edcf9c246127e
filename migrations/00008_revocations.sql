-- +goose Up

-- Both are global: an api serves every studio.

-- The apis that may be trusting a cache.
CREATE TABLE revocation_followers (
    id      text PRIMARY KEY,
    beat_at timestamptz NOT NULL DEFAULT now()
);
GRANT SELECT, INSERT, UPDATE, DELETE ON revocation_followers TO seatline_app;

-- One row for each api that has yet to confirm a revocation. It has no order, so none is skipped for committing late.
CREATE TABLE revocations (
    follower   text NOT NULL,
    id         text NOT NULL,
    subjects   text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (follower, id)
);
CREATE INDEX revocations_by_id ON revocations (id);
GRANT SELECT, INSERT, DELETE ON revocations TO seatline_app;
