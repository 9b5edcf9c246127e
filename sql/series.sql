-- name: CreateSeries :exec
INSERT INTO series (id, game, version, name, track, comparison_hash, frozen, hosted, trials, authorings)
VALUES (@series, @game, @version, @name, @track, @comparison_hash, @frozen, @hosted, @trials, @authorings);

-- name: GetSeries :one
SELECT id, game, version, name, track, comparison_hash, hosted, state, trials, played, failed, authorings, authored, launch, created_at, ended_at,
       extract(epoch FROM now() - stirred_at)::float8 AS quiet_seconds
FROM series WHERE id = @series;

-- name: ListSeries :many
SELECT id, game, version, name, track, comparison_hash, hosted, state, trials, played, failed, authorings, authored, launch, created_at, ended_at,
       extract(epoch FROM now() - stirred_at)::float8 AS quiet_seconds
FROM series WHERE game = @game AND id < @before ORDER BY id DESC LIMIT @page_size;

-- name: GetFrozenSeries :one
SELECT frozen FROM series WHERE id = @series;

-- name: CountRunningSeries :one
SELECT count(*) FROM series WHERE state = 'running';

-- name: AbortSeries :exec
UPDATE series SET state = 'aborted', ended_at = now() WHERE id = @series AND state = 'running';

-- No row means that it has ended, and takes no more results.
-- name: CountSeriesProgress :one
UPDATE series SET played = played + sqlc.arg(played), failed = failed + sqlc.arg(failed), authored = authored + sqlc.arg(authored),
    state = CASE WHEN played + failed + sqlc.arg(played) + sqlc.arg(failed) = trials THEN 'done' ELSE state END,
    ended_at = CASE WHEN played + failed + sqlc.arg(played) + sqlc.arg(failed) = trials THEN now() END
WHERE id = @series AND state = 'running'
RETURNING state;

-- name: LaunchSeries :one
UPDATE series SET launch = launch + 1, stirred_at = now() WHERE id = @series RETURNING launch;

-- A tenant's running series share one quantum.
-- name: BeginSeriesTurn :one
UPDATE series s SET stirred_at = now(),
    credit = least(sqlc.arg(quantum)::float8, s.credit + sqlc.arg(quantum)::float8 / greatest(1, (SELECT count(*) FROM series r WHERE r.state = 'running')))
WHERE s.id = @series AND s.state = 'running'
RETURNING s.credit, s.launch;

-- name: ChargeSeries :one
UPDATE series SET credit = credit - sqlc.arg(seconds)::float8 WHERE id = @series RETURNING credit;

-- name: WatchSeries :exec
INSERT INTO series_watches (series) VALUES (@series);

-- name: TakeDueSeries :many
UPDATE series_watches SET due_at = now() + make_interval(secs => @seconds::float8)
WHERE series = ANY (ARRAY(SELECT w.series FROM series_watches w WHERE w.due_at <= now() ORDER BY w.due_at LIMIT @page_size FOR UPDATE SKIP LOCKED))
RETURNING series, studio_id, env;

-- name: RewatchSeries :exec
UPDATE series_watches SET due_at = now() WHERE series = @series;

-- name: UnwatchSeries :exec
DELETE FROM series_watches WHERE series = @series;

-- name: AddSeriesPolicy :exec
INSERT INTO series_policies (series, entrant, run, role, runtime, code, digest) VALUES (@series, @entrant, @run_number, @role, @runtime, @code, @program_digest);

-- name: ListSidePolicies :many
SELECT role, runtime, code FROM series_policies WHERE series = @series AND entrant = @entrant AND run IN (0, @run_number::integer);

-- name: ListAuthoredPolicies :many
SELECT entrant, run, role, digest FROM series_policies WHERE series = @series AND run > 0;

-- Each of models is a trial's, joined by commas, which no entrant's name has.
-- name: AddTrials :exec
INSERT INTO series_trials (series, number, trial, models)
SELECT @series, unnest(@numbers::integer[]), unnest(@plans::bytea[]), string_to_array(unnest(@models::text[]), ',');

-- name: TakeTrial :one
UPDATE series_trials SET state = 'running', attempt = attempt + 1, began_at = now(), alive_until = now() + make_interval(secs => @seconds::float8),
    match = '', taken = false
WHERE series_trials.series = @series AND number = (
    SELECT t.number FROM series_trials t
    WHERE t.series = @series AND t.state = 'pending' AND (t.models <> '{}') = sqlc.arg(live)::boolean AND t.models <@ sqlc.arg(idle)::text[]
      AND EXISTS (SELECT FROM series s WHERE s.id = @series AND s.state = 'running')
    ORDER BY t.number LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING number, trial, models, attempt, failures, began_at, match, taken, false AS lapsed;

-- name: ListRunningTrials :many
SELECT number, trial, models, attempt, failures, began_at, match, taken, (alive_until < now())::boolean AS lapsed
FROM series_trials WHERE series = @series AND state = 'running';

-- name: HasPendingTrial :one
SELECT EXISTS (SELECT FROM series_trials WHERE series = @series AND state = 'pending' AND (models <> '{}') = sqlc.arg(live)::boolean);

-- No row means that another has the trial, or that its series has ended.
-- name: RenewTrial :one
UPDATE series_trials SET alive_until = now() + make_interval(secs => @seconds::float8), match = @live_match, taken = @taken
WHERE series_trials.series = @series AND number = @number AND attempt = @attempt AND series_trials.state = 'running'
  AND EXISTS (SELECT FROM series s WHERE s.id = @series AND s.state = 'running')
RETURNING number;

-- name: LeaveTrial :one
UPDATE series_trials SET state = @trial_state, failures = @failures, trial = @plan, replay = @replay
WHERE series = @series AND number = @number AND attempt = @attempt AND state = 'running'
RETURNING number;

-- name: ListTrials :many
SELECT trial FROM series_trials WHERE series = @series ORDER BY number;

-- name: GetTrialReplay :one
SELECT replay FROM series_trials WHERE series = @series AND number = @number;

-- name: AddSeriesAttempt :exec
INSERT INTO series_attempts (series, id, attempt) VALUES (@series, @attempt_id, @facts);

-- name: ListSeriesAttempts :many
SELECT attempt FROM series_attempts WHERE series = @series ORDER BY id;
