-- +goose Up

-- Roles belong to the whole server: another database, or an administrator, may have made this one.
-- +goose StatementBegin
DO $$
BEGIN
    IF to_regrole('seatline_app') IS NULL THEN
        BEGIN
            CREATE ROLE seatline_app NOLOGIN;
        EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
        END;
    END IF;
    BEGIN
        GRANT seatline_app TO CURRENT_USER;
    EXCEPTION WHEN insufficient_privilege OR unique_violation THEN NULL;
    END;
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO seatline_app', current_schema());
END
$$;
-- +goose StatementEnd

ALTER DEFAULT PRIVILEGES GRANT USAGE ON SEQUENCES TO seatline_app;

-- A setting that an earlier transaction made reads as '', not as NULL.
CREATE FUNCTION current_studio() RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
    AS $$ SELECT nullif(current_setting('seatline.studio', true), '') $$;
CREATE FUNCTION current_env() RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
    AS $$ SELECT nullif(current_setting('seatline.env', true), '') $$;

-- Opens a table to the service, one tenant's rows at a time.
-- +goose StatementBegin
CREATE PROCEDURE isolate(target regclass) LANGUAGE plpgsql AS $$
DECLARE
    own text := 'studio_id = current_studio()';
BEGIN
    IF EXISTS (SELECT FROM pg_attribute WHERE attrelid = target AND attname = 'env' AND NOT attisdropped) THEN
        own := own || ' AND env = current_env()';
    END IF;
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', target);
    EXECUTE format('CREATE POLICY tenant ON %s USING (%s)', target, own);
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO seatline_app', target);
END
$$;
-- +goose StatementEnd

CREATE TABLE studios (
    id         text PRIMARY KEY DEFAULT current_studio(),
    slug       text NOT NULL UNIQUE,
    name       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE studios ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON studios USING (id = current_studio());
GRANT SELECT, INSERT ON studios TO seatline_app;

-- Global: a URL names a studio by its slug, before anything says which tenant it is.
CREATE TABLE studio_slugs (
    slug      text PRIMARY KEY,
    studio_id text NOT NULL DEFAULT current_studio() REFERENCES studios
);
GRANT SELECT, INSERT ON studio_slugs TO seatline_app;

CREATE TABLE studio_keys (
    studio_id  text NOT NULL DEFAULT current_studio() REFERENCES studios,
    env        text NOT NULL DEFAULT current_env() CHECK (env IN ('test', 'live')),
    id         text NOT NULL,
    name       text NOT NULL,
    digest     bytea NOT NULL,
    hint       text NOT NULL, -- the key's last characters, to tell keys apart
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz,
    PRIMARY KEY (studio_id, env, id),
    UNIQUE (studio_id, env, digest)
);
CALL isolate('studio_keys');

-- Both environments share games and their versions, so what was tested is what goes live.
CREATE TABLE games (
    studio_id  text NOT NULL DEFAULT current_studio() REFERENCES studios,
    id         text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, id)
);
CALL isolate('games');

CREATE TABLE manifest_versions (
    studio_id  text NOT NULL DEFAULT current_studio(),
    game       text NOT NULL,
    version    text NOT NULL,
    id         text NOT NULL, -- orders a game's versions by registration
    title      text NOT NULL,
    manifest   bytea NOT NULL, -- not jsonb, which would lose the declared order
    digest     bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, game, version),
    UNIQUE (studio_id, game, id),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CALL isolate('manifest_versions');
REVOKE UPDATE, DELETE ON manifest_versions FROM seatline_app;

-- The promoted version. Its row lock puts a game's promotions and rollbacks in order.
CREATE TABLE releases (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    version   text NOT NULL,
    PRIMARY KEY (studio_id, env, game),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions
);
CALL isolate('releases');

CREATE TABLE default_options (
    studio_id text NOT NULL DEFAULT current_studio(),
    env       text NOT NULL DEFAULT current_env(),
    game      text NOT NULL,
    options   text NOT NULL,
    PRIMARY KEY (studio_id, env, game),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CALL isolate('default_options');

-- Every promotion. Those not rolled back form a stack, with the release on top.
-- An author is a studio key or an operator. Its name is copied, since the history outlasts members.
CREATE TABLE promotions (
    studio_id      text NOT NULL DEFAULT current_studio(),
    env            text NOT NULL DEFAULT current_env(),
    game           text NOT NULL,
    number         integer NOT NULL,
    version        text NOT NULL,
    author         text NOT NULL,
    author_name    text NOT NULL,
    promoted_at    timestamptz NOT NULL DEFAULT now(),
    rolled_back_by text NOT NULL DEFAULT '',
    rolled_back_by_name text NOT NULL DEFAULT '',
    rolled_back_at timestamptz,
    PRIMARY KEY (studio_id, env, game, number),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions
);
CREATE INDEX promotions_by_version ON promotions (studio_id, env, game, version);
CALL isolate('promotions');
REVOKE DELETE ON promotions FROM seatline_app;

-- A studio's word that a free-text field never holds another player's text.
CREATE TABLE attestations (
    studio_id   text NOT NULL DEFAULT current_studio(),
    env         text NOT NULL DEFAULT current_env(),
    game        text NOT NULL,
    version     text NOT NULL,
    field       text NOT NULL,
    author      text NOT NULL,
    author_name text NOT NULL,
    attested_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, env, game, version, field),
    FOREIGN KEY (studio_id, game, version) REFERENCES manifest_versions
);
CALL isolate('attestations');
REVOKE UPDATE, DELETE ON attestations FROM seatline_app;
