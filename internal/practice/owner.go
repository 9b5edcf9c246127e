package practice

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/portable"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Field makes an import or an earlier version a commander's policy on its owner's word, and returns its version.
// Deferred means that it is probed only when it is seated.
func (s *Service) Field(ctx context.Context, roster *commanders.Service, shelf commanders.Shelf, c matches.Candidate) (version int, deferred bool, err error) {
	m := shelf.Surface.Manifest
	deployed, err := Deploy.Call(ctx, s.router, cluster.Address{Tenant: shelf.Tenant}, DeployRequest{
		Game: m.ID, Version: m.Version, Commander: shelf.Commander, Role: shelf.Role, Settings: shelf.Settings, Candidate: c, ByOwner: true,
	})
	if err != nil {
		return 0, false, err
	}
	if !deployed.OK {
		return 0, false, fault.New(fault.Invalid, "the policy was refused with the error %s; `seatline policy try` on its script shows more", deployed.Error.Code)
	}
	return deployed.Version, deployed.Probe.Deferred, roster.Touch(ctx, shelf.Tenant, shelf.Commander)
}

// Import is Field for a package.
func (s *Service) Import(ctx context.Context, roster *commanders.Service, t store.Tenant, req *pb.ImportPolicyRequest) (*pb.ImportPolicyResponse, error) {
	shelf, err := roster.Shelf(ctx, t, req.GetCommander(), req.GetRole())
	if err != nil {
		return nil, err
	}
	imported, err := portable.Unpack([]byte(req.GetPackage()), shelf.Surface, shelf.Role)
	if err != nil {
		return nil, err
	}
	version, deferred, err := s.Field(ctx, roster, shelf, matches.Candidate{Imported: imported})
	return &pb.ImportPolicyResponse{Version: int32(version), Deferred: deferred}, err
}

// Recent lists a commander's last runs, newest first.
func (s *Service) Recent(ctx context.Context, t store.Tenant, commander string, limit int32) (all []*pb.PracticeRun, err error) {
	rows, err := s.store.For(t).ListPracticeRuns(ctx, db.ListPracticeRunsParams{Commander: commander, PageSize: limit})
	for _, row := range rows {
		run := &pb.PracticeRun{Id: row.ID, Role: row.Role, State: "running", Ticks: row.Tick, CreatedAt: timestamppb.New(row.CreatedAt)}
		all = append(all, run)
		if row.Result == nil {
			if row.Lost {
				run.State, run.Error = "failed", "the run was lost"
			}
			continue
		}
		switch result, err := readEnding(row.Result); {
		case err != nil:
			run.State, run.Error = "failed", fault.From(err).Message
		case !result.OK:
			run.State, run.Error = "failed", failures[result.Code]
		default:
			run.State, run.Ticks, run.Outcome, run.Report = "ended", result.Ticks, result.Outcome, string(result.Report)
			if result.Outcome == matches.Running {
				run.Outcome = matches.Truncated
			}
		}
	}
	return all, err
}

var failures = map[string]string{
	matches.PolicyFault: "the policy failed", matches.GuardFault: "the game's simulator broke its own schema", "canceled": "the run was canceled",
}
