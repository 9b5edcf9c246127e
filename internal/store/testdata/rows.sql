-- One tenant's rows, for the walk in isolation_test.go. Every table needs one. Text is 'x', numbers
-- are 1 and bytes are '{}', as in the walk's arguments; other rows are there for a single query.
SET LOCAL seatline.studio = 'owner';
SET LOCAL seatline.env = 'test';

INSERT INTO studios (slug, name) VALUES ('x', 'x');
INSERT INTO studio_slugs (slug) VALUES ('x');
INSERT INTO studio_keys (id, name, digest, hint) VALUES ('x', 'x', '{}', 'x');
INSERT INTO games (id) VALUES ('x');
INSERT INTO manifest_versions (game, version, id, title, manifest, digest)
VALUES ('x', 'x', 'x', 'x', '{}', '{}'), ('x', 'spare', 'spare', 'x', '{}', '{}');
INSERT INTO modules (game, version, runtime, code, digest) VALUES ('x', 'x', 'x', '{}', '{}');
INSERT INTO releases (game, version) VALUES ('x', 'x');
INSERT INTO default_options (game, options) VALUES ('x', 'x');
INSERT INTO promotions (game, number, version, author, author_name) VALUES ('x', 1, 'x', 'x', 'x');
INSERT INTO attestations (game, version, field, author, author_name) VALUES ('x', 'x', 'x', 'x', 'x');

INSERT INTO commanders (id, game, owner, name, kind, roles, isolation, harness, model, settings)
VALUES ('x', 'x', 'x', 'x', 'x', '{x}', true, 'x', 'x', '{}');
INSERT INTO commander_tokens (commander, digest) VALUES ('x', '{}');
INSERT INTO connections (id, commander, roles, client_id, client_name, verified_domain, expires_at)
VALUES ('x', 'x', '{x}', 'x', 'x', 'x', now() + interval '1 day');
INSERT INTO access_tokens (digest, connection, expires_at) VALUES ('{}', 'x', 'infinity');
INSERT INTO reservations (commander, role, team, lobby, expires_at) VALUES ('x', 'x', 'x', 'x', now() + interval '1 day');
INSERT INTO approvals (commander, role, id, kind, version) VALUES ('x', 'x', 'x', 'x', 1);
INSERT INTO usage_reports (commander, match, role) VALUES ('x', 'x', 'x');
INSERT INTO ready_marks (commander, role, until) VALUES ('x', 'x', 'infinity');
INSERT INTO policies (commander, role, version, turn, runtime, code, source, imported, policy_hash, surface_hash, probe)
VALUES ('x', 'x', 1, 1, 'x', '{}', '{}', true, 'x', 'x', 'pending'), ('x', 'x', 2, 2, 'x', '{}', '{}', true, 'x', 'x', 'pending');
INSERT INTO pool_entries (id, game, commander, role, version, runtime, code, policy_hash) VALUES ('x', 'x', 'x', 'x', 1, 'x', '{}', 'x');
INSERT INTO practice_runs (id, commander, role, spec, result, alive_until)
VALUES ('x', 'x', 'x', '{}', NULL, 'infinity'), ('ended', 'x', 'x', '{}', '{}', 'infinity'), ('older', 'x', 'x', '{}', '{}', 'infinity');
INSERT INTO simulators (game, version, until) VALUES ('x', 'x', 'infinity');
INSERT INTO simulator_offers (id, game, version, job, until) VALUES ('x', 'x', 'x', '{}', 'infinity');

INSERT INTO matches (id, game, version, clock, seed, options, abandon_after, same_owner_opposed, hosted, shape)
VALUES ('x', 'x', 'x', 'realtime', 1, 'x', 1, true, true, '{}'), ('spare', 'x', 'x', 'realtime', 1, 'x', 1, true, true, '{}');
INSERT INTO seats (match, team, role, position, controller, owner, commander, lead, settings, token_digest, human_digest, owner_control, ready, open)
VALUES ('x', 'x', 'x', 1, 'x', 'x', 'x', true, '{}', '{}', '{}', true, true, true),
       ('spare', 'x', 'x', 1, 'x', 'x', 'x', true, '{}', NULL, NULL, true, true, false);
INSERT INTO record_chunks (match, first, entries) VALUES ('x', 1, 'x');
INSERT INTO sights (match, owner, team) VALUES ('x', 'x', 'x');
INSERT INTO checkpoints (match, tick, first, data, sha256) VALUES ('x', 1, 1, '{}', 'x');
INSERT INTO episodes (match, number, episode) VALUES ('x', 1, '{}');
INSERT INTO policy_memories (match, team, role, memory) VALUES ('x', 'x', 'x', '{}');

INSERT INTO workers (id, address, live, batch, matches, beat_at) VALUES ('x', 'x', true, true, 1, now() + interval '1 day');
INSERT INTO match_leases (match, holder, epoch, wake_at) VALUES ('x', 'x', 1, NULL), ('asleep', NULL, 1, 'infinity');

-- Another studio.
SET LOCAL seatline.studio = 'stranger';
INSERT INTO studios (slug, name) VALUES ('stranger', 'stranger');
