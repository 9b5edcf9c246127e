SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO safety_cards (game, id, surface_hash, verdict, audited_at, card, uploaded_by) VALUES ('x', 'x', 'x', 'x', now(), '{}', 'x');
