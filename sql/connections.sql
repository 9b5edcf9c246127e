-- name: CreateConnection :exec
INSERT INTO connections (id, commander, roles, client_id, client_name, verified_domain, expires_at)
VALUES (@connection, @commander, @roles, @client_id, @client_name, @verified_domain, now() + make_interval(secs => @seconds::float8));

-- name: ListConnections :many
SELECT * FROM connections WHERE commander = @commander AND expires_at > now() ORDER BY id DESC;

-- name: DeleteConnection :execrows
DELETE FROM connections WHERE id = @connection AND commander = @commander;

-- Those that have lapsed go first, then the oldest.
-- name: PruneConnections :execrows
DELETE FROM connections old WHERE old.commander = @commander AND old.id <> ALL (ARRAY(
    SELECT n.id FROM connections n WHERE n.commander = @commander AND n.expires_at > now() ORDER BY n.id DESC LIMIT @keep));

-- name: HasCommanderToken :one
SELECT EXISTS (SELECT FROM commander_tokens WHERE commander = @commander);

-- name: DropUnredeemedCodes :exec
DELETE FROM authorizations WHERE commander = @commander AND connection = '';
