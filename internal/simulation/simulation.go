package simulation

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/surface"
)

// Plan is all that decides a simulation's result.
type Plan struct {
	Tenant store.Tenant
	Game   *surface.Surface
	// Shape has the seed, the final options and the teams, and may have alliances, persistence and digests.
	Shape *pb.Match
	Job   matches.Job
	// Seats are in the manifest's order. A policy's seat that has no entry in Policies keeps the match from
	// starting if no other has one, so that it can only be observed.
	Seats    []matches.Occupant
	Policies map[matches.SeatID]matches.SavedPolicy
	// Record keeps the match's record.
	Record bool
}

// Simulation is a match that is under way.
type Simulation struct {
	*matches.Match
	// Stop ends it and frees all that it holds.
	Stop func()

	job     *pb.Match
	scratch *scratch
	// done is closed when the match has stopped.
	done chan struct{}
}

func (p Plan) scratch() *scratch {
	s := &scratch{roster: matches.Roster{Revision: 1}, policies: map[matches.SeatID]*shelf{}, recording: p.Record}
	for _, o := range p.Seats {
		if policy, has := p.Policies[o.Seat]; has {
			o.PolicyTurn, s.policies[o.Seat] = 1, &shelf{policy: policy}
			// A policy that fails is left to its bot, and must not hold the start.
			s.roster.StartBy = time.Now()
		}
		s.roster.Seats = append(s.roster.Seats, o)
	}
	return s
}

// Start begins a match and finds it a game. It can fail with [ErrNoSimulator] or [ErrNotTaken].
func Start(ctx context.Context, w *cluster.Worker, p Plan) (*Simulation, error) {
	t, m := p.Tenant, p.Game.Manifest
	module, err := Find(ctx, w.Store, w.Tenants, t, m.ID, m.Version)
	if err != nil {
		return nil, err
	}
	job := &pb.Match{
		Id: w.NewJobID(), Game: m.ID, Version: m.Version, Clock: lobby.Lockstep, State: matches.StateWaiting,
		TickRate: int32(m.TickRate), MaxTicks: p.Job.MaxTicks, Hosted: module != nil, Signals: m.Signals != nil,
	}
	proto.Merge(job, p.Shape)
	sim := &Simulation{job: job, scratch: p.scratch(), done: make(chan struct{})}
	for _, occupant := range sim.scratch.roster.Seats {
		job.Seats = append(job.Seats, occupant.Unheld())
	}
	began, log := time.Now(), w.Log.With("studio", t.Studio, "env", t.Env, "job", job.GetId())
	sim.Match = matches.New(matches.Config{
		Manifest: m, PolicyHash: p.Game.PolicyHash, ID: job.GetId(), Seed: job.GetSeed(), Lockstep: true, Hosted: module != nil,
		Job: &p.Job, Alliances: job.GetAlliances(), Persistent: job.GetPersistent(),
		Epoch: 1, Roster: sim.scratch.roster, Store: sim.scratch, Engine: w.Engine, Log: log,
		AbandonAfter: stallLimit, Reachable: func() time.Time { return began },
	})

	// Aborting, not ctx, ends the match, so that the game is always told.
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	closeJob := w.OpenJob(cluster.Address{Tenant: t, Match: job.GetId()}, sim.Match)
	var running sync.WaitGroup
	running.Go(func() {
		defer close(sim.done)
		defer matches.Contain(log, cancel)
		sim.Run(life)
	})
	sim.Stop = func() {
		_, _ = sim.Abort(life, struct{}{}) // fails only if the match has ended
		closeJob()
		cancel()
		running.Wait()
	}
	if module != nil {
		running.Go(func() {
			defer matches.Contain(log, cancel)
			if err := hosted.Play(life, hosted.Config{Engine: w.Engine, Manifest: m, Module: *module, Match: job, Link: sim.Match, Log: log}); err != nil {
				log.Warn("a hosted simulator failed", "error", err)
				sim.Interrupt(err)
			}
		})
	} else if err := Offer(ctx, w.Store, t, job, w.Wake, sim.Attached()); err != nil {
		sim.Stop()
		return nil, err
	}
	return sim, nil
}
