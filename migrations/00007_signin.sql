-- +goose Up

-- An owner token, or a browser's cookie.
CREATE TABLE owner_sessions (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    digest     bytea NOT NULL,
    game       text NOT NULL,
    owner      text NOT NULL,
    name       text NOT NULL, -- what the player is called on their own pages
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (digest, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CREATE INDEX owner_sessions_by_owner ON owner_sessions (owner, game, studio_id, env);
CREATE INDEX owner_sessions_by_expiry ON owner_sessions (expires_at, studio_id, env);
CALL isolate('owner_sessions');

-- An owner has one at a time, which bounds the codes that a guess could hit.
CREATE TABLE sign_ins (
    studio_id   text NOT NULL DEFAULT current_studio(),
    env         text NOT NULL DEFAULT current_env(),
    game        text NOT NULL,
    owner       text NOT NULL,
    name        text NOT NULL,
    link_digest bytea NOT NULL,
    code_digest bytea NOT NULL,
    expires_at  timestamptz NOT NULL,
    PRIMARY KEY (owner, game, studio_id, env),
    UNIQUE (link_digest, studio_id, env),
    UNIQUE (code_digest, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at, studio_id, env);
CALL isolate('sign_ins');

CREATE TABLE openid_providers (
    studio_id     text NOT NULL DEFAULT current_studio() REFERENCES studios,
    env           text NOT NULL DEFAULT current_env(),
    issuer        text NOT NULL,
    client_id     text NOT NULL,
    sealed_secret bytea, -- under the master key
    owner_claim   text NOT NULL,
    scopes        text[] NOT NULL,
    PRIMARY KEY (studio_id, env)
);
CALL isolate('openid_providers');

CREATE TABLE brandings (
    studio_id   text NOT NULL DEFAULT current_studio() REFERENCES studios,
    env         text NOT NULL DEFAULT current_env(),
    accent      text NOT NULL,
    dark_accent text NOT NULL,
    PRIMARY KEY (studio_id, env)
);
CALL isolate('brandings');
