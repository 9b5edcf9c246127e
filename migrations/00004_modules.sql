-- +goose Up

-- A version's hosted game. It is stored with its version or never, and neither changes afterwards.
CREATE TABLE modules (
    studio_id  text NOT NULL DEFAULT current_studio(),
    game       text NOT NULL,
    version    text NOT NULL,
    runtime    text NOT NULL,
    code       bytea NOT NULL,
    source_map bytea,
    digest     bytea NOT NULL, -- of the upload, since a newer bundler may build it differently
    PRIMARY KEY (studio_id, game, version),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions
);
CALL isolate('modules');
REVOKE UPDATE, DELETE ON modules FROM seatline_app;
