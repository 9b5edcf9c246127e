-- The same results again are the same upload.
-- name: AddBenchUpload :one
INSERT INTO bench_uploads (id, game, name, track, comparison_hash, trials, passed, results, digest)
VALUES (@upload, @game, @name, @track, @comparison_hash, @trials, @passed, @results, @digest)
ON CONFLICT (digest, studio_id, env) DO UPDATE SET name = excluded.name
RETURNING id;

-- name: ListBenchUploads :many
SELECT id, name, track, comparison_hash, trials, passed, created_at FROM bench_uploads
WHERE game = @game ORDER BY id DESC LIMIT @page_size;

-- name: GetBenchUpload :one
SELECT results FROM bench_uploads WHERE game = @game AND id = @upload;

-- name: HasBenchUpload :one
SELECT created_at FROM bench_uploads WHERE game = @game AND id = @upload;

-- name: DeleteBenchUpload :one
DELETE FROM bench_uploads WHERE game = @game AND id = @upload RETURNING name;
