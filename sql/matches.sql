-- name: CreateMatch :exec
INSERT INTO matches (id, game, version, clock, seed, options, abandon_after, same_owner_opposed, hosted, shape, start_by)
VALUES (@match, @game, @version, @clock, @seed, @options, @abandon_after, @same_owner_opposed, @hosted, @shape,
        now() + make_interval(secs => sqlc.narg(ready_seconds)::integer));

-- name: CreateSeat :exec
INSERT INTO seats (match, team, role, position, controller, owner, commander, pool_entry, lead, settings, token_digest, owner_control, ready, told)
VALUES (@match, @team, @role, @position, @controller, @owner, @commander, @pool_entry, @lead, @settings, @digest, @owner_control, @ready,
        CASE @controller::text WHEN 'policy' THEN 3 ELSE 0 END);

-- name: GetMatch :one
SELECT * FROM matches WHERE id = @match;

-- name: ListMatches :many
SELECT * FROM matches WHERE game = @game AND id < @before ORDER BY id DESC LIMIT @page_size;

-- name: ListOpenMatches :many
SELECT * FROM matches WHERE game = @game AND ended_at IS NULL AND id < @before ORDER BY id DESC LIMIT @page_size;

-- name: GetRoster :many
SELECT s.team, s.role, s.controller, s.commander, s.pool_entry, coalesce(c.name, publisher.name, '')::text AS name, s.settings, s.ready, m.revision,
       ARRAY(SELECT DISTINCT g.team FROM spectator_grants g WHERE g.match = @match AND g.delay > 0)::text[] AS recorded,
       -- Both are only for a seat with ownerControl.
       ARRAY(SELECT g.team FROM sights g WHERE s.owner_control AND g.match = s.match AND g.owner = s.owner)::text[] AS seen,
       (CASE WHEN s.owner_control THEN m.shape ELSE '{}' END)::json AS shape,
       s.owner, s.owner_control, s.tenure, s.lead, s.benched, s.benched_as, m.attachment,
       coalesce(c.harness, '')::text AS harness, coalesce(c.model, '')::text AS model, coalesce(c.isolation, false)::boolean AS isolation,
       -- The name and the verified domain of the role's newest connection, or nothing.
       coalesce((SELECT ARRAY[n.client_name, n.verified_domain] FROM connections n
                 WHERE n.commander = c.id AND s.role = ANY (n.roles) AND n.expires_at > now()
                 ORDER BY n.created_at DESC LIMIT 1), '{}')::text[] AS client,
       (m.start_by IS NOT NULL)::boolean AS has_deadline,
       coalesce(extract(epoch FROM m.start_by - now()), 0)::float8 AS seconds_to_start,
       coalesce(s.role = ANY (c.roles) AND (s.token_digest IS NOT NULL
                OR EXISTS (SELECT FROM commander_tokens t WHERE t.commander = c.id)), false)::boolean AS has_token,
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

-- The human token stays with the seat's owner.
-- name: ReseatSeat :exec
UPDATE seats
SET controller = @controller, commander = @commander, pool_entry = @pool_entry, lead = @lead, settings = @settings,
    token_digest = @digest, owner_control = @owner_control, ready = @ready, benched = @benched, benched_as = @benched_as, tenure = tenure + 1,
    human_digest = CASE WHEN owner = @owner THEN human_digest END, owner = @owner,
    told = CASE @controller::text WHEN 'policy' THEN 3 ELSE 0 END
WHERE match = @match AND team = @team AND role = @role;

-- name: SetSeatLead :exec
UPDATE seats SET lead = true WHERE match = @match AND team = @team AND role = @role;

-- name: SetHumanToken :exec
UPDATE seats SET human_digest = @digest WHERE match = @match AND team = @team AND role = @role;

-- name: FindHumanToken :one
SELECT s.match, s.team, s.role, s.owner, m.game FROM seats s JOIN matches m ON m.id = s.match
WHERE s.human_digest = @digest AND (m.ended_at IS NULL OR m.ended_at > now() - interval '1 hour');

-- name: ListOwnerSeats :many
SELECT s.match, s.team, s.role, s.controller, s.commander, s.benched, m.game, m.version, m.revision, m.state, m.shape, m.hosted,
       ARRAY(SELECT g.team FROM sights g WHERE g.match = s.match AND g.owner = s.owner)::text[] AS seen
FROM seats s JOIN matches m ON m.id = s.match
WHERE s.owner = @owner AND s.owner <> '' AND s.open
ORDER BY m.created_at, s.position;

-- name: AddSight :exec
INSERT INTO sights (match, owner, team) VALUES (@match, @owner, @team)
ON CONFLICT (studio_id, env, match, owner, team) DO UPDATE SET team = excluded.team;

-- name: MarkSameOwnerOpposed :exec
UPDATE matches SET same_owner_opposed = true WHERE id = @match;

-- name: RaiseAttachment :one
UPDATE matches SET attachment = attachment + 1 WHERE id = @match RETURNING attachment;

-- name: SaveMatch :one
UPDATE matches
SET state = @state, tick = @tick, snapshot = @snapshot, result = @result, ended_at = CASE WHEN @state = 'ended' THEN now() END
WHERE id = @match
RETURNING revision;

-- name: SetFarewell :exec
UPDATE seats SET farewell = @farewell WHERE match = @match AND team = @team AND role = @role AND tenure = @tenure;

-- A seat with no farewell has no agent, or changed hands too late for the holder to know.
-- name: CloseSeats :exec
UPDATE seats SET open = false, told = CASE WHEN farewell IS NULL THEN 3 ELSE told END WHERE match = @match;

-- name: SaveRecordChunk :exec
INSERT INTO record_chunks (match, first, entries) VALUES (@match, @first, @entries)
ON CONFLICT (studio_id, env, match, first) DO UPDATE SET entries = excluded.entries;

-- name: ListRecordChunks :many
SELECT first, entries FROM record_chunks WHERE match = @match AND first >= @first ORDER BY first LIMIT @page_size;
