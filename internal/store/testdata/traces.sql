SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO trace_notes (match, entry, number, note) VALUES ('x', 1, 1, '{}');
INSERT INTO match_troubles (match, game, rejected, withheld, failures, outages, latest) VALUES ('x', 'x', 1, 1, 1, 1, '{}');
-- Its period is so long that it is the current one.
INSERT INTO game_counts (game, seconds, began, id, applied, rejected, withheld, failures, outages, trips, trip_sum, trip_max)
VALUES ('x', 2147483647, 'epoch', 'x', 1, 1, 1, 1, 1, 1, 1, 1);
INSERT INTO game_milestones (game, milestone) VALUES ('x', 1);
