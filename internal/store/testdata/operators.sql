SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO operators (id, name, role, key_digest, issuer, subject, invitation_digest, invitation_expires_at, signed_in_at, invited_by)
VALUES ('x', 'x', 'admin', '{}', 'x', 'x', '{}', now() + interval '1 day', now(), 'x');
INSERT INTO operator_sessions (digest, operator, expires_at) VALUES ('{}', 'x', now() + interval '1 day');
INSERT INTO operator_tokens (id, name, role, digest, hint, created_by) VALUES ('x', 'x', 'admin', '{}', 'x', 'x');
INSERT INTO audit_entries (id, environment, game, actor, actor_name, address, action, target)
VALUES ('x', 'x', 'x', 'x', 'x', 'x', 'x', 'x');
