package bench

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/replay"
	"github.com/seatline/seatline/internal/simulation"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const renewEvery = 2 * time.Second

var (
	errNoGame    = errors.New("no simulator is free")
	errOvertaken = errors.New("the trial is no longer this lane's")
	errHopeless  = errors.New("playing it again would change nothing")
)

// simulate plays a trial that has no live model, and leaves it. An error means that the lane should rest.
func (t *trial) simulate(ctx context.Context, w *cluster.Worker) error {
	limited, cancel := context.WithTimeout(ctx, trialLimit)
	defer cancel()
	err := t.play(limited, w)
	switch {
	case err == nil, errors.Is(err, errOvertaken):
		return nil
	case errors.Is(err, simulation.ErrNotTaken), errors.Is(err, simulation.ErrNoSimulator):
		return errors.Join(errNoGame, t.release(ctx))
	case ctx.Err() != nil:
		return errors.Join(ctx.Err(), t.leave(ctx, t.plan, nil, new("its worker was told to stop")))
	case limited.Err() != nil:
		return t.fail(ctx, "it took longer than "+trialLimit.String(), true)
	case fault.Is(err, fault.Internal):
		// The lane rests too, or one outage would use up the attempts of every trial.
		return errors.Join(err, t.fail(ctx, fault.From(err).Message, false))
	default:
		return t.fail(ctx, fault.From(err).Message, errors.Is(err, errHopeless))
	}
}

func hopeless(why string) error { return fault.New(fault.Conflict, "%s", why).Because(errHopeless) }

const brokeSchema = "the game broke its own schema, or the link's rules"

func (t *trial) play(ctx context.Context, w *cluster.Worker) error {
	if t.Terms.Sandbox != policyrunner.Version {
		return hopeless("the service's sandbox has changed since the series was frozen")
	}
	if err := t.checkAuthored(ctx); err != nil {
		return err
	}
	game, err := w.Tenants.Version(ctx, t.tenant, t.Terms.Game.ID, t.GameVersion)
	if err != nil {
		return err
	}
	seats, err := t.seats(ctx, game)
	if err != nil {
		return err
	}
	m := game.Manifest
	plan := simulation.Plan{Tenant: t.tenant, Game: game, Shape: t.shape(m), Policies: map[matches.SeatID]matches.SavedPolicy{}, Record: t.Replays}
	plan.Job.MaxTicks = plan.Shape.GetMaxTicks()
	for _, s := range seats {
		o := matches.Occupant{Seat: s.SeatID, Controller: matches.Bot, Settings: settings.Fill(m, s.settings(m))}
		if s.policy != nil {
			o.Controller, plan.Policies[s.SeatID] = matches.Policy, *s.policy
		}
		plan.Seats = append(plan.Seats, o)
	}
	sim, err := simulation.Start(ctx, w, plan)
	if err != nil {
		return err
	}
	defer sim.Stop()
	renewed := time.Now()
	played, err := sim.Follow(ctx, func(int64) error {
		if time.Since(renewed) >= renewEvery {
			// On any other error it plays on: the database may be back before the end.
			if renewed = time.Now(); store.IsNotFound(t.renew(ctx)) {
				return errOvertaken
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if played.Fault != "" {
		return hopeless(brokeSchema)
	}
	var write func(io.Writer) error
	if played.Record != nil {
		played.Match.Id = "" // so that the same trial gives the same file
		write = func(to io.Writer) error { return replay.Write(played.Match, played.Snapshot, played.Record, to) }
	}
	return t.finish(ctx, score(t.plan, seats, played.Match.GetResult(), played.Snapshot), write)
}

// checkAuthored fails a trial whose author never had its chance.
func (t *trial) checkAuthored(ctx context.Context) error {
	if !slices.ContainsFunc(t.plan.Sides, func(s series.Side) bool { return s.Run > 0 }) {
		return nil
	}
	tasks, err := t.rows().ListTrialTasks(ctx, db.ListTrialTasksParams{Series: t.id})
	for _, side := range t.plan.Sides {
		if side.Run > 0 && err == nil && authoring(tasks, side.Entrant, side.Run).Ending == series.Failed {
			return hopeless("its authoring run failed")
		}
	}
	return err
}
