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
INSERT INTO promotions (game, number, version, author, author_name)
VALUES (@game, (SELECT coalesce(max(p.number), 0) + 1 FROM promotions p WHERE p.game = @game), @version, @author, @author_name);

-- name: ListPromotions :many
SELECT * FROM promotions
WHERE game = @game AND number < @below AND (@version::text = '' OR version = @version)
ORDER BY number DESC LIMIT @page_size;

-- The release's own promotion, and the one that a rollback would return to.
-- name: TopPromotions :many
SELECT number, version FROM promotions WHERE game = @game AND rolled_back_at IS NULL ORDER BY number DESC LIMIT 2;

-- name: RollBackPromotion :exec
UPDATE promotions SET rolled_back_by = @author, rolled_back_by_name = @author_name, rolled_back_at = now()
WHERE game = @game AND number = @number;

-- name: WasPromoted :one
SELECT EXISTS (SELECT FROM promotions WHERE game = @game AND version = @version);

-- name: Attest :exec
INSERT INTO attestations (game, version, field, author, author_name)
SELECT @game, @version, unnest(@fields::text[]), @author, @author_name
ON CONFLICT DO NOTHING;

-- name: ListAttestations :many
SELECT field, author, author_name, attested_at FROM attestations WHERE game = @game AND version = @version;

-- name: ClaimSlug :exec
INSERT INTO studio_slugs (slug) VALUES (@slug);

-- name: FindSlug :one
SELECT studio_id FROM studio_slugs WHERE slug = @slug;

-- name: SetDefaultOptions :exec
INSERT INTO default_options (game, options) VALUES (@game, @options)
ON CONFLICT (studio_id, env, game) DO UPDATE SET options = excluded.options;

-- name: GetDefaultOptions :one
SELECT options FROM default_options WHERE game = @game;

-- name: SetDefaultMandate :exec
INSERT INTO default_mandates (game, settings) VALUES (@game, @settings)
ON CONFLICT (game, studio_id, env) DO UPDATE SET settings = excluded.settings;

-- name: GetDefaultMandate :one
SELECT settings FROM default_mandates WHERE game = @game;

-- It filters nothing, so it reads no more rows than it returns. The name is empty for a commander that is retired,
-- or is of another game with the same hash.
-- name: ScanPoliciesByHash :many
SELECT p.commander, p.role, p.version,
       coalesce((SELECT CASE WHEN c.game = @game THEN c.name END FROM commanders c WHERE c.id = p.commander), '')::text AS name
FROM policies p
WHERE p.policy_hash = @policy_hash AND (p.commander, p.role, p.version) > (@after::text, @after_role::text, @after_version::integer)
ORDER BY p.commander, p.role, p.version LIMIT @page_size;

-- name: ScanPoolByHash :many
SELECT e.id, e.commander, e.role, e.version, coalesce((SELECT c.name FROM commanders c WHERE c.id = e.commander), '')::text AS name
FROM pool_entries e
WHERE e.policy_hash = @policy_hash AND e.game = @game AND e.state <> 'unpublished' AND e.id > @after
ORDER BY e.id LIMIT @page_size;
