-- +goose Up

CREATE TABLE default_mandates (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    -- Stored as a commander's are, with only the mandate set.
    settings  json NOT NULL,
    PRIMARY KEY (game, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CALL isolate('default_mandates');

-- These find what a promotion would make stale.
CREATE INDEX policies_by_hash ON policies (policy_hash, studio_id, env, commander, role, version);
CREATE INDEX pool_entries_by_hash ON pool_entries (policy_hash, game, studio_id, env, id) WHERE state <> 'unpublished';

-- +goose Down
DROP INDEX policies_by_hash, pool_entries_by_hash;
DROP TABLE default_mandates;
