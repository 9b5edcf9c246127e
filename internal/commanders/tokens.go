package commanders

import (
	"cmp"
	"context"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

// RotateToken replaces a commander's token.
func (s *Service) RotateToken(ctx context.Context, t store.Tenant, id string) (string, error) {
	token, digest := secret.New(secret.CommanderToken, t)
	err := s.change(ctx, t, id, func(q *db.Queries, c locked) error {
		if c.Name == nil {
			return errNotFound
		}
		return q.SetCommanderToken(ctx, db.SetCommanderTokenParams{Commander: id, Digest: digest})
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// RevokeTokens leaves a commander with no credential.
func (s *Service) RevokeTokens(ctx context.Context, t store.Tenant, id string) error {
	return s.change(ctx, t, id, func(q *db.Queries, _ locked) error {
		return revokeAll(ctx, q, id)
	})
}

func revokeAll(ctx context.Context, q *db.Queries, id string) error {
	if err := q.DeleteCommanderToken(ctx, id); err != nil {
		return err
	}
	if _, err := q.PruneConnections(ctx, db.PruneConnectionsParams{Commander: id, Keep: 0}); err != nil {
		return err
	}
	return cmp.Or(q.DropUnredeemedCodes(ctx, id), q.DeleteSeatTokens(ctx, id))
}
