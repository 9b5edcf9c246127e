-- Holding all of an owner's commanders keeps two of them from passing the quota together. The order is seating's.
-- name: LockOwnerCommanders :many
SELECT mine.id FROM commanders mine
JOIN commanders c ON c.game = mine.game AND c.owner = mine.owner
WHERE c.id = @commander AND mine.name IS NOT NULL
ORDER BY mine.id COLLATE "C"
FOR NO KEY UPDATE OF mine;

-- name: ListOwnerPoolEntries :many
SELECT e.id, e.commander, e.role, e.version FROM pool_entries e
WHERE e.commander = ANY (@commanders::text[]) AND e.state <> 'unpublished';

-- name: PublishPolicy :exec
INSERT INTO pool_entries (id, game, commander, role, version, runtime, code, policy_hash)
SELECT @entry, @game, p.commander, p.role, p.version, p.runtime, p.code, p.policy_hash
FROM policies p WHERE p.commander = @commander AND p.role = @role AND p.version = @policy_version;

-- name: ListPool :many
SELECT e.id, e.game, e.role, e.version, e.runtime, e.state, e.policy_hash, e.published_at, e.commander, c.owner, c.name
FROM pool_entries e
JOIN commanders c ON c.id = e.commander
WHERE e.game = @game AND e.state <> 'unpublished' AND e.id < @before AND (@role::text = '' OR e.role = @role)
  AND (@everything::boolean OR e.state = 'listed' AND e.policy_hash = @policy_hash)
ORDER BY e.id DESC
LIMIT @page_size;

-- name: GetPoolEntry :one
SELECT game, role, state, policy_hash FROM pool_entries WHERE id = @entry;

-- name: GetPoolProgram :one
SELECT runtime, code, policy_hash FROM pool_entries WHERE id = @entry;

-- name: SetPoolEntryState :one
UPDATE pool_entries SET state = @entry_state WHERE id = @entry AND (state <> 'unpublished' OR @entry_state = 'unpublished') RETURNING id;
