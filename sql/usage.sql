-- name: AddUsage :exec
INSERT INTO usage_reports AS u (commander, match, role, input_tokens, output_tokens, cost_usd, latency_ms)
VALUES (@commander, @match, @role, @input_tokens, @output_tokens, @cost_usd, @latency_ms)
ON CONFLICT (studio_id, env, commander, match, role) DO UPDATE
SET reports = least(u.reports, 2147483646) + 1,
    input_tokens = coalesce(u.input_tokens + excluded.input_tokens, u.input_tokens, excluded.input_tokens),
    output_tokens = coalesce(u.output_tokens + excluded.output_tokens, u.output_tokens, excluded.output_tokens),
    cost_usd = coalesce(u.cost_usd + excluded.cost_usd, u.cost_usd, excluded.cost_usd),
    latency_ms = coalesce(u.latency_ms + excluded.latency_ms, u.latency_ms, excluded.latency_ms);

-- name: GetUsage :one
SELECT reports, input_tokens, output_tokens, cost_usd, latency_ms FROM usage_reports
WHERE commander = @commander AND match = @match AND role = @role;
