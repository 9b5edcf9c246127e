-- name: GrantSpectator :exec
INSERT INTO spectator_grants (match, id, digest, team, delay, waits_for_end) VALUES (@match, @spectator, @digest, @team, @delay, @waits_for_end);

-- name: RevokeSpectator :execrows
DELETE FROM spectator_grants WHERE match = @match AND id = @spectator;

-- name: FindSpectator :one
SELECT g.id, g.match, g.team, g.delay, g.waits_for_end FROM spectator_grants g
WHERE g.digest = @digest AND NOT EXISTS (
    SELECT FROM matches m WHERE m.id = g.match AND m.ended_at < now() - make_interval(secs => g.delay + 3600));

-- name: ListSpectators :many
SELECT id, team, delay FROM spectator_grants WHERE match = @match;

-- name: SaveViewChunk :exec
INSERT INTO view_chunks (match, team, first, shots) VALUES (@match, @team, @first, @shots)
ON CONFLICT (studio_id, env, match, team, first) DO UPDATE SET shots = excluded.shots, stored_at = now();

-- Of what every stream has passed, the last few stay, so that a match that stands still has something to show.
-- name: PruneViewChunks :exec
DELETE FROM view_chunks old WHERE old.match = @match AND old.team = @team AND old.first = ANY (ARRAY(
    SELECT c.first FROM view_chunks c WHERE c.match = @match AND c.team = @team AND c.stored_at < now() - make_interval(
        secs => (SELECT coalesce(max(g.delay), 0) FROM spectator_grants g WHERE g.match = @match))
    ORDER BY c.first DESC OFFSET @keep))
AND NOT EXISTS (SELECT FROM spectator_grants g WHERE g.match = @match AND g.waits_for_end);

-- name: NextViewChunk :one
SELECT first, shots, (stored_at <= now() - make_interval(secs => @seconds::float8))::boolean AS due FROM view_chunks
WHERE match = @match AND team = @team AND first > @serial ORDER BY first LIMIT 1;

-- name: LatestViewChunk :one
SELECT first, shots FROM view_chunks
WHERE match = @match AND team = @team AND stored_at <= now() - make_interval(secs => @seconds::float8) ORDER BY first DESC LIMIT 1;

-- name: GetLateResult :one
SELECT result FROM matches WHERE id = @match AND coalesce(ended_at, 'infinity') <= now() - make_interval(secs => @seconds::float8);
