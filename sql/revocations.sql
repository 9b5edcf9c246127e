-- name: PublishRevocation :execrows
INSERT INTO revocations (follower, id, subjects)
SELECT f.id, @revocation::text, @subjects::text[] FROM revocation_followers f WHERE f.beat_at > now() - make_interval(secs => @lease::float8);

-- name: IsRevocationPending :one
SELECT EXISTS (SELECT FROM revocations r JOIN revocation_followers f ON f.id = r.follower
               WHERE r.id = @revocation AND f.beat_at > now() - make_interval(secs => @lease::float8));

-- name: PollRevocations :many
WITH beat AS (INSERT INTO revocation_followers (id) VALUES (@follower) ON CONFLICT (id) DO UPDATE SET beat_at = now())
SELECT r.id, r.subjects FROM revocations r WHERE r.follower = @follower;

-- name: ConfirmRevocations :exec
DELETE FROM revocations WHERE follower = @follower AND id = ANY (@revocations::text[]);

-- It also clears away what apis that crashed have left.
-- name: RetireFollower :exec
WITH gone AS (DELETE FROM revocation_followers f WHERE f.id = @follower OR f.beat_at < now() - interval '1 hour')
DELETE FROM revocations r WHERE r.follower = @follower OR r.created_at < now() - interval '1 hour';

-- In seconds, up to a minute, which is longer than any cache asks about.
-- name: AccessTokenLife :one
SELECT extract(epoch FROM least(expires_at, now() + interval '1 minute') - now())::float8 FROM access_tokens WHERE digest = @digest;
