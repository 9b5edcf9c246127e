-- name: CreateMatch :exec
INSERT INTO matches (id, game, version, clock, seed, options, abandon_after, same_owner_opposed, hosted, start_by)
VALUES (@match, @game, @version, @clock, @seed, @options, @abandon_after, @same_owner_opposed, @hosted,
        now() + make_interval(secs => sqlc.narg(ready_seconds)::integer));

-- name: CreateSeat :exec
INSERT INTO seats (match, team, role, position, controller, owner, commander, pool_entry, lead, settings, token_digest, ready, told)
VALUES (@match, @team, @role, @position, @controller, @owner, @commander, @pool_entry, @lead, @settings, @digest, @ready,
        CASE @controller::text WHEN 'policy' THEN 3 ELSE 0 END);

-- name: GetMatch :one
SELECT * FROM matches WHERE id = @match;

-- name: ListMatches :many
SELECT * FROM matches WHERE game = @game AND id < @before ORDER BY id DESC LIMIT @page_size;

-- name: ListOpenMatches :many
SELECT * FROM matches WHERE game = @game AND ended_at IS NULL AND id < @before ORDER BY id DESC LIMIT @page_size;

-- name: GetRoster :many
SELECT s.team, s.role, s.controller, s.commander, s.pool_entry, coalesce(c.name, publisher.name, '')::text AS name, s.settings, s.ready, m.revision,
       (m.start_by IS NOT NULL)::boolean AS has_deadline,
       coalesce(extract(epoch FROM m.start_by - now()), 0)::float8 AS seconds_to_start,
       coalesce(s.role = ANY (c.roles) AND (s.token_digest IS NOT NULL
                OR EXISTS (SELECT FROM commander_tokens t WHERE t.commander = c.id)), false)::boolean AS credentialed,
       (SELECT coalesce(max(p.turn), 0) FROM policies p WHERE p.commander = c.id AND p.role = s.role)::integer AS policy_turn
FROM matches m
JOIN seats s ON s.match = m.id
LEFT JOIN commanders c ON c.id = s.commander
LEFT JOIN pool_entries e ON e.id = s.pool_entry
LEFT JOIN commanders publisher ON publisher.id = e.commander
WHERE m.id = @match
ORDER BY s.position;

-- Whoever changes an open match's seats calls this first, so that all take their locks in one order.
-- name: ReviseMatch :one
UPDATE matches SET revision = revision + 1 WHERE id = @match AND ended_at IS NULL RETURNING revision;

-- name: ReviseCommanderMatch :one
UPDATE matches m SET revision = m.revision + 1
WHERE m.id = (SELECT s.match FROM seats s WHERE s.commander = @commander::text AND s.open AND s.lead) AND m.state <> 'ended'
RETURNING m.id, m.revision, m.version, m.same_owner_opposed;

-- name: StartMatchNow :exec
UPDATE matches SET start_by = now() WHERE id = @match;

-- name: SetSeatSettings :exec
UPDATE seats SET settings = @settings WHERE match = @match AND team = @team AND role = @role;

-- name: SetSeatToken :exec
UPDATE seats SET token_digest = @digest WHERE match = @match AND team = @team AND role = @role;

-- name: SaveMatch :one
UPDATE matches
SET state = @state, tick = @tick, snapshot = @snapshot, result = @result, ended_at = CASE WHEN @state = 'ended' THEN now() END
WHERE id = @match
RETURNING revision;

-- name: CloseSeat :exec
UPDATE seats SET open = false, farewell = @farewell WHERE match = @match AND team = @team AND role = @role;

-- name: SaveRecordChunk :exec
INSERT INTO record_chunks (match, first, entries) VALUES (@match, @first, @entries)
ON CONFLICT (studio_id, env, match, first) DO UPDATE SET entries = excluded.entries;

-- name: ListRecordChunks :many
SELECT first, entries FROM record_chunks WHERE match = @match AND first >= @first ORDER BY first LIMIT @page_size;
