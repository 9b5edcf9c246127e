-- name: CreateAuditEntry :exec
INSERT INTO audit_entries (id, environment, game, actor, actor_name, address, section, action, target)
VALUES (@entry, current_env(), @game, @actor, @actor_name, @address, @section, @action, @target);

-- name: SettleAuditEntry :execrows
UPDATE audit_entries SET target = @target, outcome = @outcome::text WHERE id = @entry;
