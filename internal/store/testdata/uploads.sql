SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO bench_uploads (id, game, name, track, comparison_hash, trials, passed, results, digest) VALUES ('x', 'x', 'x', 'x', 'x', 1, true, '{}', '{}');
