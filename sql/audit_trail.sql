-- name: CreateAuditEntry :exec
INSERT INTO audit_entries (id, environment, game, actor, actor_name, address, action, target)
VALUES (@entry, current_env(), @game, @actor, @actor_name, @address, @action, @target);

-- name: SettleAuditEntry :execrows
UPDATE audit_entries SET target = @target, outcome = @outcome::text WHERE id = @entry;

-- name: ListAuditEntries :many
SELECT id, at, environment, game, actor, actor_name, address, action, target, coalesce(outcome, '')::text AS outcome
FROM audit_entries
WHERE id < @before AND @actor::text IN ('', actor) AND @environment::text IN ('', environment) AND starts_with(action, @action::text)
  AND (@words::text = '' OR strpos(lower(actor_name || ' ' || action || ' ' || target), lower(@words)) > 0)
ORDER BY id DESC
LIMIT @page_size;
