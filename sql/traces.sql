-- name: SaveNotes :exec
INSERT INTO trace_notes (match, entry, number, note)
SELECT @match, unnest(@entries::bigint[]), unnest(@numbers::bigint[]), unnest(@notes::text[])::json
ON CONFLICT DO NOTHING;

-- name: PruneNotes :exec
DELETE FROM trace_notes WHERE match = @match AND number < @oldest;

-- name: ListNotesAfter :many
SELECT note FROM trace_notes WHERE match = @match AND (entry, number) > (@entry::bigint, @number::bigint) ORDER BY entry, number LIMIT @page_size;

-- name: ListNotesBefore :many
SELECT note FROM trace_notes WHERE match = @match AND (entry, number) < (@entry::bigint, @number::bigint) ORDER BY entry DESC, number DESC LIMIT @page_size;

-- Both of these end with the chunk that takes them past a size. A chunk's length is known without reading it.
-- name: ListChunksFrom :many
SELECT sized.first, sized.entries FROM (
    SELECT page.first, page.entries, sum(octet_length(page.entries)) OVER (ORDER BY page.first) - octet_length(page.entries) AS bytes_before FROM (
        (SELECT c.first, c.entries FROM record_chunks c
         WHERE NOT @refusing::boolean AND c.match = @match AND c.first >= @first
         ORDER BY c.first LIMIT @page_size)
        UNION ALL
        (SELECT c.first, c.entries FROM record_chunks c
         WHERE @refusing::boolean AND c.match = @match AND c.first >= @first AND c.entries LIKE '%,"refused",%'
         ORDER BY c.first LIMIT @page_size)) page) sized
WHERE sized.bytes_before < @bytes::bigint ORDER BY sized.first;

-- name: ListChunksDownFrom :many
SELECT sized.first, sized.entries FROM (
    SELECT page.first, page.entries, sum(octet_length(page.entries)) OVER (ORDER BY page.first DESC) - octet_length(page.entries) AS bytes_before FROM (
        (SELECT c.first, c.entries FROM record_chunks c
         WHERE NOT @refusing::boolean AND c.match = @match AND c.first <= @first
         ORDER BY c.first DESC LIMIT @page_size)
        UNION ALL
        (SELECT c.first, c.entries FROM record_chunks c
         WHERE @refusing::boolean AND c.match = @match AND c.first <= @first AND c.entries LIKE '%,"refused",%'
         ORDER BY c.first DESC LIMIT @page_size)) page) sized
WHERE sized.bytes_before < @bytes::bigint ORDER BY sized.first DESC;

-- The chunk that holds an entry, and the tick at which it begins.
-- name: FindChunk :one
SELECT first, split_part(substr(entries, 2, 17), ',', 1)::text AS tick FROM record_chunks WHERE match = @match AND first <= @entry ORDER BY first DESC LIMIT 1;

-- name: AddTrouble :exec
INSERT INTO match_troubles AS t (match, game, rejected, withheld, failures, outages, latest)
VALUES (@match, @game, @rejected, @withheld, @failures, @outages, @latest)
ON CONFLICT (studio_id, env, match) DO UPDATE
SET rejected = t.rejected + excluded.rejected, withheld = t.withheld + excluded.withheld, failures = t.failures + excluded.failures,
    outages = t.outages + excluded.outages, latest = excluded.latest, latest_at = now();

-- name: GetTrouble :one
SELECT * FROM match_troubles WHERE match = @match;

-- name: ListRecentTrouble :many
SELECT * FROM match_troubles WHERE game = @game ORDER BY latest_at DESC LIMIT @page_size;

-- Takes any row of the period that no other save holds, so that no match ever waits for another.
-- name: AddCounts :execrows
WITH free AS MATERIALIZED (
    SELECT f.began, f.id FROM game_counts f
    WHERE f.game = @game AND f.seconds = @seconds AND f.began = (SELECT date_bin(make_interval(secs => @seconds::integer), now(), 'epoch'))
    LIMIT 1 FOR UPDATE SKIP LOCKED)
UPDATE game_counts c
SET applied = c.applied + @applied, rejected = c.rejected + @rejected, withheld = c.withheld + @withheld, failures = c.failures + @failures,
    outages = c.outages + @outages, trips = c.trips + @trips, trip_sum = c.trip_sum + @trip_sum, trip_max = greatest(c.trip_max, @trip_max::bigint)
