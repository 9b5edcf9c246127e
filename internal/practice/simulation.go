package practice

import (
	"context"
	"errors"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/surface"
)

const (
	offerFor = 2 * time.Second
	// stallLimit is how long a simulator may take over one tick, or be silent.
	stallLimit = 10 * time.Second
)

var errNotTaken = errors.New("no simulator took the job")

// simulation is a match that plays on a simulator, and is stored nowhere.
type simulation struct {
	*matches.Match
	scratch *scratch
	subject matches.SeatID
	// done is closed when the match has stopped.
	done chan struct{}
	// stop ends it and frees all that it holds.
	stop func()
}

// lineUp seats policies where there are any, and bots elsewhere. The subject's seat is a policy's even with none:
// then the match never starts, and can only be observed.
func lineUp(game *surface.Surface, spec Spec, subject matches.SeatID, policies map[string]matches.SavedPolicy) (*scratch, error) {
	m := game.Manifest
	own, err := settings.Decode(spec.Settings)
	if err != nil {
		return nil, err
	}
	s := &scratch{roster: matches.Roster{Revision: 1}, policies: map[matches.SeatID]*shelf{}}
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
					o.PolicyTurn, s.policies[o.Seat] = 1, &shelf{policy: p}
					// An ally that fails is left to its bot, and must not hold the start.
					s.roster.StartBy = time.Now()
				}
			}
			o.Settings = settings.Fill(m, chosen)
			s.roster.Seats = append(s.roster.Seats, o)
		}
	}
	return s, nil
}

// simulate starts a match and finds it a game. It returns errNotTaken if the studio's simulators are all busy.
func simulate(ctx context.Context, w *cluster.Worker, t store.Tenant, game *surface.Surface, spec Spec, role string, policies map[string]matches.SavedPolicy) (*simulation, error) {
	module, err := findSimulator(ctx, w.Store, w.Tenants, t, spec.Game, spec.Version)
	if err != nil {
		return nil, err
	}
	sim := &simulation{subject: matches.SeatID{Team: spec.Team, Role: role}, done: make(chan struct{})}
	if sim.scratch, err = lineUp(game, spec, sim.subject, policies); err != nil {
		return nil, err
	}
	options, err := w.Tenants.LayerOptions(ctx, t, game.Manifest, spec.Options)
	if err != nil {
		return nil, err
	}
	job := &pb.Match{
		Id: w.NewJobID(), Game: spec.Game, Version: spec.Version, Clock: lobby.Lockstep, Seed: spec.Seed, Options: options,
		State: matches.StateWaiting, TickRate: int32(game.Manifest.TickRate), MaxTicks: spec.Ticks, Hosted: module != nil,
		Teams: game.Manifest.Teams.Values, Signals: game.Manifest.Signals != nil,
	}
	for _, occupant := range sim.scratch.roster.Seats {
		job.Seats = append(job.Seats, occupant.Unheld())
	}
	began, log := time.Now(), w.Log.With("studio", t.Studio, "env", t.Env, "job", job.GetId())
	sim.Match = matches.New(matches.Config{
		Manifest: game.Manifest, PolicyHash: game.PolicyHash, ID: job.GetId(), Seed: spec.Seed, Lockstep: true, Hosted: module != nil,
		Job:   &matches.Job{Subject: sim.subject, MaxTicks: spec.Ticks, DelayTicks: spec.DelayTicks},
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
	sim.stop = func() {
		_, _ = sim.Abort(life, struct{}{}) // fails only if the match has ended
		closeJob()
		cancel()
		running.Wait()
	}
	if module != nil {
		running.Go(func() {
			defer matches.Contain(log, cancel)
			if err := hosted.Play(life, hosted.Config{Engine: w.Engine, Manifest: game.Manifest, Module: *module, Match: job, Link: sim.Match, Log: log}); err != nil {
				log.Warn("a hosted simulator failed", "error", err)
				sim.Interrupt(err)
			}
		})
	} else if err := sim.offer(ctx, w, t, job); err != nil {
		sim.stop()
		return nil, err
	}
	return sim, nil
}

// offer returns once a studio's simulator has taken the job.
func (sim *simulation) offer(ctx context.Context, w *cluster.Worker, t store.Tenant, job *pb.Match) error {
	data, err := proto.Marshal(job)
	if err != nil {
		return err
	}
	rows := w.Store.For(t)
	if err := rows.OfferJob(ctx, db.OfferJobParams{Offer: job.GetId(), Game: job.GetGame(), Version: job.GetVersion(), Job: data, Seconds: 2 * offerFor.Seconds()}); err != nil {
		return err
	}
	w.Wake(offersTopic(t, job.GetGame(), job.GetVersion()))
	select {
	case <-sim.Attached():
		return nil
	case <-time.After(offerFor):
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), offerFor)
	defer cancel()
	withdrawn, err := rows.WithdrawOffer(ctx, job.GetId())
	if err == nil && withdrawn > 0 {
		return errNotTaken
	}
	return err
}

// errSimulator never has the module's own words: they are the studio's, and may be anything.
func errSimulator(how string) error {
	return fault.New(fault.GameUnreachable, "the game's simulator %s, so the run has no outcome", how)
}
