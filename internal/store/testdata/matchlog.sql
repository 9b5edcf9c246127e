SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO tenures (match, team, role, tenure, controller, commander, guest) VALUES ('x', 'x', 'x', 0, 'x', 'x', false);
INSERT INTO log_queue (match, game, queued_at, due_at, failure) VALUES ('x', 'x', '2020-01-01', '2020-01-01', 'x');
INSERT INTO log_keys (number, public_key, sealed) VALUES (1, '{}', '{}');
INSERT INTO log_rows (game, position, match, entrant, body, sig, hashes) VALUES ('x', 1, 'x', 'x', 'x', '{}', '{}');
INSERT INTO log_sealed (match, entrant, owner, part) VALUES ('x', 'x', 'x', 'x');
