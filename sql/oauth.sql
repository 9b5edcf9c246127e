-- name: RegisterClient :exec
INSERT INTO oauth_clients (id, name, redirect_uris) VALUES (@id, @name, @redirect_uris)
ON CONFLICT (id) DO UPDATE SET seen_at = now();

-- name: GetClient :one
SELECT name, redirect_uris FROM oauth_clients WHERE id = @id;

-- Many players share a client's row, so it is written once a day at most.
-- name: KeepClient :exec
UPDATE oauth_clients SET used = true, seen_at = now() WHERE id = @id AND (NOT used OR seen_at < now() - interval '1 day');

-- name: PruneClients :exec
DELETE FROM oauth_clients WHERE id = ANY (
    ARRAY(SELECT n.id FROM oauth_clients n WHERE NOT n.used ORDER BY n.seen_at DESC OFFSET @keep_unused) ||
    ARRAY(SELECT o.id FROM oauth_clients o WHERE o.used AND o.seen_at < now() - make_interval(secs => @seconds::float8) LIMIT 20));

-- name: CreateAuthorization :exec
INSERT INTO authorizations (id, game, client_id, client_name, verified_domain, redirect_uri, state, challenge, expires_at)
VALUES (@id, @game, @client_id, @client_name, @verified_domain, @redirect_uri, @state, @challenge, now() + make_interval(secs => @seconds::float8));

-- Unlike now(), clock_timestamp() cannot lead the planner to the index by expiry.
-- name: GetAuthorization :one
SELECT * FROM authorizations WHERE id = @id AND game = @game AND commander = '' AND expires_at > clock_timestamp();

-- name: ApproveAuthorization :execrows
UPDATE authorizations SET digest = @digest, commander = @commander, roles = @roles, expires_at = now() + make_interval(secs => @seconds::float8)
WHERE id = @id AND commander = '' AND expires_at > clock_timestamp();

-- name: DenyAuthorization :one
DELETE FROM authorizations WHERE id = @id AND game = @game AND commander = '' AND expires_at > clock_timestamp() RETURNING redirect_uri, state;

-- name: GetAuthorizationByCode :one
SELECT * FROM authorizations WHERE digest = @digest AND expires_at > clock_timestamp();

-- name: RedeemCode :execrows
UPDATE authorizations SET connection = @connection, expires_at = now() + make_interval(secs => @seconds::float8)
WHERE digest = @digest AND connection = '' AND expires_at > clock_timestamp();

-- name: PruneAuthorizations :exec
DELETE FROM authorizations WHERE id = ANY (ARRAY(
    SELECT a.id FROM authorizations a WHERE a.expires_at < now() ORDER BY a.expires_at LIMIT 20 FOR UPDATE SKIP LOCKED));

-- name: PruneLapsedConnection :exec
DELETE FROM connections WHERE id = (
    SELECT n.id FROM connections n WHERE n.expires_at < now() ORDER BY n.expires_at LIMIT 1 FOR UPDATE SKIP LOCKED);

-- name: CreateAccessToken :exec
INSERT INTO access_tokens (digest, connection, expires_at) VALUES (@digest, @connection, now() + make_interval(secs => @seconds::float8));

-- name: CreateRefreshToken :exec
INSERT INTO refresh_tokens (digest, connection, expires_at) VALUES (@digest, @connection, now() + make_interval(secs => @seconds::float8));

-- name: GetAccessToken :one
SELECT n.id, n.commander, n.client_id FROM connections n
WHERE n.id = (SELECT t.connection FROM access_tokens t WHERE t.digest = @digest);

-- name: GetRefreshToken :one
SELECT n.id, n.commander, n.client_id, (SELECT c.game FROM commanders c WHERE c.id = n.commander)::text AS game,
       EXISTS (SELECT FROM refresh_tokens s WHERE s.digest = @digest AND s.spent_at < now()) AS spent
FROM connections n
WHERE n.id = (SELECT t.connection FROM refresh_tokens t WHERE t.digest = @digest AND t.expires_at > now());

-- name: SpendRefreshToken :execrows
UPDATE refresh_tokens SET spent_at = coalesce(spent_at, now() + make_interval(secs => @grace::float8))
WHERE digest = @digest AND (spent_at IS NULL OR spent_at >= now());

-- name: RenewConnection :exec
UPDATE connections SET expires_at = greatest(expires_at, now() + make_interval(secs => @seconds::float8)) WHERE id = @connection;

-- name: PruneTokens :exec
WITH access AS (DELETE FROM access_tokens a WHERE a.connection = @connection AND a.expires_at < now())
DELETE FROM refresh_tokens r WHERE r.connection = @connection AND r.expires_at < now();
