-- One tenant's rows, for the walk in isolation_test.go. Every table needs one. Text is 'x', numbers
-- are 1 and bytes are '{}', as in the walk's arguments; other rows are there for a single query.
SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO studios (slug, name) VALUES ('x', 'x');
INSERT INTO studio_keys (id, name, digest, hint) VALUES ('x', 'x', '{}', 'x');
INSERT INTO games (id) VALUES ('x');
INSERT INTO manifest_versions (game, version, id, title, manifest, digest)
VALUES ('x', 'x', 'x', 'x', '{}', '{}'), ('x', 'spare', 'spare', 'x', '{}', '{}');
INSERT INTO modules (game, version, runtime, code, digest) VALUES ('x', 'x', 'x', '{}', '{}');
INSERT INTO releases (game, version) VALUES ('x', 'x');
INSERT INTO promotions (game, number, version, key_id) VALUES ('x', 1, 'x', 'x');
INSERT INTO attestations (game, version, field, key_id) VALUES ('x', 'x', 'x', 'x');

INSERT INTO commanders (id, game, owner, name, roles, isolation, harness, model, settings)
VALUES ('x', 'x', 'x', 'x', '{x}', true, 'x', 'x', '{}');
INSERT INTO commander_tokens (commander, digest) VALUES ('x', '{}');
INSERT INTO ready_marks (commander, role, until) VALUES ('x', 'x', 'infinity');
INSERT INTO policies (commander, role, version, runtime, code, policy_hash, probe) VALUES ('x', 'x', 1, 'x', '{}', 'x', 'pending');

INSERT INTO matches (id, game, version, clock, seed, options, abandon_after, same_owner_opposed)
VALUES ('x', 'x', 'x', 'realtime', 1, 'x', 1, true), ('spare', 'x', 'x', 'realtime', 1, 'x', 1, true);
INSERT INTO seats (match, team, role, position, controller, owner, commander, lead, settings, token_digest, ready, open)
VALUES ('x', 'x', 'x', 1, 'x', 'x', 'x', true, '{}', '{}', true, true),
       ('spare', 'x', 'x', 1, 'x', 'x', 'x', true, '{}', NULL, true, false);
INSERT INTO record_chunks (match, first, entries) VALUES ('x', 1, 'x');

INSERT INTO workers (id, address, matches, beat_at) VALUES ('x', 'x', 1, now() + interval '1 day');
INSERT INTO match_leases (match, holder, epoch) VALUES ('x', 'x', 1);

-- Another studio.
SET LOCAL seatline.studio = 'stranger';
INSERT INTO studios (slug, name) VALUES ('stranger', 'stranger');
