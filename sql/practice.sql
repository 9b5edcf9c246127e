-- name: CountPracticeRuns :one
SELECT count(*) FROM practice_runs WHERE commander = @commander AND result IS NULL AND alive_until > now();

-- name: PrunePracticeRuns :exec
DELETE FROM practice_runs old
WHERE old.id IN (SELECT r.id FROM practice_runs r
                 WHERE r.commander = @commander AND (r.result IS NOT NULL OR r.alive_until < now())
                 ORDER BY r.id DESC OFFSET @keep);

-- name: CreatePracticeRun :exec
INSERT INTO practice_runs (id, commander, role, spec, alive_until)
VALUES (@run, @commander, @role, @spec, now() + make_interval(secs => @seconds::float8));

-- name: GetPracticeSpec :one
SELECT commander, role, spec FROM practice_runs WHERE id = @run AND result IS NULL AND alive_until > now();

-- name: GetPracticeProgress :one
SELECT tick, result, (alive_until < now())::boolean AS lost FROM practice_runs WHERE id = @run AND commander = @commander AND role = @role;

-- name: ListPracticeRuns :many
SELECT id, role, tick, result, (alive_until < now())::boolean AS lost, created_at FROM practice_runs
WHERE commander = @commander ORDER BY id DESC LIMIT @page_size;

-- No row means that the run has been canceled, or reported as lost.
-- name: RenewPracticeRun :one
UPDATE practice_runs SET tick = @tick, alive_until = now() + make_interval(secs => @seconds::float8)
WHERE id = @run AND result IS NULL AND alive_until > now()
RETURNING id;

-- The first result stands. The spec is dropped, since it can hold a large artifact.
-- name: EndPracticeRun :exec
UPDATE practice_runs SET result = @result, spec = '' WHERE id = @run AND commander = @commander AND role = @role AND result IS NULL;

-- name: RenewSimulator :exec
INSERT INTO simulators (game, version, until) VALUES (@game, @version, now() + make_interval(secs => @seconds::float8))
ON CONFLICT (studio_id, env, game, version) DO UPDATE SET until = excluded.until;

-- name: HasSimulator :one
SELECT EXISTS (SELECT FROM simulators WHERE game = @game AND version = @version AND until > now());

-- name: OfferJob :exec
INSERT INTO simulator_offers (id, game, version, job, until)
VALUES (@offer, @game, @version, @job, now() + make_interval(secs => @seconds::float8));

-- Offers that a dead worker left behind go too.
-- name: TakeOffers :many
DELETE FROM simulator_offers taken
WHERE taken.id = ANY (ARRAY(SELECT o.id FROM simulator_offers o WHERE o.game = @game AND o.version = @version
                            ORDER BY o.id LIMIT @page_size FOR UPDATE SKIP LOCKED))
RETURNING job, (until > now())::boolean AS fresh;

-- name: WithdrawOffer :execrows
DELETE FROM simulator_offers WHERE id = @offer;

-- name: CreatePracticeAllowance :exec
INSERT INTO practice_allowances (commander, seed_from, seed_count, max_runs, max_ticks) VALUES (@commander, @seed_from, @seed_count, @max_runs, @max_ticks);

-- name: SpendPracticeAllowance :one
UPDATE practice_allowances SET runs = runs + 1, ticks = ticks + @ticks WHERE commander = @commander RETURNING *;

-- name: RefundPracticeAllowance :exec
UPDATE practice_allowances SET runs = runs - 1, ticks = ticks - sqlc.arg(ticks) WHERE commander = @commander;
