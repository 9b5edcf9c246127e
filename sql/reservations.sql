-- A repeat that changes nothing only extends it, and is no news to the agent.
-- name: Reserve :exec
INSERT INTO reservations AS r (commander, role, team, lobby, expires_at)
VALUES (@commander, @role, @team, @lobby, now() + make_interval(secs => @seconds::float8))
ON CONFLICT (studio_id, env, commander, role) DO UPDATE
SET team = excluded.team, lobby = excluded.lobby, expires_at = excluded.expires_at,
    told = r.told AND r.team = excluded.team AND r.lobby = excluded.lobby AND r.expires_at > now();

-- name: Release :exec
DELETE FROM reservations WHERE commander = @commander AND (role = @role OR @role = '');

-- name: ListReservations :many
SELECT r.role, r.team, r.lobby, r.told, r.expires_at,
       EXISTS (SELECT FROM ready_marks k WHERE k.commander = r.commander AND k.role = r.role AND k.until > now()) AS marked
FROM reservations r WHERE r.commander = @commander AND r.expires_at > now() ORDER BY r.role;

-- name: TellReservation :exec
UPDATE reservations SET told = true WHERE commander = @commander AND role = @role;
