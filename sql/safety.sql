-- name: CreateSafetyCard :exec
INSERT INTO safety_cards (game, id, surface_hash, verdict, audited_at, card, uploaded_by)
VALUES (@game, @new_card, @surface_hash, @verdict, @audited_at, @card, @uploaded_by);

-- name: ListSafetyCards :many
SELECT id, surface_hash, verdict, audited_at, uploaded_by, uploaded_at FROM safety_cards
WHERE game = @game ORDER BY id DESC LIMIT @page_size;

-- name: GetSafetyCard :one
SELECT card FROM safety_cards WHERE game = @game AND id = @id;

-- name: DeleteSafetyCard :execrows
DELETE FROM safety_cards WHERE game = @game AND id = @id;
