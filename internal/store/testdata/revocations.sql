SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO revocation_followers (id) VALUES ('x');
INSERT INTO revocations (follower, id, subjects) VALUES ('x', 'x', '{x}');
