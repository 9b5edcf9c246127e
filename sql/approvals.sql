-- name: RequestApproval :one
INSERT INTO approvals (commander, role, id, kind, version, candidate) VALUES (@commander, @role, @approval, @kind, @policy_version, @candidate)
ON CONFLICT (studio_id, env, commander, role) DO UPDATE
SET id = excluded.id, kind = excluded.kind, version = excluded.version, candidate = excluded.candidate,
    status = 'pending', told = false, created_at = now()
RETURNING created_at;

-- name: ListApprovals :many
SELECT role, id, kind, version, status, told, created_at FROM approvals WHERE commander = @commander ORDER BY id;

-- name: GetApproval :one
SELECT * FROM approvals WHERE commander = @commander AND id = @approval;

-- name: AnswerApproval :exec
UPDATE approvals SET status = @status, version = @policy_version, candidate = NULL WHERE commander = @commander AND id = @approval;

-- name: TellApproval :exec
UPDATE approvals SET told = true WHERE commander = @commander AND id = @approval;

-- name: DropApproval :exec
DELETE FROM approvals WHERE commander = @commander AND role = @role;
