package commanders

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/portable"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
)

// Exported is a version as a package.
type Exported struct {
	Version  int
	Imported bool
	Package  jsontext.Value
}

// Export packs a version, or with 0 the current one. An imported one comes back as the package that it came in.
func (l Library) Export(ctx context.Context, game *surface.Surface, version int) (out Exported, err error) {
	if version == 0 {
		if version, err = l.Current(ctx, game.PolicyHash); err != nil {
			return out, err
		} else if version == 0 {
			return out, fault.New(fault.Invalid, "the library has no policy to export")
		}
	}
	row, err := l.Store.For(l.Tenant).GetPolicy(ctx, db.GetPolicyParams{Commander: l.Commander, Role: l.Role, PolicyVersion: int32(version)})
	if err != nil {
		return out, noSuchVersion(err)
	}
	out = Exported{Version: version, Imported: row.Imported, Package: row.Source}
	if !row.Imported {
		out.Package, err = portable.Pack(portable.Label{Game: game.Manifest.ID, Role: l.Role, Author: l.Commander, CreatedAt: row.CreatedAt}, matches.SavedPolicy{
			Program: policyrunner.Program{Runtime: row.Runtime, Code: row.Code},
			Source:  row.Source, Detail: row.Detail, PolicyHash: row.PolicyHash, SurfaceHash: row.SurfaceHash,
		})
	}
	return out, err
}

// Shelf is a library as its studio reaches it, with the game's promoted version.
type Shelf struct {
	Library
	Surface *surface.Surface
	// Settings are the commander's, in stored form.
	Settings []byte
}

// Shelf finds a commander's library. The role may be empty if the commander has only one.
func (s *Service) Shelf(ctx context.Context, t store.Tenant, commander, role string) (Shelf, error) {
	row, m, err := s.find(ctx, t, commander)
	if err != nil {
		return Shelf{}, err
	}
	roles := row.Commander.Roles
	if role == "" && len(roles) == 1 {
		role = roles[0]
	}
	if !slices.Contains(roles, role) {
		return Shelf{}, fault.New(fault.Invalid, "role must be one of the commander's: %s", strings.Join(roles, ", "))
	}
	if m.Control.Policy == nil {
		return Shelf{}, fault.New(fault.ModeUnavailable, "the game's manifest has no control.policy")
	}
	version, err := s.Tenants.Version(ctx, t, m.ID, m.Version)
	return Shelf{Library{s.Store, t, commander, role}, version, row.Commander.Settings}, err
}

// List returns the versions without their code.
func (s Shelf) List(ctx context.Context) (all []*pb.Policy, err error) {
	rows, err := s.list(ctx)
	for _, row := range rows {
		all = append(all, &pb.Policy{
			Version: row.Version, Runtime: row.Runtime, Probe: row.Probe, Imported: row.Imported,
			Stale: row.PolicyHash != s.Surface.PolicyHash, CreatedAt: timestamppb.New(row.CreatedAt),
		})
	}
	return all, err
}

// Touch makes a commander's match, if it has one, look at its libraries.
func (s *Service) Touch(ctx context.Context, t store.Tenant, commander string) error {
	return s.change(ctx, t, commander, func(*db.Queries, locked) error { return nil })
}
