-- name: CreateOwnerSession :one
INSERT INTO owner_sessions (digest, game, owner, name, expires_at)
VALUES (@digest, @game, @owner, @name, now() + make_interval(secs => @seconds::float8))
RETURNING expires_at;

-- name: FindOwnerSession :one
SELECT game, owner, name FROM owner_sessions WHERE digest = @digest AND expires_at > now();

-- name: EndOwnerSession :exec
DELETE FROM owner_sessions WHERE digest = @digest;

-- Keeps those of an owner's sessions that have the longest to live.
-- name: TrimOwnerSessions :exec
DELETE FROM owner_sessions WHERE digest = ANY (ARRAY(
    SELECT s.digest FROM owner_sessions s WHERE s.owner = @owner AND s.game = @game ORDER BY s.expires_at DESC OFFSET @keep));

-- name: SweepOwnerSessions :exec
DELETE FROM owner_sessions WHERE digest = ANY (ARRAY(
    SELECT s.digest FROM owner_sessions s WHERE s.expires_at < now() ORDER BY s.expires_at LIMIT 10 FOR UPDATE SKIP LOCKED));

-- name: PutSignIn :one
INSERT INTO sign_ins (game, owner, name, link_digest, code_digest, expires_at)
VALUES (@game, @owner, @name, @link_digest, @code_digest, now() + make_interval(secs => @seconds::float8))
ON CONFLICT (owner, game, studio_id, env) DO UPDATE
SET name = excluded.name, link_digest = excluded.link_digest, code_digest = excluded.code_digest, expires_at = excluded.expires_at
RETURNING expires_at;

-- name: FindSignIn :one
SELECT game, owner, name FROM sign_ins WHERE link_digest = @digest AND expires_at > now();

-- name: SpendSignIn :one
DELETE FROM sign_ins WHERE (link_digest = @digest OR code_digest = @digest) AND expires_at > now() RETURNING game, owner, name;

-- name: DropSignIn :exec
DELETE FROM sign_ins WHERE owner = @owner AND game = @game;

-- name: SweepSignIns :exec
DELETE FROM sign_ins WHERE link_digest = ANY (ARRAY(
    SELECT s.link_digest FROM sign_ins s WHERE s.expires_at < now() ORDER BY s.expires_at LIMIT 10 FOR UPDATE SKIP LOCKED));

-- name: SetOpenIDProvider :exec
INSERT INTO openid_providers (issuer, client_id, sealed_secret, owner_claim, scopes)
VALUES (@issuer, @client_id, @sealed_secret, @owner_claim, @scopes)
ON CONFLICT (studio_id, env) DO UPDATE
SET issuer = excluded.issuer, client_id = excluded.client_id, sealed_secret = excluded.sealed_secret,
    owner_claim = excluded.owner_claim, scopes = excluded.scopes;

-- name: GetOpenIDProvider :one
SELECT * FROM openid_providers;

-- name: DropOpenIDProvider :exec
DELETE FROM openid_providers;

-- name: SetBranding :exec
INSERT INTO brandings (accent, dark_accent) VALUES (@accent, @dark_accent)
ON CONFLICT (studio_id, env) DO UPDATE SET accent = excluded.accent, dark_accent = excluded.dark_accent;

-- name: GetBranding :one
SELECT accent, dark_accent FROM brandings;
