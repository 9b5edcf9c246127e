-- The commander's lock puts these in order.
-- name: AddPolicy :one
INSERT INTO policies (commander, role, version, turn, runtime, code, source_map, source, detail, imported, policy_hash, surface_hash, probe)
SELECT @commander, @role, coalesce(max(p.version), 0) + 1, coalesce(max(p.turn), 0) + 1,
       @runtime, @code, @source_map, @source, @detail, @imported, @policy_hash, @surface_hash, @probe
FROM policies p WHERE p.commander = @commander AND p.role = @role
RETURNING version, turn;

-- name: ChoosePolicy :one
UPDATE policies chosen
SET turn = (SELECT max(p.turn) + 1 FROM policies p WHERE p.commander = @commander AND p.role = @role),
    probe = CASE chosen.probe WHEN 'passed' THEN 'passed' ELSE @probe::text END
WHERE chosen.commander = @commander AND chosen.role = @role AND chosen.version = @policy_version
RETURNING version, turn;

-- The last version to pass is always among those kept, however many untried ones follow it.
-- name: PrunePolicies :exec
DELETE FROM policies old
WHERE old.commander = @commander AND old.role = @role AND old.version IN (
    SELECT p.version FROM policies p WHERE p.commander = @commander AND p.role = @role
    ORDER BY p.turn = (SELECT coalesce(max(good.turn), 0) FROM policies good
                       WHERE good.commander = @commander AND good.role = @role AND good.probe = 'passed') DESC,
             p.turn DESC
    OFFSET @keep);

-- name: ListPolicies :many
SELECT version, turn, runtime, policy_hash, probe, imported, status, created_at FROM policies
WHERE commander = @commander AND role = @role
ORDER BY turn DESC;

-- name: GetPolicyProgram :one
SELECT runtime, code, source_map, imported, policy_hash FROM policies
WHERE commander = @commander AND role = @role AND version = @policy_version;

-- name: GetPolicy :one
SELECT * FROM policies WHERE commander = @commander AND role = @role AND version = @policy_version;

-- name: SetPolicyStatus :exec
UPDATE policies SET status = @status, probe = CASE probe WHEN 'pending' THEN @probe ELSE probe END
WHERE commander = @commander AND role = @role AND version = @policy_version;
