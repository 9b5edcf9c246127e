-- name: CreateAuditEntry :exec
INSERT INTO audit_entries (id, environment, game, actor, actor_name, address, action, target)
VALUES (@entry, current_env(), @game, @actor, @actor_name, @address, @action, @target);

-- name: SettleAuditEntry :execrows
UPDATE audit_entries SET target = @target, outcome = @outcome::text WHERE id = @entry;

-- It looks at only so many entries, from the newest. The last of those is returned even if it is no hit, as a cursor.
-- name: ListAuditEntries :many
WITH looked AS (
    SELECT e.id, e.at, e.environment, e.game, e.actor, e.actor_name, e.address, e.action, e.target, e.outcome,
           row_number() OVER (ORDER BY e.id DESC) AS place,
           @actor::text IN ('', e.actor) AND @environment::text IN ('', e.environment) AND starts_with(e.action, @action::text)
               AND (@words::text = '' OR strpos(lower(e.actor_name || ' ' || e.action || ' ' || e.target), lower(@words)) > 0) AS hit
    FROM audit_entries e
    WHERE e.id < @before
    ORDER BY e.id DESC
    LIMIT @scan::bigint
)
SELECT id, at, environment, game, actor, actor_name, address, action, target, coalesce(outcome, '')::text AS outcome,
       hit::boolean AS hit, place = @scan::bigint AS last
FROM looked WHERE hit OR place = @scan::bigint ORDER BY id DESC LIMIT @page_size;
