-- name: SaveCheckpoint :exec
INSERT INTO checkpoints (match, tick, first, data, sha256) VALUES (@match, @tick, @first, @data, @sha256)
ON CONFLICT (studio_id, env, match, tick) DO UPDATE SET first = excluded.first, data = excluded.data, sha256 = excluded.sha256;

-- name: ListCheckpoints :many
SELECT tick, first, sha256, octet_length(data)::integer AS bytes FROM checkpoints WHERE match = @match ORDER BY tick DESC;

-- name: GetCheckpoint :one
SELECT first, data, sha256 FROM checkpoints WHERE match = @match AND tick = @tick;

-- name: DropCheckpoints :exec
DELETE FROM checkpoints WHERE match = @match AND tick < @oldest;

-- A chunk never spans a checkpoint.
-- name: DropRecordChunks :exec
DELETE FROM record_chunks WHERE match = @match AND first < @oldest;

-- name: SaveEpisode :exec
INSERT INTO episodes (match, number, episode) VALUES (@match, @number, @episode)
ON CONFLICT (studio_id, env, match, number) DO UPDATE SET episode = excluded.episode;

-- name: ListEpisodes :many
SELECT episode FROM episodes WHERE match = @match AND number < @below ORDER BY number DESC LIMIT @page_size;

-- name: SavePolicyMemory :exec
INSERT INTO policy_memories (match, team, role, memory) VALUES (@match, @team, @role, @memory)
ON CONFLICT (studio_id, env, match, team, role) DO UPDATE SET memory = excluded.memory;

-- name: GetPolicyMemory :one
SELECT memory FROM policy_memories WHERE match = @match AND team = @team AND role = @role;

-- name: DropPolicyMemories :exec
DELETE FROM policy_memories WHERE match = @match;
