SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO spectator_grants (match, id, digest, team, delay, waits_for_end) VALUES ('x', 'x', '{}', 'x', 1, false);
INSERT INTO view_chunks (match, team, first, shots, stored_at) VALUES ('x', 'x', 2, '{}', '2020-01-01');
UPDATE matches SET ended_at = '2020-01-01', result = '{}' WHERE id = 'spare' AND studio_id = 'owner';
