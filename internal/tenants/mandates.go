package tenants

import (
	"context"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// SetDefaultMandate stores what new commanders, and seats that have no commander, start with. Nil removes it.
// Each takes a copy when it is made, so this changes none that exists.
func (s *Service) SetDefaultMandate(ctx context.Context, t store.Tenant, game string, mandate *pb.Mandate) error {
	promoted, err := s.Resolve(ctx, t, game, "")
	if err != nil {
		return err
	}
	if mandate, err = settings.CheckMandate(promoted.Manifest, mandate); err != nil {
		return err
	}
	return s.store.For(t).SetDefaultMandate(ctx, db.SetDefaultMandateParams{Game: game, Settings: settings.Encode(&pb.Settings{Mandate: mandate})})
}

// DefaultMandate returns what SetDefaultMandate stored, or nil.
func (s *Service) DefaultMandate(ctx context.Context, t store.Tenant, game string) (*pb.Mandate, error) {
	mandate, err := defaultMandate(ctx, s.store.For(t), game)
	if mandate == nil && err == nil {
		_, err = s.Game(ctx, t, game)
	}
	return mandate, err
}

func defaultMandate(ctx context.Context, q *db.Queries, game string) (*pb.Mandate, error) {
	data, err := q.GetDefaultMandate(ctx, game)
	if store.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	stored, err := settings.Decode(data)
	return stored.GetMandate(), err
}

// Starting returns the settings that a newcomer to a version starts with: as much of the default mandate as fits it.
func (s *Service) Starting(ctx context.Context, t store.Tenant, m *manifest.Manifest) (*pb.Settings, error) {
	return Starting(ctx, s.store.For(t), m)
}

// Starting is [Service.Starting] within a transaction.
func Starting(ctx context.Context, q *db.Queries, m *manifest.Manifest) (*pb.Settings, error) {
	mandate, err := defaultMandate(ctx, q, m.ID)
	return &pb.Settings{Mandate: settings.Fit(m, mandate)}, err
}
