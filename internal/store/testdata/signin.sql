SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO owner_sessions (digest, game, owner, name, expires_at)
VALUES ('{}', 'x', 'x', 'x', now() + interval '1 day'), ('lapsed', 'x', 'x', 'x', now() - interval '1 day');
INSERT INTO sign_ins (game, owner, name, link_digest, code_digest, expires_at)
VALUES ('x', 'x', 'x', '{}', '{}', now() + interval '1 day'), ('x', 'lapsed', 'x', 'lapsed', 'lapsed', now() - interval '1 day');
INSERT INTO openid_providers (issuer, client_id, sealed_secret, owner_claim, scopes) VALUES ('x', 'x', '{}', 'x', '{x}');
INSERT INTO brandings (accent, dark_accent) VALUES ('x', 'x');
