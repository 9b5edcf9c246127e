-- name: CreateStudio :one
INSERT INTO studios (slug, name) VALUES (@slug, @name) RETURNING *;

-- Moves the rest of a transaction to another environment of the same studio.
-- name: SwitchEnv :exec
SELECT set_config('seatline.env', @env::text, true);

-- name: GetStudio :one
SELECT * FROM studios;

-- name: CreateStudioKey :one
INSERT INTO studio_keys (id, name, digest, hint) VALUES (@id, @name, @digest, @hint) RETURNING *;

-- name: FindStudioKey :one
SELECT k.id, s.slug
FROM studio_keys k JOIN studios s ON s.id = k.studio_id
WHERE k.digest = @digest AND k.revoked_at IS NULL;

-- name: GetStudioKey :one
SELECT * FROM studio_keys WHERE id = @id;

-- name: ListStudioKeys :many
SELECT * FROM studio_keys
WHERE @before::text = '' OR id < @before
ORDER BY id DESC LIMIT @page_size;

-- name: LockWorkingStudioKeys :many
SELECT id FROM studio_keys WHERE revoked_at IS NULL ORDER BY id FOR NO KEY UPDATE;

-- name: RevokeStudioKey :exec
UPDATE studio_keys SET revoked_at = now() WHERE id = @id AND revoked_at IS NULL;

-- name: EnsureGame :exec
INSERT INTO games (id) VALUES (@id) ON CONFLICT DO NOTHING;

-- name: GetGame :one
SELECT g.id, g.created_at, latest.title, latest.version AS latest_version, r.version AS promoted_version
FROM games g
JOIN LATERAL (SELECT v.title, v.version FROM manifest_versions v WHERE v.game = g.id ORDER BY v.id DESC LIMIT 1) latest ON true
LEFT JOIN releases r ON r.game = g.id
WHERE g.id = @game;

-- name: ListGames :many
SELECT g.id, g.created_at, latest.title, latest.version AS latest_version, r.version AS promoted_version
FROM games g
JOIN LATERAL (SELECT v.title, v.version FROM manifest_versions v WHERE v.game = g.id ORDER BY v.id DESC LIMIT 1) latest ON true
LEFT JOIN releases r ON r.game = g.id
WHERE g.id > @after
ORDER BY g.id LIMIT @page_size;

-- name: CreateManifestVersion :execrows
INSERT INTO manifest_versions (game, version, id, title, manifest, digest)
VALUES (@game, @version, @id, @title, @manifest, @digest)
ON CONFLICT DO NOTHING;

-- name: GetManifest :one
SELECT manifest FROM manifest_versions WHERE game = @game AND version = @version;

-- name: GetManifestVersion :one
SELECT v.id, v.game, v.version, v.title, v.digest, v.created_at,
    EXISTS (SELECT FROM releases r WHERE r.game = v.game AND r.version = v.version) AS promoted,
    coalesce(m.runtime, '') AS module_runtime, m.digest AS module_digest
FROM manifest_versions v
LEFT JOIN modules m ON m.game = v.game AND m.version = v.version
WHERE v.game = @game AND v.version = @version;

-- name: ListManifestVersions :many
SELECT v.id, v.game, v.version, v.title, v.digest, v.created_at,
    EXISTS (SELECT FROM releases r WHERE r.game = v.game AND r.version = v.version) AS promoted,
    coalesce(m.runtime, '') AS module_runtime, m.digest AS module_digest
FROM manifest_versions v
LEFT JOIN modules m ON m.game = v.game AND m.version = v.version
WHERE v.game = @game AND (@before::text = '' OR v.id < @before)
ORDER BY v.id DESC LIMIT @page_size;

-- name: GetRelease :one
SELECT version FROM releases WHERE game = @game;

-- name: LockRelease :one
SELECT version FROM releases WHERE game = @game FOR NO KEY UPDATE;

-- Counts no row if the version is already the release.
-- name: SetRelease :execrows
INSERT INTO releases (game, version) VALUES (@game, @version)
ON CONFLICT (studio_id, env, game) DO UPDATE SET version = excluded.version
WHERE releases.version <> excluded.version;

-- name: AddPromotion :exec
INSERT INTO promotions (game, number, version, key_id)
VALUES (@game, (SELECT coalesce(max(p.number), 0) + 1 FROM promotions p WHERE p.game = @game), @version, @key_id);

-- name: ListPromotions :many
SELECT * FROM promotions WHERE game = @game ORDER BY number DESC LIMIT @page_size;

-- The release's own promotion, and the one that a rollback would return to.
-- name: TopPromotions :many
SELECT number, version FROM promotions WHERE game = @game AND rolled_back_at IS NULL ORDER BY number DESC LIMIT 2;

-- name: RollBackPromotion :exec
UPDATE promotions SET rolled_back_by = @key_id::text, rolled_back_at = now() WHERE game = @game AND number = @number;

-- name: WasPromoted :one
SELECT EXISTS (SELECT FROM promotions WHERE game = @game AND version = @version);

-- name: Attest :exec
INSERT INTO attestations (game, version, field, key_id)
SELECT @game, @version, unnest(@fields::text[]), @key_id
ON CONFLICT DO NOTHING;

-- name: ListAttestations :many
SELECT field, key_id, attested_at FROM attestations WHERE game = @game AND version = @version;

-- name: ClaimSlug :exec
INSERT INTO studio_slugs (slug) VALUES (@slug);

-- name: FindSlug :one
SELECT studio_id FROM studio_slugs WHERE slug = @slug;

-- name: SetDefaultOptions :exec
INSERT INTO default_options (game, options) VALUES (@game, @options)
ON CONFLICT (studio_id, env, game) DO UPDATE SET options = excluded.options;

-- name: GetDefaultOptions :one
SELECT options FROM default_options WHERE game = @game;
