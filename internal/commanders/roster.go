package commanders

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

// Create adds a commander to an owner's roster, and returns its first token.
func (s *Service) Create(ctx context.Context, t store.Tenant, req *pb.CreateCommanderRequest) (*pb.Commander, string, error) {
	token, digest := secret.New(secret.CommanderToken, t)
	commander, err := s.create(ctx, t, req, digest)
	if err != nil {
		return nil, "", err
	}
	return commander, token, nil
}

// Enrol adds a commander that has no credential yet.
func (s *Service) Enrol(ctx context.Context, t store.Tenant, req *pb.CreateCommanderRequest) (*pb.Commander, error) {
	return s.create(ctx, t, req, nil)
}

func (s *Service) create(ctx context.Context, t store.Tenant, req *pb.CreateCommanderRequest, digest []byte) (*pb.Commander, error) {
	promoted, err := s.Tenants.Resolve(ctx, t, req.GetGame(), "")
	if err != nil {
		return nil, err
	}
	m := promoted.Manifest
	kind := cmp.Or(req.GetKind(), matches.Agent)
	if kind != matches.Agent && kind != matches.Policy {
		return nil, fault.New(fault.Invalid, `kind must be "agent" or "policy"`)
	}
	if kind == matches.Policy && m.Control.Policy == nil {
		return nil, fault.New(fault.ModeUnavailable, `kind "policy" needs control.policy in the manifest`)
	}
	roles, rolesErr := m.Roles.Values, error(nil)
	if len(req.GetRoles()) > 0 {
		roles, rolesErr = checkRoles(m, req.GetRoles())
	}
	starting, err := s.Tenants.Starting(ctx, t, m)
	if err != nil {
		return nil, err
	}
	chosen, settingsErr := settings.Check(m, settings.Merge(starting, req.GetSettings()))
	harness, model := req.GetMetadata().GetHarness(), req.GetMetadata().GetModel()
	if err := fault.Join(CheckOwner("owner", req.GetOwner()), checkProfile(req.GetName(), harness, model), rolesErr, settingsErr); err != nil {
		return nil, err
	}

	var row db.Commander
	err = s.Store.Tx(ctx, t, func(q *db.Queries) (err error) {
		row, err = q.CreateCommander(ctx, db.CreateCommanderParams{
			Commander: store.NewID("c"), Game: m.ID, Owner: req.GetOwner(), Name: &req.Name, Kind: kind, Roles: roles,
			Isolation: req.GetIsolation(), Harness: harness, Model: model, Settings: settings.Encode(chosen),
		})
		if err != nil {
			return nameTaken(err)
		}
		if digest == nil {
			return nil
		}
		return q.SetCommanderToken(ctx, db.SetCommanderTokenParams{Commander: row.ID, Digest: digest})
	})
	if err != nil {
		return nil, err
	}
	return describe(m, db.GetCommanderRow{Commander: row})
}

func nameTaken(err error) error {
	if store.IsUnique(err, "commanders_name") {
		return fault.New(fault.Exists, "this owner already has a commander of that name in this game")
	}
	return err
}

// Get returns one commander.
func (s *Service) Get(ctx context.Context, t store.Tenant, id string) (*pb.Commander, error) {
	row, m, err := s.find(ctx, t, id)
	if err != nil {
		return nil, err
	}
	return describe(m, row)
}

// find returns a commander with its game's promoted manifest.
func (s *Service) find(ctx context.Context, t store.Tenant, id string) (db.GetCommanderRow, *manifest.Manifest, error) {
	row, err := s.Store.For(t).GetCommander(ctx, id)
	if store.IsNotFound(err) {
		err = errNotFound
	}
	if err != nil {
		return row, nil, err
	}
	promoted, err := s.Tenants.Resolve(ctx, t, row.Commander.Game, "")
	if err != nil {
		return row, nil, err
	}
	return row, promoted.Manifest, nil
}

// List returns the commanders of a game that follow an id: one owner's, or everyone's if owner is empty.
func (s *Service) List(ctx context.Context, t store.Tenant, game, owner, after string, limit int32) ([]*pb.Commander, error) {
	promoted, err := s.Tenants.Resolve(ctx, t, game, "")
	if err != nil {
		return nil, err
	}
	if owner == "" {
		rows, err := s.Store.For(t).ListCommanders(ctx, db.ListCommandersParams{Game: game, After: after, PageSize: limit})
		return describeAll(promoted.Manifest, rows, err)
	}
	rows, err := s.Store.For(t).ListOwnerCommanders(ctx, db.ListOwnerCommandersParams{Game: game, Owner: owner, After: after, PageSize: limit})
	return describeAll(promoted.Manifest, rows, err)
}

func describeAll[Row db.ListCommandersRow | db.ListOwnerCommandersRow](m *manifest.Manifest, rows []Row, err error) ([]*pb.Commander, error) {
	all := make([]*pb.Commander, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		all[i], err = describe(m, db.GetCommanderRow(rows[i]))
	}
	return all, err
}

func describe(m *manifest.Manifest, row db.GetCommanderRow) (*pb.Commander, error) {
	c := row.Commander
	chosen, err := settings.Decode(c.Settings)
	return &pb.Commander{
		Id: c.ID, Game: c.Game, Owner: c.Owner, Name: *c.Name, Kind: c.Kind, Roles: c.Roles, Isolation: c.Isolation,
		Metadata: &pb.CommanderMetadata{Harness: c.Harness, Model: c.Model}, Settings: settings.Fill(m, chosen),
		Match: store.Value(row.Match), CreatedAt: timestamppb.New(c.CreatedAt),
	}, err
}
