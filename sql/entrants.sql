-- name: AddEntrant :exec
INSERT INTO series_entrants (series, entrant, digest) VALUES (@series, @entrant, @digest);

-- name: SetEntrantToken :one
UPDATE series_entrants SET digest = @digest WHERE series = @series AND entrant = @entrant RETURNING entrant;

-- name: EntrantByToken :one
SELECT series, entrant FROM series_entrants WHERE digest = @digest;

-- name: MarkEntrantIdle :exec
UPDATE series_entrants SET idle_at = CASE WHEN @is_idle::boolean THEN now() END WHERE series = @series AND entrant = @entrant;

-- name: ListIdleEntrants :many
SELECT e.entrant FROM series_entrants e
WHERE e.series = @series AND e.idle_at > now() - make_interval(secs => @seconds::float8)
  AND NOT EXISTS (SELECT FROM series_tasks t WHERE t.series = @series AND t.entrant = e.entrant AND NOT t.settled);

-- name: AddTask :exec
INSERT INTO series_tasks (id, series, entrant, run, trial, attempt, commander) VALUES (@task, @series, @entrant, @run_number, @number, @attempt, @commander);

-- name: ListOpenTasks :many
SELECT sqlc.embed(series_tasks), extract(epoch FROM now() - began_at)::float8 AS age FROM series_tasks WHERE series = @series AND NOT settled;

-- Those of trial 0 are the authoring runs'.
-- name: ListTrialTasks :many
SELECT sqlc.embed(t), coalesce(a.runs, 0)::integer AS practice_runs, coalesce(a.ticks, 0)::bigint AS practice_ticks
FROM series_tasks t LEFT JOIN practice_allowances a ON a.commander = t.commander
WHERE t.series = @series AND t.trial = @number ORDER BY t.entrant, t.run, t.attempt;

-- name: ReportTask :one
UPDATE series_tasks SET usage = @usage, whole = @whole WHERE id = @task AND series = @series AND entrant = @entrant AND NOT whole RETURNING *;

-- name: GetTask :one
SELECT * FROM series_tasks WHERE id = @task AND series = @series AND entrant = @entrant;

-- name: EndTask :one
UPDATE series_tasks SET ending = CASE WHEN ending = '' THEN @ending ELSE ending END, forfeited = CASE WHEN ending = '' THEN @forfeited ELSE forfeited END
WHERE id = @task RETURNING *;

-- The clock runs only while it is the model's turn, and an outage of ours is on nobody's.
-- name: ChargeTask :one
UPDATE series_tasks SET charged_at = now(),
    spent = spent + CASE WHEN @awaited::boolean THEN least(@seconds::float8, extract(epoch FROM now() - charged_at)::float8) ELSE 0 END
WHERE id = @task RETURNING spent;

-- name: SettleTask :one
UPDATE series_tasks SET settled = true WHERE id = @task AND NOT settled RETURNING id;
