package tenants

import (
	"context"
	"fmt"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
)

// Version returns what agents see of a registered version. It asks the database only the first
// time, and does not check that the version may be played: Resolve does.
func (s *Service) Version(ctx context.Context, t store.Tenant, game, version string) (*surface.Surface, error) {
	return s.surfaces.get(ctx, versionKey{t.Studio, game, version}, func(ctx context.Context) (*surface.Surface, error) {
		q := s.store.For(t)
		data, err := q.GetManifest(ctx, db.GetManifestParams{Game: game, Version: version})
		if store.IsNotFound(err) {
			return nil, unlessNoGame(ctx, q, game, errNoVersion)
		}
		if err != nil {
			return nil, err
		}
		m, err := manifest.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("parse the stored manifest of %s %q: %w", game, version, err)
		}
		return surface.New(m), nil
	})
}

// Resolve returns the version that a new match may use: the named one, or the promoted one if
// the name is empty. In live, a named version must have been promoted there.
func (s *Service) Resolve(ctx context.Context, t store.Tenant, game, version string) (*surface.Surface, error) {
	q := s.store.For(t)
	if version == "" {
		promoted, err := q.GetRelease(ctx, game)
		if store.IsNotFound(err) {
			return nil, unlessNoGame(ctx, q, game, errNoRelease(t))
		}
		if err != nil {
			return nil, err
		}
		return s.Version(ctx, t, game, promoted)
	}

	derived, err := s.Version(ctx, t, game, version)
	if err != nil || t.Env == store.Test {
		return derived, err
	}
	wasLive, err := q.WasPromoted(ctx, db.WasPromotedParams{Game: game, Version: version})
	if err != nil {
		return nil, err
	}
	if !wasLive {
		return nil, fault.New(fault.Conflict, "this version has never been live; call PromoteVersion with a live key first")
	}
	return derived, nil
}

func errNoRelease(t store.Tenant) error {
	return fault.New(fault.Conflict, "the game has no promoted version in %[1]s; call PromoteVersion with a %[1]s key first", t.Env)
}
