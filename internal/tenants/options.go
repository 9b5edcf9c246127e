package tenants

import (
	"context"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// MaxOptionsBytes bounds a match's options.
const MaxOptionsBytes = 64 << 10

// SetDefaultOptions stores the options under those of every new match and practice run. Empty removes them.
func (s *Service) SetDefaultOptions(ctx context.Context, t store.Tenant, game, options string) error {
	promoted, err := s.Resolve(ctx, t, game, "")
	if err != nil {
		return err
	}
	if options, err = settings.CleanJSON("options", promoted.Manifest.MatchOptions, options, MaxOptionsBytes); err != nil {
		return err
	}
	return s.store.For(t).SetDefaultOptions(ctx, db.SetDefaultOptionsParams{Game: game, Options: options})
}

// DefaultOptions returns what SetDefaultOptions stored.
func (s *Service) DefaultOptions(ctx context.Context, t store.Tenant, game string) (string, error) {
	options, err := s.store.For(t).GetDefaultOptions(ctx, game)
	if store.IsNotFound(err) {
		_, err = s.Game(ctx, t, game)
	}
	return options, err
}

// LayerOptions lays clean options over the game's defaults.
func (s *Service) LayerOptions(ctx context.Context, t store.Tenant, m *manifest.Manifest, options string) (string, error) {
	if m.MatchOptions == nil {
		return options, nil
	}
	defaults, err := s.store.For(t).GetDefaultOptions(ctx, m.ID)
	if store.IsNotFound(err) {
		return options, nil
	} else if err != nil {
		return "", err
	}
	if defaults, err = settings.CleanJSON("options", m.MatchOptions, defaults, MaxOptionsBytes); err != nil {
		return "", fault.New(fault.ModeUnavailable, "the game's default options do not fit this version; its studio must call SetDefaultOptions").Because(err)
	}
	return string(m.MatchOptions.Layer([]byte(defaults), []byte(options))), nil
}
