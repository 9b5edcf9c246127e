package owners

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/practice"
)

func (s *Service) shelf(ctx context.Context, o Owner, commander, role string) (commanders.Shelf, error) {
	if _, err := s.coachable(ctx, o, commander); err != nil {
		return commanders.Shelf{}, err
	}
	return s.Commanders.Shelf(ctx, o.Tenant, commander, role)
}

// ListPolicies lists a role's library.
func (s *Service) ListPolicies(ctx context.Context, o Owner, req *pb.ListPoliciesRequest) (*pb.ListPoliciesResponse, error) {
	shelf, err := s.shelf(ctx, o, req.GetCommander(), req.GetRole())
	if err != nil {
		return nil, err
	}
	policies, err := shelf.List(ctx)
	return &pb.ListPoliciesResponse{Policies: policies}, err
}

// ExportPolicy packs a version.
func (s *Service) ExportPolicy(ctx context.Context, o Owner, req *pb.ExportPolicyRequest) (*pb.ExportPolicyResponse, error) {
	shelf, err := s.shelf(ctx, o, req.GetCommander(), req.GetRole())
	if err != nil {
		return nil, err
	}
	exported, err := shelf.Export(ctx, shelf.Surface, int(req.GetVersion()))
	return &pb.ExportPolicyResponse{Package: string(exported.Package)}, err
}

// ImportPolicy probes a package and makes it the commander's policy.
func (s *Service) ImportPolicy(ctx context.Context, o Owner, req *pb.ImportPolicyRequest) (*pb.ImportPolicyResponse, error) {
	if _, err := s.coachable(ctx, o, req.GetCommander()); err != nil {
		return nil, err
	}
	return s.Practice.Import(ctx, s.Commanders, o.Tenant, req)
}

// RollBackPolicy probes an earlier version and makes it the commander's policy.
func (s *Service) RollBackPolicy(ctx context.Context, o Owner, req *pb.RollBackPolicyRequest) (*pb.RollBackPolicyResponse, error) {
	shelf, err := s.shelf(ctx, o, req.GetCommander(), req.GetRole())
	if err == nil {
		_, _, err = s.Practice.Field(ctx, s.Commanders, shelf, matches.Candidate{Version: int(req.GetVersion())})
	}
	return &pb.RollBackPolicyResponse{}, err
}

// StartPractice queues a run of the commander's policy.
func (s *Service) StartPractice(ctx context.Context, o Owner, req *pb.StartPracticeRequest) (*pb.StartPracticeResponse, error) {
	shelf, err := s.shelf(ctx, o, req.GetCommander(), req.GetRole())
	if err != nil {
		return nil, err
	}
	version, err := shelf.Current(ctx, shelf.Surface.PolicyHash)
	if err != nil {
		return nil, err
	}
	m := shelf.Surface.Manifest
	mode, opponent := m.Control.Practice, cmp.Or(req.GetOpponent(), m.Opponents.Values[0])
	switch {
	case mode == nil:
		return nil, fault.New(fault.ModeUnavailable, "this game has no practice")
	case version == 0:
		return nil, fault.New(fault.Conflict, "the commander has no policy to practise with")
	case !m.Opponents.Has(opponent):
		return nil, fault.New(fault.Invalid, "opponent must be one of: %s", strings.Join(m.Opponents.Values, ", "))
	case req.GetTicks() < 0 || req.GetTicks() > int64(mode.MaxTicks):
		return nil, fault.New(fault.Invalid, "ticks must be 1 to %d", mode.MaxTicks)
	case req.GetSeed() < 0 || req.GetSeed() >= 1<<53:
		return nil, fault.New(fault.Invalid, "seed must be 0 to 2^53-1")
	}
	run := practice.Run{Tenant: o.Tenant, Commander: shelf.Commander, Role: shelf.Role}
	err = s.Practice.Start(ctx, &run, practice.Spec{
		Game: m.ID, Version: m.Version, Team: m.Teams.Values[0], Opponent: opponent, Allies: opponent,
		Ticks: cmp.Or(req.GetTicks(), int64(mode.MaxTicks)), Seed: *cmp.Or(req.Seed, new(rand.Int64N(1<<31))),
		Settings: shelf.Settings, Policies: map[string]int{shelf.Role: version},
	}, mode.Concurrent)
	return &pb.StartPracticeResponse{Run: run.ID}, err
}
