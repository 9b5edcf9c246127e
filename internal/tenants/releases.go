package tenants

import (
	"context"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Promote makes a version the one that the caller's environment gives to new matches, and records
// the caller's attestation of the named free-text fields. A refusal records nothing.
func (s *Service) Promote(ctx context.Context, p Principal, game, version string, attested ...string) (result Game, err error) {
	derived, err := s.Version(ctx, p.Tenant, game, version)
	if err != nil {
		return Game{}, err
	}
	err = s.store.Tx(ctx, p.Tenant, func(q *db.Queries) error {
		changed, err := q.SetRelease(ctx, db.SetReleaseParams{Game: game, Version: version})
		if err != nil {
			return err
		}
		by, err := p.author(ctx, q)
		if err != nil {
			return err
		}
		if err := attest(ctx, q, p.Tenant, by, derived.Manifest, attested); err != nil {
			return err
		}
		if changed > 0 {
			if err := q.AddPromotion(ctx, db.AddPromotionParams{Game: game, Version: version, Author: by.ID, AuthorName: by.Name}); err != nil {
				return err
			}
		}
		result, err = getGame(ctx, q, game)
		return err
	})
	return result, err
}

// Rollback undoes the latest promotion that still stands. If from is not empty it must be the
// promoted version, which keeps a repeated call from going back twice.
func (s *Service) Rollback(ctx context.Context, p Principal, game, from string) (result Game, err error) {
	err = s.store.Tx(ctx, p.Tenant, func(q *db.Queries) error {
		current, err := q.LockRelease(ctx, game)
		if store.IsNotFound(err) {
			return unlessNoGame(ctx, q, game, errNoRelease(p.Tenant))
		}
		if err != nil {
			return err
		}
		if from != "" && from != current {
			return fault.New(fault.Conflict, "the promoted version is %q, not the one to roll back from", current)
		}
		top, err := q.TopPromotions(ctx, game)
		if err != nil {
			return err
		}
		if len(top) < 2 {
			return fault.New(fault.Conflict, "no promotion comes before that of version %q; promote the version that you want", current)
		}
		by, err := p.author(ctx, q)
		if err != nil {
			return err
		}
		if err := q.RollBackPromotion(ctx, db.RollBackPromotionParams{Game: game, Number: top[0].Number, Author: by.ID, AuthorName: by.Name}); err != nil {
			return err
		}
		if _, err := q.SetRelease(ctx, db.SetReleaseParams{Game: game, Version: top[1].Version}); err != nil {
			return err
		}
		result, err = getGame(ctx, q, game)
		return err
	})
	return result, err
}

// Previous returns the version that a rollback would return to, or nothing.
func (s *Service) Previous(ctx context.Context, t store.Tenant, game string) (string, error) {
	top, err := s.store.For(t).TopPromotions(ctx, game)
	if len(top) < 2 {
		return "", err
	}
	return top[1].Version, nil
}
