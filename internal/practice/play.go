package practice

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/matches"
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
	defer sim.stop()
	if err := sim.follow(ctx, alive); err != nil {
		return nil, err
	}
	result, err := sim.result()
	if err == nil {
		result.Seed, result.WallMs = spec.Seed, time.Since(began).Milliseconds()
	}
	return result, err
}

// follow returns when the match has stopped. A game's heartbeat can go on while the game itself hangs, so it watches the tick.
func (sim *simulation) follow(ctx context.Context, alive func(tick int64) error) error {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	tick, moved := sim.Tick(), time.Now()
	for {
		select {
		case <-sim.done:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		if now := sim.Tick(); now > tick || sim.Thinking() {
			tick, moved = now, time.Now()
		} else if time.Since(moved) > stallLimit {
			return errSimulator("stopped answering")
		}
		if err := alive(tick); err != nil {
			return err
		}
	}
}

func (sim *simulation) result() (*Result, error) {
	last := sim.scratch.last
	if last.End == nil {
		return nil, errors.New("the simulation stopped before its end")
	}
	ended := last.End.Result
	if how := ended.GetDisposition(); how != matches.Final && how != matches.Truncated && last.End.Fault == "" {
		return nil, errSimulator("failed or fell silent")
	}
	result := &Result{Code: last.End.Fault, Ticks: ended.GetTicks(), AttestedBy: ended.GetAttestedBy(), Policy: sim.scratch.policies[sim.subject].failed}
	if playing := last.Snapshot.Seat(matches.Occupant{Seat: sim.subject}).Policy; playing != nil {
		result.Policy = playing.Status.Rounded()
	}
	if len(last.Snapshot.Withheld) > 0 {
		result.Code, result.Withheld = matches.GuardFault, &last.Snapshot.Withheld[0]
	}
	// A game that plays without waiting for the start gives an outcome that is not the policy's.
	if result.Code == "" && !last.Snapshot.Started {
		result.Code = matches.GuardFault
	}
	if result.OK = result.Code == ""; !result.OK {
		return result, nil
	}
	for _, team := range ended.GetTeams() {
		if team.GetTeam() == sim.subject.Team {
			result.Outcome, result.Rank = team.GetOutcome(), team.GetRank()
			report := team.GetReport()
			if result.ReportTooLarge = len(report) > maxReportBytes; report != "" && !result.ReportTooLarge {
				result.Report = jsontext.Value(report)
			}
		}
	}
	return result, nil
}
