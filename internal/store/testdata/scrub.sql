SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO renderers (game, script) VALUES ('x', 'old');
INSERT INTO scrubs (id, game, version, request, until) VALUES ('x', 'x', 'x', 'old', '2999-01-01');
