-- +goose Up

-- A studio's members. They work in both of its environments.
CREATE TABLE operators (
    studio_id  text NOT NULL DEFAULT current_studio() REFERENCES studios,
    id         text NOT NULL,
    name       text NOT NULL,
    role       text NOT NULL CHECK (role IN ('admin', 'viewer')),
    key_digest bytea, -- of the sign-in key
    issuer     text,  -- with subject, the account at the studio's OpenID provider
    subject    text,
    invitation_digest     bytea,
    invitation_expires_at timestamptz,
    invited_by            text NOT NULL DEFAULT '', -- the id of the member or token that made the latest invitation
    created_at   timestamptz NOT NULL DEFAULT now(),
    signed_in_at timestamptz, -- NULL until the first invitation is accepted
    PRIMARY KEY (studio_id, id),
    UNIQUE (key_digest, studio_id),
    UNIQUE (invitation_digest, studio_id),
    CONSTRAINT operators_account UNIQUE (subject, issuer, studio_id),
    CONSTRAINT operators_name UNIQUE (name, studio_id)
);
CALL isolate('operators');

CREATE TABLE operator_sessions (
    studio_id  text NOT NULL DEFAULT current_studio(),
    digest     bytea NOT NULL,
    operator   text NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (digest, studio_id),
    FOREIGN KEY (studio_id, operator) REFERENCES operators ON DELETE CASCADE
);
CREATE INDEX operator_sessions_by_operator ON operator_sessions (operator, studio_id, expires_at);
CALL isolate('operator_sessions');

CREATE TABLE operator_tokens (
    studio_id  text NOT NULL DEFAULT current_studio() REFERENCES studios,
    env        text NOT NULL DEFAULT current_env(),
    id         text NOT NULL,
    name       text NOT NULL,
    role       text NOT NULL CHECK (role IN ('admin', 'viewer')),
    digest     bytea NOT NULL,
    hint       text NOT NULL,
    created_by text NOT NULL, -- a name, which outlasts its member
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, env, id),
    UNIQUE (digest, studio_id, env)
);
CALL isolate('operator_tokens');

-- One trail for both environments. An entry is written before its action, and settled once after it.
CREATE TABLE audit_entries (
    studio_id   text NOT NULL DEFAULT current_studio() REFERENCES studios,
    id          text NOT NULL,
    at          timestamptz NOT NULL DEFAULT now(),
    environment text NOT NULL,
    game        text NOT NULL,
    actor       text NOT NULL,
    actor_name  text NOT NULL,
    address     text NOT NULL,
    action      text NOT NULL,
    target      text NOT NULL,
    outcome     text, -- 'ok' or an error's code
    PRIMARY KEY (studio_id, id)
);
CALL isolate('audit_entries');
REVOKE UPDATE, DELETE ON audit_entries FROM seatline_app;
GRANT UPDATE (target, outcome) ON audit_entries TO seatline_app;
-- +goose StatementBegin
CREATE FUNCTION skip_change() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
-- +goose StatementEnd
CREATE TRIGGER settled_once BEFORE UPDATE ON audit_entries FOR EACH ROW WHEN (OLD.outcome IS NOT NULL) EXECUTE FUNCTION skip_change();

-- +goose Down
DROP TABLE audit_entries, operator_tokens, operator_sessions, operators;
DROP FUNCTION skip_change;
