-- name: SaveStint :exec
UPDATE tenures SET stint = @stint WHERE match = @match AND team = @team AND role = @role AND tenure = @tenure;

-- A library forgets old versions, so a digest is taken while its policy plays.
-- name: NotePlayedPolicy :exec
WITH played AS (
    SELECT encode(sha256(coalesce(
        (SELECT e.code FROM pool_entries e WHERE e.id = t.pool_entry),
        (SELECT p.code FROM policies p WHERE p.commander = t.commander AND p.role = t.role AND p.version = @policy_version))), 'hex') AS digest
    FROM tenures t WHERE t.match = @match AND t.team = @team AND t.role = @role AND t.tenure = @tenure)
UPDATE tenures noted SET policies = noted.policies || played.digest FROM played
WHERE noted.match = @match AND noted.team = @team AND noted.role = @role AND noted.tenure = @tenure
  AND played.digest IS NOT NULL AND played.digest <> ALL (noted.policies) AND cardinality(noted.policies) < @most::integer;

-- name: ListTenures :many
SELECT t.team, t.role, t.tenure, t.controller, t.commander, t.pool_entry, t.benched, t.guest, t.stint, t.policies,
       coalesce((SELECT e.commander FROM pool_entries e WHERE e.id = t.pool_entry), '')::text AS publisher
FROM tenures t WHERE t.match = @match
ORDER BY t.tenure;

-- name: GetPrivateFacts :one
SELECT owner, coalesce(name, '')::text AS name, harness, model FROM commanders WHERE id = @commander;

-- name: DropTenures :exec
DELETE FROM tenures WHERE match = @match;

-- name: QueueForLog :exec
INSERT INTO log_queue (match, game) SELECT m.id, m.game FROM matches m WHERE m.id = @match
ON CONFLICT (match) DO NOTHING;

-- name: ListTenantsToLog :many
SELECT studio_id, env FROM log_queue WHERE due_at <= now() GROUP BY studio_id, env ORDER BY min(due_at) LIMIT 64;

-- The claim only spares other apis the work. Dequeue is the fence.
-- name: ClaimForLog :one
UPDATE log_queue q SET due_at = now() + make_interval(secs => @seconds::float8), attempts = q.attempts + 1
WHERE q.match = (SELECT due.match FROM log_queue due
                 WHERE due.studio_id = current_studio() AND due.env = current_env() AND due.due_at <= now()
                 ORDER BY due.due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING q.match, q.attempts;

-- name: PostponeLog :exec
UPDATE log_queue SET due_at = now() + make_interval(secs => @seconds::float8), failure = @failure
WHERE match = @match AND studio_id = current_studio() AND env = current_env();

-- name: RetryLogNow :exec
UPDATE log_queue SET due_at = queued_at WHERE studio_id = current_studio() AND env = current_env() AND failure <> '';

-- name: Dequeue :execrows
DELETE FROM log_queue WHERE match = @match AND studio_id = current_studio() AND env = current_env();

-- name: ListQueuedForLog :many
SELECT failure FROM log_queue
WHERE studio_id = current_studio() AND env = current_env() AND game = @game
ORDER BY due_at LIMIT @page_size;

-- name: CountUnloggedOfOwner :one
SELECT count(DISTINCT t.match) FROM tenures t
WHERE coalesce(t.commander, (SELECT e.commander FROM pool_entries e WHERE e.id = t.pool_entry))
      IN (SELECT c.id FROM commanders c WHERE c.owner = @owner);

-- Puts a tenant's appends, rotations and erasures in order.
-- name: LockLogs :exec
SELECT pg_advisory_xact_lock(hashtextextended('log ' || current_studio() || ' ' || current_env(), 0));

-- name: ListLogKeys :many
SELECT public_key, created_at FROM log_keys ORDER BY number;

-- name: GetSigningKey :one
SELECT number, sealed FROM log_keys ORDER BY number DESC LIMIT 1;

-- name: AddLogKey :exec
INSERT INTO log_keys (number, public_key, sealed) VALUES (@key_number, @public_key, @sealed);

-- name: RetireLogKeys :exec
UPDATE log_keys SET sealed = NULL WHERE sealed IS NOT NULL;

-- name: GetLogHead :one
SELECT position, body, checkpoint FROM log_rows WHERE game = @game ORDER BY position DESC LIMIT 1;

-- name: AddLogRow :exec
INSERT INTO log_rows (game, position, match, entrant, body, sig, hashes, checkpoint)
VALUES (@game, @position, @match, @entrant, @body, @sig, @hashes, @checkpoint);

-- name: GetLogHashes :many
SELECT position, hashes FROM log_rows WHERE game = @game AND position = ANY (@positions::bigint[]);

-- name: ReadLog :many
SELECT * FROM log_rows WHERE game = @game AND position >= @first ORDER BY position LIMIT @page_size;

-- name: ListLog :many
SELECT * FROM log_rows WHERE game = @game AND position < @below ORDER BY position DESC LIMIT @page_size;

-- name: ListLogOfMatch :many
SELECT * FROM log_rows WHERE match = @match ORDER BY position;

-- name: ListLogOfEntrant :many
SELECT * FROM log_rows WHERE entrant = @entrant::text AND position < @below ORDER BY position DESC LIMIT @page_size;

-- name: AddSealedPart :exec
INSERT INTO log_sealed (match, entrant, owner, part) VALUES (@match, @entrant, @owner, @part);

-- name: ListSealedParts :many
SELECT match, entrant, part FROM log_sealed WHERE match = ANY (@matches::text[]);

-- name: EraseSealedParts :execrows
DELETE FROM log_sealed WHERE owner = @owner;
