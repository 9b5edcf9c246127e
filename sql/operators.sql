-- name: CreateOperator :exec
INSERT INTO operators (id, name, role) VALUES (@operator, @name, @operator_role);

-- name: ListOperators :many
SELECT * FROM operators ORDER BY id;

-- Holding them all keeps two admins from removing each other at once.
-- name: LockOperators :many
SELECT * FROM operators ORDER BY id FOR NO KEY UPDATE;

-- name: SetOperatorRole :exec
UPDATE operators SET role = @operator_role WHERE id = @operator;

-- name: DeleteOperator :exec
DELETE FROM operators WHERE id = @operator;

-- name: SetInvitation :one
UPDATE operators SET invited_by = @inviter, invitation_digest = @digest, invitation_expires_at = now() + make_interval(secs => @seconds::float8)
WHERE id = @operator RETURNING *;

-- name: EndInvitations :exec
UPDATE operators SET invitation_digest = NULL, invitation_expires_at = NULL WHERE invited_by = @inviter;

-- name: FindInvitation :one
SELECT * FROM operators WHERE invitation_digest = @digest AND invitation_expires_at > now();

-- name: AcceptInvitation :one
UPDATE operators
SET invitation_digest = NULL, invitation_expires_at = NULL, key_digest = @key_digest, issuer = @issuer, subject = @subject
WHERE invitation_digest = @digest AND invitation_expires_at > now() RETURNING *;

-- These two lock the member, so that no session is made from a credential that is being replaced.
-- name: FindOperatorByKey :one
SELECT * FROM operators WHERE key_digest = @digest FOR NO KEY UPDATE;

-- name: FindOperatorByAccount :one
SELECT * FROM operators WHERE subject = @subject::text AND issuer = @issuer::text FOR NO KEY UPDATE;

-- name: CreateOperatorSession :exec
WITH seen AS (UPDATE operators SET signed_in_at = now() WHERE id = @operator)
INSERT INTO operator_sessions (digest, operator, expires_at) VALUES (@digest, @operator, now() + make_interval(secs => @seconds::float8));

-- name: PruneOperatorSessions :exec
DELETE FROM operator_sessions old WHERE old.operator = @operator AND old.digest <> ALL (ARRAY(
    SELECT n.digest FROM operator_sessions n WHERE n.operator = @operator AND n.expires_at > now() ORDER BY n.expires_at DESC LIMIT @keep));

-- name: FindOperatorSession :one
SELECT o.id, o.name, o.role FROM operator_sessions s JOIN operators o ON o.studio_id = s.studio_id AND o.id = s.operator
WHERE s.digest = @digest AND s.expires_at > now();

-- name: DeleteOperatorSession :exec
DELETE FROM operator_sessions WHERE digest = @digest;

-- name: CreateOperatorToken :exec
INSERT INTO operator_tokens (id, name, role, digest, hint, created_by) VALUES (@token, @name, @operator_role, @digest, @hint, @created_by);

-- name: ListOperatorTokens :many
SELECT id, name, role, hint, created_by, created_at FROM operator_tokens ORDER BY id DESC;

-- name: FindOperatorToken :one
SELECT id, name, role FROM operator_tokens WHERE digest = @digest;

-- name: DeleteOperatorToken :one
WITH ended AS (
    UPDATE operators o SET invitation_digest = NULL, invitation_expires_at = NULL
    WHERE o.invited_by = (SELECT k.id FROM operator_tokens k WHERE k.id = @token)
)
DELETE FROM operator_tokens t WHERE t.id = @token RETURNING t.name;
