-- +goose Up

-- Global: a client registers before it names any game.
CREATE TABLE oauth_clients (
    -- A digest of the name and the redirect URIs, so that registering again adds no row.
    id            text PRIMARY KEY,
    name          text NOT NULL,
    redirect_uris text[] NOT NULL,
    -- It has been given tokens. Of the others, only the newest are kept.
    used          boolean NOT NULL DEFAULT false,
    seen_at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX oauth_clients_by_age ON oauth_clients (used, seen_at);
GRANT SELECT, INSERT, UPDATE, DELETE ON oauth_clients TO seatline_app;

-- A client's request for consent. Approval gives it a code, and redeeming the code a connection.
CREATE TABLE authorizations (
    studio_id       text NOT NULL DEFAULT current_studio(),
    env             text NOT NULL DEFAULT current_env(),
    id              text NOT NULL,
    game            text NOT NULL,
    client_id       text NOT NULL,
    client_name     text NOT NULL,
    verified_domain text NOT NULL,
    redirect_uri    text NOT NULL,
    state           text NOT NULL,
    challenge       text NOT NULL,
    -- The code's.
    digest          bytea,
    commander       text NOT NULL DEFAULT '',
    roles           text[] NOT NULL DEFAULT '{}',
    connection      text NOT NULL DEFAULT '',
    -- When the request ends, then the code, then the memory of a redeemed code.
    expires_at      timestamptz NOT NULL,
    PRIMARY KEY (id, studio_id, env),
    UNIQUE (digest, studio_id, env),
    FOREIGN KEY (studio_id, game) REFERENCES games (studio_id, id)
);
CREATE INDEX authorizations_by_expiry ON authorizations (expires_at, studio_id, env);
CALL isolate('authorizations');

-- A spent token stays until it would have expired, so that its reuse is noticed.
CREATE TABLE refresh_tokens (
    studio_id  text NOT NULL DEFAULT current_studio(),
    env        text NOT NULL DEFAULT current_env(),
    digest     bytea NOT NULL,
    connection text NOT NULL,
    -- Set at its first use, to the end of the grace in which it can be used again.
    spent_at   timestamptz,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (digest, studio_id, env),
    FOREIGN KEY (studio_id, env, connection) REFERENCES connections (studio_id, env, id) ON DELETE CASCADE
);
CREATE INDEX refresh_tokens_by_connection ON refresh_tokens (connection, studio_id, env, expires_at);
CALL isolate('refresh_tokens');

CREATE INDEX connections_by_expiry ON connections (expires_at, studio_id, env);

-- +goose Down
DROP INDEX connections_by_expiry;
DROP TABLE refresh_tokens, authorizations, oauth_clients;
