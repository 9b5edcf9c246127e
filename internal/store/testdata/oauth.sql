SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO oauth_clients (id, name, redirect_uris) VALUES ('x', 'x', '{x}');
INSERT INTO authorizations (id, game, client_id, client_name, verified_domain, redirect_uri, state, challenge, digest, expires_at)
VALUES ('x', 'x', 'x', 'x', 'x', 'x', 'x', 'x', '{}', now() + interval '1 day'), ('lapsed', 'x', 'x', 'x', 'x', 'x', 'x', 'x', NULL, now() - interval '1 day');
INSERT INTO connections (id, commander, roles, client_id, client_name, verified_domain, expires_at)
SELECT 'lapsed', 'lapsed', '{x}', 'x', 'x', 'x', now() - interval '1 day';
INSERT INTO refresh_tokens (digest, connection, expires_at) VALUES ('{}', 'x', 'infinity'), ('lapsed', 'x', '-infinity');
INSERT INTO authorizations (id, game, client_id, client_name, verified_domain, redirect_uri, state, challenge, commander, expires_at)
VALUES ('approved', 'x', 'x', 'x', 'x', 'x', 'x', 'x', 'x', now() + interval '1 day');
