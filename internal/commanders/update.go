package commanders

import (
	"cmp"
	"context"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Update changes what the request sets. New settings also reach the seats that the commander holds.
func (s *Service) Update(ctx context.Context, t store.Tenant, req *pb.UpdateCommanderRequest) (*pb.Commander, error) {
	found, promoted, err := s.find(ctx, t, req.GetCommander())
	if err != nil {
		return nil, err
	}
	patch, settingsErr := settings.Check(promoted, req.GetSettings())
	roles, rolesErr := checkRoles(promoted, req.GetRoles())
	profileErr := checkProfile(*cmp.Or(req.Name, found.Commander.Name), req.GetMetadata().GetHarness(), req.GetMetadata().GetModel())
	if err := fault.Join(profileErr, rolesErr, settingsErr); err != nil {
		return nil, err
	}
	// Manifests are read before the transaction, which must not wait for a second connection.
	var playing *manifest.Manifest
	if found.Match != nil {
		if playing, err = s.manifestOf(ctx, t, *found.Match); err != nil {
			return nil, err
		}
	}
	err = s.change(ctx, t, found.Commander.ID, func(q *db.Queries, c locked) error {
		if err := updateProfile(ctx, q, c, req, roles, patch); err != nil || c.match == nil || req.GetSettings() == nil {
			return err
		}
		if playing == nil || playing.Version != c.match.Version {
			return fault.New(fault.Busy, "the commander was being seated; try again")
		}
		_, err := PatchSeats(ctx, q, playing, c.match.ID, patch, func(seat db.GetRosterRow) bool { return store.Value(seat.Commander) == c.ID })
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, t, found.Commander.ID)
}

func (s *Service) manifestOf(ctx context.Context, t store.Tenant, match string) (*manifest.Manifest, error) {
	row, err := s.Store.For(t).GetMatch(ctx, match)
	if err != nil {
		return nil, err
	}
	version, err := s.Tenants.Version(ctx, t, row.Game, row.Version)
	if err != nil {
		return nil, err
	}
	return version.Manifest, nil
}

func updateProfile(ctx context.Context, q *db.Queries, c locked, req *pb.UpdateCommanderRequest, roles []string, patch *pb.Settings) error {
	chosen, err := settings.Decode(c.Settings)
	if err != nil {
		return err
	}
	metadata := cmp.Or(req.GetMetadata(), &pb.CommanderMetadata{Harness: c.Harness, Model: c.Model})
	next := db.UpdateCommanderParams{
		Commander: c.ID, Name: cmp.Or(req.Name, c.Name), Roles: c.Roles, Isolation: *cmp.Or(req.Isolation, &c.Isolation),
		Harness: metadata.GetHarness(), Model: metadata.GetModel(), Settings: settings.Encode(settings.Merge(chosen, patch)),
	}
	if len(roles) > 0 {
		next.Roles = roles
	}
	if c.Isolation && !next.Isolation && c.match != nil && c.match.SameOwnerOpposed {
		return fault.New(fault.Conflict, "isolation must stay while the commander sits in a match in which one owner plays opposing sides")
	}
	return nameTaken(q.UpdateCommander(ctx, next))
}

// PatchSeats changes the settings of the chosen seats of a match whose revision this transaction has raised.
// It returns the last one's new settings, or nil if none was chosen.
func PatchSeats(ctx context.Context, q *db.Queries, m *manifest.Manifest, match string, patch *pb.Settings, chosen func(db.GetRosterRow) bool) (*pb.Settings, error) {
	patch, err := settings.Check(m, patch)
	if err != nil {
		return nil, err
	}
	seats, err := q.GetRoster(ctx, match)
	if err != nil {
		return nil, err
	}
	var next *pb.Settings
	for _, seat := range seats {
		if !chosen(seat) {
			continue
		}
		current, err := settings.Decode(seat.Settings)
		if err != nil {
			return nil, err
		}
		next = settings.Fill(m, settings.Merge(current, patch))
		if err := q.SetSeatSettings(ctx, db.SetSeatSettingsParams{Match: match, Team: seat.Team, Role: seat.Role, Settings: settings.Encode(next)}); err != nil {
			return nil, err
		}
	}
	return next, nil
}
