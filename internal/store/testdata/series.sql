SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO series (id, game, version, name, track, comparison_hash, frozen, hosted, trials, authorings, created_at, stirred_at)
VALUES ('x', 'x', 'x', 'x', 'x', 'x', '{}', true, 5, 1, '2020-01-01', '2020-01-01'), ('spare', 'x', 'x', 'x', 'x', 'x', '{}', true, 5, 1, '2020-01-01', '2020-01-01');
INSERT INTO series_watches (series) VALUES ('x');
INSERT INTO series_policies (series, entrant, run, role, runtime, code, digest) VALUES ('x', 'x', 1, 'x', 'x', '{}', 'x');
INSERT INTO series_trials (series, number, trial, models, state, attempt) VALUES ('x', 1, '{}', '{x}', 'running', 1), ('x', 2, '{}', '{x}', 'pending', 0);
INSERT INTO series_attempts (series, id, attempt) VALUES ('x', 'x', '{}');
INSERT INTO series_entrants (series, entrant, digest, idle_at) VALUES ('x', 'x', '{}', NULL), ('x', 'idle', 'idle', 'infinity');
INSERT INTO series_tasks (id, series, entrant, run, trial, attempt, commander) VALUES ('x', 'x', 'x', 1, 1, 1, 'x');
INSERT INTO commanders (id, game, owner, kind, roles, isolation, harness, model, settings) VALUES ('author', 'x', 'author', 'x', '{x}', true, 'x', 'x', '{}');
INSERT INTO practice_allowances (commander, seed_from, seed_count, max_runs, max_ticks) VALUES ('x', 1, 1, 1, 1);