WHERE c.game = @game AND c.seconds = @seconds AND c.began = (SELECT began FROM free) AND c.id = (SELECT id FROM free);

-- name: BeginCounts :exec
INSERT INTO game_counts (applied, rejected, withheld, failures, outages, trips, trip_sum, trip_max, game, seconds, began, id)
VALUES (@applied, @rejected, @withheld, @failures, @outages, @trips, @trip_sum, @trip_max, @game, @seconds,
        date_bin(make_interval(secs => @seconds::integer), now(), 'epoch'), gen_random_uuid());

-- name: PruneCounts :exec
DELETE FROM game_counts old WHERE old.ctid = ANY (ARRAY(
    SELECT c.ctid FROM game_counts c WHERE c.game = @game AND c.seconds = @seconds AND c.began < (SELECT now() - make_interval(secs => @keep::float8))
    LIMIT 500 FOR UPDATE SKIP LOCKED));

-- name: SumCounts :many
SELECT date_bin(make_interval(secs => @step::float8), began, 'epoch')::timestamptz AS period,
       sum(applied)::bigint AS applied, sum(rejected)::bigint AS rejected, sum(withheld)::bigint AS withheld, sum(failures)::bigint AS failures,
       sum(outages)::bigint AS outages, sum(trips)::bigint AS trips, sum(trip_sum)::bigint AS trip_sum, max(trip_max)::bigint AS trip_max
FROM game_counts WHERE game = @game AND seconds = @seconds AND began >= @since GROUP BY 1 ORDER BY 1;

-- name: ReachMilestone :exec
INSERT INTO game_milestones (game, milestone) VALUES (@game, @milestone) ON CONFLICT DO NOTHING;

-- name: GetProgress :one
SELECT (SELECT coalesce(bit_or(g.milestone), 0) FROM game_milestones g WHERE g.game = @game)::smallint AS milestones,
       EXISTS (SELECT FROM releases r WHERE r.game = @game)::boolean AS promoted,
       ((SELECT m.id FROM matches m WHERE m.game = @game ORDER BY m.id DESC LIMIT 1) IS NOT NULL)::boolean AS has_match,
       ((SELECT c.id FROM commanders c WHERE c.game = @game AND c.name IS NOT NULL ORDER BY c.id DESC LIMIT 1) IS NOT NULL)::boolean AS has_commander,
       (SELECT count(*) FROM (SELECT FROM matches m WHERE m.game = @game AND m.ended_at IS NULL ORDER BY m.id DESC LIMIT @page_size) capped)::integer AS open;

-- One of the three arms runs, each on an index of its own.
-- name: ListSessions :many
SELECT m.id, m.version, m.clock, m.hosted, m.state, m.tick, m.result, m.created_at,
       coalesce((SELECT l.wake_at IS NOT NULL FROM match_leases l WHERE l.match = m.id), false)::boolean AS asleep,
       coalesce((SELECT ARRAY[t.rejected, t.withheld, t.failures, t.outages] FROM match_troubles t WHERE t.match = m.id), '{0,0,0,0}')::bigint[] AS troubles,
       ARRAY(SELECT coalesce((SELECT c.name FROM commanders c WHERE c.id = s.commander), s.controller) FROM seats s
             WHERE s.match = m.id AND s.controller NOT IN ('bot', 'none') ORDER BY s.position)::text[] AS players
FROM matches m WHERE m.id = ANY (ARRAY(
    (SELECT a.id FROM matches a WHERE NOT @open::boolean AND NOT @troubled::boolean AND a.game = @game AND a.id < @before ORDER BY a.id DESC LIMIT @page_size)
    UNION ALL
    (SELECT o.id FROM matches o WHERE @open::boolean AND o.game = @game AND o.ended_at IS NULL AND o.id < @before ORDER BY o.id DESC LIMIT @page_size)
    UNION ALL
    (SELECT t.match FROM match_troubles t WHERE NOT @open::boolean AND @troubled::boolean AND t.game = @game AND t.match < @before ORDER BY t.match DESC LIMIT @page_size)))
ORDER BY m.id DESC;
