-- The database has one finished match and one commander, which are copied. The table size says how often.
SET LOCAL session_replication_role = replica;
SELECT set_config('seatline.studio', studio_id, true), set_config('seatline.env', env, true) FROM matches;
CREATE TEMP TABLE original AS SELECT id, game, (snapshot->>'entries')::bigint AS entries, tick FROM matches;
-- These ids sort before every real one.
CREATE TEMP TABLE copies AS SELECT n, 'm_' || lpad(n::text, 26, '0') AS id FROM size, generate_series(1, matches) n;
CREATE TEMP TABLE players AS SELECT n, split_part(id, '_', 1) || '_' || lpad(n::text, 26, '0') AS id, id AS original
FROM commanders, size, generate_series(1, size.commanders) n;

INSERT INTO policies SELECT copy.* FROM policies t, players p, json_populate_record(t, json_build_object('commander', p.id)) copy;
INSERT INTO commanders SELECT copy.* FROM commanders t, players p,
    json_populate_record(t, json_build_object('id', p.id, 'owner', 'player ' || p.n, 'name', 'Commander ' || p.n)) copy;
INSERT INTO matches SELECT copy.* FROM matches t, copies c, json_populate_record(t, json_build_object('id', c.id)) copy;
INSERT INTO seats SELECT copy.* FROM size, seats t CROSS JOIN copies c, players p,
    json_populate_record(t, json_build_object('match', c.id, 'controller', 'agent', 'pool_entry', NULL, 'commander', p.id)) copy
WHERE p.n = 1 + (2 * c.n + t.position) % size.commanders;
INSERT INTO record_chunks (match, first, entries) SELECT c.id, t.first, t.entries FROM record_chunks t, copies c;

-- One match in ten has had trouble, and the game has counts for every period that is kept, in four rows each.
CREATE TEMP TABLE refusal AS SELECT '{"entry":%s,"note":%s,"tick":%s,"kind":"intent","seat":{"team":"red","role":"lead"},"source":"agent",'
    '"code":"rate_limited","text":"{\"kind\":\"move\",\"dx\":1,\"dy\":0}"}' AS note;
INSERT INTO trace_notes (match, entry, number, note) SELECT id, 0, 1, format(note, 0, 1, 0)::json FROM copies, refusal WHERE n % 10 = 0;
INSERT INTO match_troubles (match, game, rejected, withheld, failures, outages, latest, latest_at)
SELECT t.match, game, 1, 0, 0, 0, t.note, now() - random() * interval '30 days' FROM trace_notes t, original WHERE t.match <> original.id;
INSERT INTO game_counts (game, seconds, began, id, applied, rejected, withheld, failures, outages, trips, trip_sum, trip_max)
SELECT game, seconds, date_bin(seconds * interval '1 s', now(), 'epoch') - n * seconds * interval '1 s', part, 1000, n % 50, n % 3, n % 2, 1, 100, 4000000, 90000
FROM original, (VALUES (60, 420), (3600, 744)) kept (seconds, periods), generate_series(0, periods) n, generate_series(1, 4) part;

-- The original becomes the long match. Its chunks are those of two policies at 20 Hz; the game refuses one intent in 100,000.
INSERT INTO record_chunks (match, first, entries)
SELECT id, entries + n / 80 * 80, string_agg(format(CASE WHEN n % 100000 = 1 THEN '[%s,"red","lead","refused","blocked"]'
    ELSE '[%s,"%s","lead","intent",{"kind":"move","dx":%s,"dy":1},"policy"]' END || E'\n', tick + n / 2, (ARRAY['red', 'blue'])[1 + n % 2], n % 3 - 1), '' ORDER BY n)
FROM original, size, generate_series(0, lines - 1) n GROUP BY id, entries, n / 80;
DELETE FROM trace_notes WHERE match = (SELECT id FROM original);
INSERT INTO trace_notes (match, entry, number, note)
SELECT id, entries + at, n, format(note, entries + at, n, tick + at / 2)::json
FROM original, size, refusal, generate_series(1, 5000) n, LATERAL (SELECT lines::bigint * n / 5000 / 2 * 2 AS at) place;
UPDATE matches m SET tick = o.tick + lines / 2, snapshot = (snapshot::jsonb || jsonb_build_object('entries', entries + lines, 'notes', 5000))::json
FROM original o, size WHERE m.id = o.id;
