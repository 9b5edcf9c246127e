SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO ladder_progress (game, counted) VALUES ('x', 2);
INSERT INTO ladder_standings (game, pool, entrant, standing, weng_lin, trueskill, elo) VALUES ('x', 'x', 'x', '{}', 1, 1, 1);
INSERT INTO ladder_steps (game, position, pool, entrant, before, moves) VALUES ('x', 1, 'x', 'x', '{}', '{}');
INSERT INTO log_rows (game, position, match, body, sig, hashes) VALUES ('x', 0, 'x', 'x', '{}', '{}');
