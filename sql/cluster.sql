-- Every judgement of time here is the database's own.

-- name: Heartbeat :one
INSERT INTO workers AS w (id, address, live, batch, matches) VALUES (@worker, @address, @live, @batch, @matches)
ON CONFLICT (id) DO UPDATE
SET matches = excluded.matches, beat_at = now(),
    steady_since = CASE WHEN w.beat_at > now() - make_interval(secs => @lease::float8) THEN w.steady_since ELSE now() END
RETURNING (steady_since = beat_at)::boolean AS resumed;

-- name: ListWorkers :many
SELECT id, address, live, batch, matches FROM workers WHERE beat_at > now() - make_interval(secs => @lease::float8);

-- name: RetireWorker :exec
DELETE FROM workers WHERE id = @worker OR beat_at < now() - interval '1 day';

-- name: CreateLease :exec
INSERT INTO match_leases (match) VALUES (@match);

-- name: GetLease :one
SELECT holder FROM match_leases WHERE match = @match AND studio_id = current_studio() AND env = current_env();

-- Only a worker that has itself been heard for a whole lease may judge another lapsed. After an outage
-- of the database that gives every holder time to be heard again. A sweep leaves alone a match that has
-- fallen asleep since it was listed.
-- name: ClaimLease :one
UPDATE match_leases l SET holder = @worker::text, epoch = l.epoch + 1, wake_at = NULL
WHERE l.match = @match AND l.studio_id = current_studio() AND l.env = current_env()
  AND (NOT @sweeping::boolean OR l.wake_at IS NULL OR l.wake_at <= now()) AND l.epoch = (
    SELECT seen.epoch FROM match_leases seen
    WHERE seen.match = @match AND (seen.holder IS NULL OR seen.holder = @worker::text OR (
        NOT EXISTS (SELECT FROM workers w WHERE w.id = seen.holder AND w.beat_at > now() - make_interval(secs => @lease::float8))
        AND EXISTS (SELECT FROM workers me WHERE me.id = @worker::text
                    AND me.beat_at > now() - make_interval(secs => @lease::float8)
                    AND me.steady_since < now() - make_interval(secs => @lease::float8)))))
RETURNING l.epoch;

-- The fence. Its lock keeps a takeover out until the holder's transaction ends.
-- name: CheckLease :one
SELECT epoch FROM match_leases
WHERE match = @match AND epoch = @epoch AND studio_id = current_studio() AND env = current_env()
FOR SHARE;

-- name: DeleteLease :exec
DELETE FROM match_leases WHERE match = @match AND studio_id = current_studio() AND env = current_env();

-- name: SleepLease :exec
UPDATE match_leases SET holder = NULL, wake_at = now() + make_interval(secs => @seconds::float8)
WHERE match = @match AND studio_id = current_studio() AND env = current_env();

-- name: WakeLease :exec
UPDATE match_leases SET wake_at = now() WHERE match = @match AND wake_at > now() AND studio_id = current_studio() AND env = current_env();

-- name: IsAsleep :one
SELECT (wake_at IS NOT NULL)::boolean FROM match_leases WHERE match = @match AND studio_id = current_studio() AND env = current_env();

-- name: GetLeaseState :one
SELECT epoch, (wake_at IS NOT NULL)::boolean AS asleep FROM match_leases
WHERE match = @match AND studio_id = current_studio() AND env = current_env();

-- name: ReleaseLeases :exec
UPDATE match_leases SET holder = NULL WHERE holder = @worker::text;

-- A page of matches that have lost their holder, then a page of those that are due to wake, so that a burst of
-- the second delays none of the first. Neither part reads a lease that sleeps on. Chance spreads them over the workers.
-- name: ListOrphans :many
(SELECT l.match, l.studio_id, l.env FROM match_leases l
 WHERE l.wake_at IS NULL
   AND NOT EXISTS (SELECT FROM workers w WHERE w.id = l.holder AND w.beat_at > now() - make_interval(secs => @lease::float8))
 ORDER BY random() LIMIT @page_size::integer)
UNION ALL
(SELECT due.match, due.studio_id, due.env
 FROM (SELECT match, studio_id, env FROM match_leases WHERE wake_at <= now() ORDER BY wake_at LIMIT 1000) due
 ORDER BY random() LIMIT @page_size::integer);

-- name: ListHeldLeases :many
SELECT match, studio_id, env, epoch FROM match_leases WHERE holder = @worker::text;
