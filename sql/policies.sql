-- name: AddPolicy :one
INSERT INTO policies (commander, role, version, runtime, code, policy_hash, probe)
SELECT @commander, @role, coalesce(max(p.version), 0) + 1, @runtime, @code, @policy_hash, @probe
FROM policies p WHERE p.commander = @commander AND p.role = @role
RETURNING version;

-- The newest version that passed stays, however many untried ones follow it.
-- name: PrunePolicies :exec
DELETE FROM policies old
WHERE old.commander = @commander AND old.role = @role AND old.version <= @up_to
  AND old.version <> (SELECT coalesce(max(p.version), 0) FROM policies p
                      WHERE p.commander = @commander AND p.role = @role AND p.probe = 'passed');

-- name: ListPolicies :many
SELECT version, policy_hash, probe, status FROM policies
WHERE commander = @commander AND role = @role
ORDER BY version DESC;

-- name: GetPolicyCode :one
SELECT runtime, code FROM policies WHERE commander = @commander AND role = @role AND version = @policy_version;

-- name: SetPolicyStatus :exec
UPDATE policies SET status = @status, probe = CASE probe WHEN 'pending' THEN @probe ELSE probe END
WHERE commander = @commander AND role = @role AND version = @policy_version;
