-- name: CreateOperator :one
INSERT INTO operators (id, name, role) VALUES (@operator, @name, @operator_role) RETURNING *;

-- name: CreateOperatorSession :exec
WITH seen AS (UPDATE operators SET signed_in_at = now() WHERE id = @operator)
INSERT INTO operator_sessions (digest, operator, expires_at) VALUES (@digest, @operator, now() + make_interval(secs => @seconds));

-- name: FindOperatorSession :one
SELECT o.id, o.name, o.role FROM operator_sessions s JOIN operators o ON o.studio_id = s.studio_id AND o.id = s.operator
WHERE s.digest = @digest AND s.expires_at > now();

-- name: FindOperatorToken :one
SELECT id, name, role FROM operator_tokens WHERE digest = @digest;
