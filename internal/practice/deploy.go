package practice

import (
	"context"
	"errors"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/surface"
)

// DeployRequest is a policy for a commander's role that has no seat to probe it on.
type DeployRequest struct {
	Game, Version, Commander, Role string
	// Settings hold the mandate, in stored form.
	Settings  []byte
	Candidate matches.Candidate
	// ByOwner needs no approval, whatever the mandate.
	ByOwner bool
}

// Deploy builds a policy on a batch worker, since an api runs no stranger's code, and probes it on a simulator.
// If none answers, a policy that loads is kept, and probed when it is seated.
var Deploy = cluster.Define("deployUnseated", func(ctx context.Context, w *cluster.Worker, at cluster.Address, req DeployRequest) (matches.Deployed, error) {
	game, err := w.Tenants.Version(ctx, at.Tenant, req.Game, req.Version)
	if err != nil {
		return matches.Deployed{}, err
	}
	run := Run{Tenant: at.Tenant, Commander: req.Commander, Role: req.Role}
	shop := workshop(w, game, run, req.Role)
	own, err := settings.Decode(req.Settings)
	if err != nil {
		return matches.Deployed{}, err
	}
	shop.Supervised = !req.ByOwner && settings.Supervises(own)
	var t matches.Trial
	p, err := shop.Prepare(ctx, req.Candidate)
	if err != nil {
		t, err = matches.FailedTrial(p, err, nil)
	} else if t, err = probe(ctx, w, game, run, req.Settings, p); noObservation(err) {
		t, err = shop.Check(p)
	}
	if err != nil || !t.OK {
		return t.Deployed, err
	}
	// The owner may have begun to supervise while it was being built.
	if !req.ByOwner && !shop.Supervised {
		now, err := w.Store.For(at.Tenant).LockCommander(ctx, req.Commander)
		if err == nil {
			own, err = settings.Decode(now.Settings)
		}
		if err != nil {
			return matches.Deployed{}, err
		}
		shop.Supervised = settings.Supervises(own)
	}
	deployed, _, err := shop.Keep(ctx, p, t)
	return deployed, err
})

// probe tries a policy on the first observation of a match that never starts.
func probe(ctx context.Context, w *cluster.Worker, game *surface.Surface, run Run, stored []byte, p matches.SavedPolicy) (matches.Trial, error) {
	m := game.Manifest
	weakest := m.Opponents.Values[0]
	sim, err := simulate(ctx, w, run.Tenant, game, Spec{
		Game: m.ID, Version: m.Version, Team: m.Teams.Values[0], Opponent: weakest, Allies: weakest, Ticks: 1, Settings: stored,
	}, run.Role, nil)
	if err != nil {
		return matches.Trial{}, err
	}
	defer sim.Stop()
	return sim.Probe(ctx, matches.SeatID{Team: m.Teams.Values[0], Role: run.Role}, p)
}

func noObservation(err error) bool {
	return errors.Is(err, simulation.ErrNoSimulator) || errors.Is(err, simulation.ErrNotTaken) || errors.Is(err, matches.ErrGone) || fault.Is(err, fault.GameUnreachable)
}
