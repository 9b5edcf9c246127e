-- name: CreateCommander :one
INSERT INTO commanders (id, game, owner, name, kind, roles, isolation, harness, model, settings)
VALUES (@commander, @game, @owner, @name, @kind, @roles, @isolation, @harness, @model, @settings)
RETURNING *;

-- name: GetCommander :one
SELECT sqlc.embed(c), s.match
FROM commanders c
LEFT JOIN seats s ON s.commander = c.id AND s.open AND s.lead
WHERE c.id = @commander AND c.name IS NOT NULL;

-- name: ListCommanders :many
SELECT sqlc.embed(c), s.match
FROM commanders c
LEFT JOIN seats s ON s.commander = c.id AND s.open AND s.lead
WHERE c.game = @game AND c.name IS NOT NULL AND c.id > @after
ORDER BY c.id
LIMIT @page_size;

-- name: ListOwnerCommanders :many
SELECT sqlc.embed(c), s.match
FROM commanders c
LEFT JOIN seats s ON s.commander = c.id AND s.open AND s.lead
WHERE c.game = @game AND c.owner = @owner AND c.name IS NOT NULL AND c.id > @after
ORDER BY c.id
LIMIT @page_size;

-- Seating takes this lock too, so a change to a commander either precedes its seats or sees them.
-- name: LockCommander :one
SELECT * FROM commanders WHERE id = @commander FOR NO KEY UPDATE;

-- name: UpdateCommander :exec
UPDATE commanders
SET name = @name, roles = @roles, isolation = @isolation, harness = @harness, model = @model, settings = @settings
WHERE id = @commander;

-- name: SetCommanderToken :exec
INSERT INTO commander_tokens (commander, digest) VALUES (@commander, @digest)
ON CONFLICT (studio_id, env, commander) DO UPDATE SET digest = excluded.digest;

-- name: DeleteCommanderToken :exec
DELETE FROM commander_tokens WHERE commander = @commander;

-- name: DeleteSeatTokens :exec
UPDATE seats SET token_digest = NULL WHERE commander = @commander::text AND token_digest IS NOT NULL;

-- name: SetReadyMark :exec
INSERT INTO ready_marks (commander, role, until) VALUES (@commander, @role, now() + make_interval(secs => @seconds::float8))
ON CONFLICT (studio_id, env, commander, role) DO UPDATE SET until = excluded.until;

-- name: TakeReadyMarks :many
DELETE FROM ready_marks WHERE commander = @commander RETURNING role, (until > now())::boolean AS fresh;

-- name: ExtendReadyMark :exec
UPDATE ready_marks SET until = now() + make_interval(secs => @seconds::float8) WHERE commander = @commander AND role = @role;

-- name: RetireCommander :exec
UPDATE commanders SET name = NULL WHERE id = @commander;
