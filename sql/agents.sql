-- An agent's credential with all that a call needs, in one round trip: one row for each seat that is
-- open or whose end has not been told. The queries have the same columns.

-- name: AgentByCommanderToken :many
SELECT c.id AS commander, c.game, c.roles, c.settings, st.slug, r.version AS promoted,
       (SELECT coalesce(array_agg(k.role), '{}') FROM ready_marks k WHERE k.commander = c.id AND k.until > now())::text[] AS marked,
       s.match, s.team, s.role, s.settings AS seat_settings, s.ready, s.told, s.farewell,
       m.version, m.state, m.revision, ''::text AS connection
FROM commander_tokens t
JOIN commanders c ON c.id = t.commander
JOIN studios st ON st.id = c.studio_id
LEFT JOIN releases r ON r.game = c.game
LEFT JOIN seats s ON s.commander = c.id AND s.told < 3
LEFT JOIN matches m ON m.id = s.match
WHERE t.digest = @digest;

-- A seat token outlives its match by an hour, so that its agent can learn the result.
-- name: AgentBySeatToken :many
SELECT c.id AS commander, c.game, c.roles, c.settings, st.slug, r.version AS promoted,
       '{}'::text[] AS marked,
       s.match, s.team, s.role, s.settings AS seat_settings, s.ready, s.told, s.farewell,
       m.version, m.state, m.revision, ''::text AS connection
FROM seats t
JOIN commanders c ON c.id = t.commander
JOIN studios st ON st.id = c.studio_id
LEFT JOIN releases r ON r.game = c.game
LEFT JOIN seats s ON s.match = t.match AND s.team = t.team AND s.role = t.role
LEFT JOIN matches m ON m.id = s.match
WHERE t.token_digest = @digest AND (m.ended_at IS NULL OR m.ended_at > now() - interval '1 hour');

-- A connection holds those of its roles that its commander still has.
-- name: AgentByAccessToken :many
SELECT c.id AS commander, c.game, ARRAY(SELECT x FROM unnest(c.roles) x WHERE x = ANY (n.roles))::text[] AS roles,
       c.settings, st.slug, r.version AS promoted,
       (SELECT coalesce(array_agg(k.role), '{}') FROM ready_marks k WHERE k.commander = c.id AND k.until > now())::text[] AS marked,
       s.match, s.team, s.role, s.settings AS seat_settings, s.ready, s.told, s.farewell,
       m.version, m.state, m.revision, n.id AS connection
FROM connections n
JOIN commanders c ON c.id = n.commander
JOIN studios st ON st.id = c.studio_id
LEFT JOIN releases r ON r.game = c.game
LEFT JOIN seats s ON s.commander = c.id AND s.told < 3
LEFT JOIN matches m ON m.id = s.match
WHERE n.id = (SELECT t.connection FROM access_tokens t WHERE t.digest = @digest AND t.expires_at > now());

-- name: TellSeat :exec
UPDATE seats SET told = @told WHERE match = @match AND team = @team AND role = @role AND commander = @commander::text AND told < @told;

-- name: MarkSeatReady :exec
UPDATE seats SET ready = true, told = greatest(told, 1) WHERE match = @match AND commander = @commander::text AND role = @role;

-- name: DropEndNotices :exec
UPDATE seats SET told = 3 WHERE commander = @commander::text AND role = @role AND told < 3 AND NOT open;
