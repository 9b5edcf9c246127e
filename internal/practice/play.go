package practice

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/surface"
)

// maxReportBytes leaves room in one result for the policy's status.
const maxReportBytes = 12_000

func workshop(w *cluster.Worker, game *surface.Surface, run Run, role string) matches.Workshop {
	return matches.Workshop{
		Engine: w.Engine, Manifest: game.Manifest, PolicyHash: game.PolicyHash, SurfaceHash: game.Hash, Role: role,
		Library: commanders.Library{Store: w.Store, Tenant: run.Tenant, Commander: run.Commander, Role: role},
	}
}

// play runs a spec to its result. It calls alive with the tick about twice a second, and gives up if that fails.
func play(ctx context.Context, w *cluster.Worker, run Run, spec Spec, alive func(tick int64) error) (*Result, error) {
	began := time.Now()
	game, err := w.Tenants.Version(ctx, run.Tenant, spec.Game, spec.Version)
	if err != nil {
		return nil, err
	}
	policies := map[string]matches.SavedPolicy{}
	for role, version := range spec.Policies {
		candidate := matches.Candidate{Version: version}
		if role == run.Role {
			candidate.Artifact = spec.Artifact
		}
		p, err := workshop(w, game, run, role).Prepare(ctx, candidate)
		if err == nil {
			policies[role] = p
		} else if t, err := matches.FailedTrial(p, err, nil); err != nil {
			return nil, err
		} else if role == run.Role {
			return &Result{Code: matches.PolicyFault, Seed: spec.Seed, Policy: new(t.Status(version, p.Foreign)), WallMs: time.Since(began).Milliseconds()}, nil
		}
	}
	sim, err := simulate(ctx, w, run.Tenant, game, spec, run.Role, policies)
	if err != nil {
		return nil, err
	}
	defer sim.Stop()
	played, err := sim.Follow(ctx, alive)
	if err != nil {
		return nil, err
	}
	result := resultOf(played, matches.SeatID{Team: spec.Team, Role: run.Role})
	result.Seed, result.WallMs = spec.Seed, time.Since(began).Milliseconds()
	return result, nil
}

// simulate seats policies where there are any, and bots elsewhere. The subject's seat is a policy's even with none.
func simulate(ctx context.Context, w *cluster.Worker, t store.Tenant, game *surface.Surface, spec Spec, role string, policies map[string]matches.SavedPolicy) (*simulation.Simulation, error) {
	m, subject := game.Manifest, matches.SeatID{Team: spec.Team, Role: role}
	own, err := settings.Decode(spec.Settings)
	if err != nil {
		return nil, err
	}
	plan := simulation.Plan{
		Tenant: t, Game: game, Shape: &pb.Match{Seed: spec.Seed, Teams: m.Teams.Values},
		Job: matches.Job{Subject: subject, MaxTicks: spec.Ticks, DelayTicks: spec.DelayTicks}, Policies: map[matches.SeatID]matches.SavedPolicy{},
	}
	if plan.Shape.Options, err = w.Tenants.LayerOptions(ctx, t, m, spec.Options); err != nil {
		return nil, err
	}
	for _, team := range m.Teams.Values {
		for _, role := range m.Roles.Values {
			o := matches.Occupant{Seat: matches.SeatID{Team: team, Role: role}, Controller: matches.Bot}
			chosen := &pb.Settings{BotLevel: &spec.Opponent}
			if team == subject.Team && spec.Allies != OwnPolicies {
				chosen.BotLevel = &spec.Allies
			}
			if p, has := policies[role]; team == subject.Team && (has || role == subject.Role) {
				o.Controller, chosen.Mandate = matches.Policy, own.GetMandate()
				if has {
					plan.Policies[o.Seat] = p
				}
			}
			o.Settings = settings.Fill(m, chosen)
			plan.Seats = append(plan.Seats, o)
		}
	}
	return simulation.Start(ctx, w, plan)
}

func resultOf(played simulation.Played, subject matches.SeatID) *Result {
	ended := played.Match.GetResult()
	result := &Result{Code: played.Fault, Ticks: ended.GetTicks(), AttestedBy: ended.GetAttestedBy(), Policy: played.Policies[subject]}
	if len(played.Snapshot.Withheld) > 0 {
		result.Withheld = &played.Snapshot.Withheld[0]
	}
	if result.OK = result.Code == ""; !result.OK {
		return result
	}
	for _, team := range ended.GetTeams() {
		if team.GetTeam() == subject.Team {
			result.Outcome, result.Rank = team.GetOutcome(), team.GetRank()
			report := team.GetReport()
			if result.ReportTooLarge = len(report) > maxReportBytes; report != "" && !result.ReportTooLarge {
				result.Report = jsontext.Value(report)
			}
		}
	}
	return result
}
