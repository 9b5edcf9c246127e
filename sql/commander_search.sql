-- It looks at only so many commanders, from the newest. The last of those is returned even if it is no hit, as a cursor.
-- name: SearchCommanders :many
WITH looked AS (
    SELECT c.id, row_number() OVER (ORDER BY c.id DESC) AS place,
           strpos(lower(c.name || ' ' || c.owner || ' ' || c.harness || ' ' || c.model), lower(@words::text)) > 0
               AND (NOT @with_policy::boolean OR (SELECT true FROM policies p WHERE p.commander = c.id LIMIT 1) IS NOT NULL) AS hit
    FROM commanders c
    WHERE c.game = @game AND c.name IS NOT NULL AND c.id < @before
    ORDER BY c.id DESC
    LIMIT @scan::bigint
)
SELECT id, hit::boolean AS hit, place = @scan::bigint AS last FROM looked WHERE hit OR place = @scan::bigint ORDER BY id DESC LIMIT @page_size;

-- name: GetCommanders :many
SELECT sqlc.embed(c), s.match
FROM commanders c
LEFT JOIN seats s ON s.commander = c.id AND s.open AND s.lead
WHERE c.id = ANY (@commanders::text[])
ORDER BY c.id DESC;

-- name: ListLibraries :many
SELECT commander, role, version, runtime, policy_hash, probe, imported, status, created_at FROM policies
WHERE commander = ANY (@commanders::text[])
ORDER BY commander, role, turn DESC;
