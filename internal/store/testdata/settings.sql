SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO default_mandates (game, settings) VALUES ('x', '{"old":1}');
