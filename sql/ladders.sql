-- name: GetLadderProgress :one
SELECT coalesce((SELECT p.counted FROM ladder_progress p WHERE p.game = @game), 0)::bigint AS counted,
       coalesce((SELECT r.position + 1 FROM log_rows r WHERE r.game = @game ORDER BY r.position DESC LIMIT 1), 0)::bigint AS log_size;

-- name: TryLockLadders :one
SELECT pg_try_advisory_xact_lock(hashtextextended('ladders ' || current_studio() || ' ' || current_env() || ' ' || @game::text, 0));

-- name: SetLadderProgress :exec
INSERT INTO ladder_progress (game, counted) VALUES (@game, @counted)
ON CONFLICT (game, studio_id, env) DO UPDATE SET counted = excluded.counted;

-- name: ClearLadders :exec
WITH steps AS (DELETE FROM ladder_steps t WHERE t.game = @game)
DELETE FROM ladder_standings s WHERE s.game = @game;

-- name: ListLadderAmendments :many
SELECT body FROM log_rows WHERE game = @game AND position >= @first AND position < @below AND entrant IS NULL ORDER BY position DESC;

-- name: AddLadderSteps :exec
INSERT INTO ladder_steps (game, position, pool, entrant, before, moves)
SELECT @game, unnest(@positions::bigint[]), unnest(@pools::text[]), unnest(@entrants::text[]), unnest(@befores::bytea[]), unnest(@moves::bytea[]);

-- Returns each standing as it was before the first of these steps.
-- name: UndoLadderSteps :many
WITH undone AS (
    DELETE FROM ladder_steps WHERE game = @game AND position >= @first AND position < @below RETURNING position, pool, entrant, before
)
SELECT DISTINCT ON (pool, entrant) pool, entrant, before FROM undone ORDER BY pool, entrant, position;

-- name: ListLadderSteps :many
SELECT position, pool, moves FROM ladder_steps WHERE game = @game AND position = ANY (@positions::bigint[]);

-- OFFSET 0 keeps it one lookup for each entrant, whatever the planner believes of a table that is being filled.
-- name: LoadStandings :many
SELECT s.pool, s.entrant, s.standing
FROM (SELECT unnest(@pools::text[]) AS pool, unnest(@entrants::text[]) AS entrant) wanted,
LATERAL (SELECT * FROM ladder_standings l WHERE l.entrant = wanted.entrant AND l.game = @game AND l.pool = wanted.pool OFFSET 0) s;

-- NaN stands for NULL, which an array of float64 cannot carry.
-- name: SaveStandings :exec
INSERT INTO ladder_standings (game, pool, entrant, standing, weng_lin, trueskill, elo)
SELECT @game, n.pool, n.entrant, n.standing, nullif(n.weng_lin, 'NaN'), nullif(n.trueskill, 'NaN'), nullif(n.elo, 'NaN')
FROM (SELECT unnest(@pools::text[]) AS pool, unnest(@entrants::text[]) AS entrant, unnest(@standings::bytea[]) AS standing,
             unnest(@weng_lin::float8[]) AS weng_lin, unnest(@trueskill::float8[]) AS trueskill, unnest(@elo::float8[]) AS elo) n
ON CONFLICT (entrant, game, studio_id, env, pool) DO UPDATE
SET standing = excluded.standing, weng_lin = excluded.weng_lin, trueskill = excluded.trueskill, elo = excluded.elo;

-- name: ListStandingsOfEntrant :many
SELECT pool, standing FROM ladder_standings WHERE entrant = @entrant AND game = @game ORDER BY pool;

-- Each turn jumps to the next pool in the index.
-- name: ListLadderPools :many
WITH RECURSIVE pools AS (
    SELECT sqlc.arg(after)::text COLLATE "C" AS pool, 0::integer AS turn
    UNION ALL
    SELECT next.pool, p.turn + 1 FROM pools p,
    LATERAL (SELECT s.pool FROM ladder_standings s WHERE s.game = @game AND s.weng_lin IS NOT NULL AND s.pool > p.pool ORDER BY s.pool LIMIT 1) next
    WHERE p.turn < @page_size::integer
)
SELECT f.pool::text FROM pools f WHERE f.turn > 0 ORDER BY f.turn;

-- name: ListByWengLin :many
SELECT entrant, standing FROM ladder_standings
WHERE game = @game AND pool = @pool AND weng_lin IS NOT NULL AND (weng_lin, entrant) < (@shown::float8, @entrant::text)
ORDER BY weng_lin DESC, entrant DESC LIMIT @page_size;

-- name: ListByTrueSkill :many
SELECT entrant, standing FROM ladder_standings
WHERE game = @game AND pool = @pool AND trueskill IS NOT NULL AND (trueskill, entrant) < (@shown::float8, @entrant::text)
ORDER BY trueskill DESC, entrant DESC LIMIT @page_size;

-- name: ListByElo :many
SELECT entrant, standing FROM ladder_standings
WHERE game = @game AND pool = @pool AND elo IS NOT NULL AND (elo, entrant) < (@shown::float8, @entrant::text)
ORDER BY elo DESC, entrant DESC LIMIT @page_size;

-- A pool entry goes by its publisher's name.
-- name: NameEntrants :many
SELECT c.id, c.game, coalesce(c.name, '')::text AS name, 0::integer AS version
FROM (SELECT unnest(@entrants::text[]) AS id) wanted, LATERAL (SELECT * FROM commanders k WHERE k.id = wanted.id OFFSET 0) c
UNION ALL
SELECT e.id, e.game, coalesce((SELECT p.name FROM commanders p WHERE p.id = e.commander), '')::text, e.version
FROM (SELECT unnest(@entrants::text[]) AS id) wanted, LATERAL (SELECT * FROM pool_entries k WHERE k.id = wanted.id OFFSET 0) e;
