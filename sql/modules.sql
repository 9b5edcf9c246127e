-- name: CreateModule :exec
INSERT INTO modules (game, version, runtime, code, source_map, digest)
VALUES (@game, @version, @runtime, @code, @source_map, @digest);

-- name: GetModule :one
SELECT runtime, code, source_map FROM modules WHERE game = @game AND version = @version;
