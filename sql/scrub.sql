-- name: SetRenderer :exec
INSERT INTO renderers (game, script) VALUES (@game, @script)
ON CONFLICT (game, studio_id, env) DO UPDATE SET script = excluded.script;

-- name: GetRenderer :one
SELECT script FROM renderers WHERE game = @game;

-- Those that a dead api left behind go too.
-- name: OfferScrub :exec
WITH swept AS (DELETE FROM scrubs old WHERE old.game = @game AND old.until < now())
INSERT INTO scrubs (id, game, version, request, until)
VALUES (@scrub, @game, @version, @request, now() + make_interval(secs => @seconds::float8));

-- name: TakeScrub :one
UPDATE scrubs SET taken = true
WHERE scrubs.id = (SELECT s.id FROM scrubs s WHERE s.game = @game AND s.version = @version AND NOT s.taken AND s.until > now()
                   ORDER BY s.id LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING request;

-- name: AnswerScrub :exec
UPDATE scrubs SET answer = @answer WHERE id = @scrub AND answer IS NULL;

-- name: GetScrub :one
SELECT taken, (answer IS NOT NULL)::boolean AS answered, answer FROM scrubs WHERE id = @scrub;

-- name: DropScrub :exec
DELETE FROM scrubs WHERE id = @scrub;
