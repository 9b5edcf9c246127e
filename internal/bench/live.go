package bench

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/lobby"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/replay"
	"github.com/seatline/seatline/internal/store/db"
)

// lastReport is how long a runner has, after its match, to give its usage.
const lastReport = 15 * time.Second

func (t *trial) address() cluster.Address {
	return cluster.Address{Tenant: t.tenant, Match: t.row.Match}
}

func (t *trial) teamOf(entrant string) string {
	return t.plan.Sides[slices.IndexFunc(t.plan.Sides, func(s series.Side) bool { return s.Entrant == entrant })].Teams[0]
}

// takesTurns reports whether one model can keep another waiting, so that each needs a clock of its own.
func (t *trial) takesTurns() bool {
	return len(t.row.Models) > 1 && !t.Scenario(t.plan.Scenario).Realtime
}

// longest is more than a live trial can take, even if every model uses all of its time.
func (t *trial) longest(match *pb.Match) time.Duration {
	seconds := int64(t.Terms.Budget.Seconds * len(t.row.Models))
	if match.GetClock() == lobby.Realtime {
		seconds += match.GetMaxTicks() / int64(match.GetTickRate())
	}
	return time.Duration(seconds)*time.Second + trialLimit
}

// runningTrial returns the take that a task is part of, or nil if that is over.
func (c *contest) runningTrial(ctx context.Context, task db.SeriesTask) (*trial, error) {
	running, err := c.rows().ListRunningTrials(ctx, c.id)
	for _, r := range running {
		if r.Number == task.Trial && r.Attempt == task.Attempt {
			return c.held(db.TakeTrialRow(r))
		}
	}
	return nil, err
}

// follow takes a live trial one step on.
func (s *Service) follow(ctx context.Context, t *trial) error {
	if t.row.Match == "" {
		if !t.row.Lapsed {
			return nil
		}
		return t.fail(ctx, "the api that was seating it was lost", false)
	}
	match, err := s.Lobby.Get(ctx, t.tenant, t.row.Match)
	if err != nil {
		return err
	}
	rows, err := t.rows().ListTrialTasks(ctx, db.ListTrialTasksParams{Series: t.id, Number: t.row.Number})
	if err != nil {
		return err
	}
	tasks := map[string]db.SeriesTask{}
	failure := ""
	for _, row := range rows {
		if task := row.SeriesTask; task.Attempt == t.row.Attempt {
			if tasks[task.Entrant] = task; task.Forfeited && task.Ending == providerUnavailable {
				failure = "the provider of " + task.Entrant + " was unavailable"
			}
		}
	}
	switch how := match.GetResult().GetDisposition(); {
	case failure != "":
	case how == "" && time.Since(t.row.BeganAt) > t.longest(match):
		failure = "its game stopped moving"
	case how == "" && !t.row.Taken:
		return s.open(ctx, t, match)
	case how == "":
		return nil
	case len(match.GetWithheld()) > 0:
		failure = brokeSchema
	case how != matches.Final && how != matches.Truncated:
		failure = "its match was " + how
	default:
		return s.conclude(ctx, t, tasks)
	}
	if err := s.dismiss(ctx, t); err != nil {
		return err
	}
	t.wasted = map[string]series.Usage{}
	for entrant, task := range tasks {
		t.wasted[entrant] = usageOf(task)
	}
	return t.fail(ctx, failure, false)
}

// conclude scores a live trial whose match has ended, once its runners have reported or had their time to.
func (s *Service) conclude(ctx context.Context, t *trial, tasks map[string]db.SeriesTask) error {
	row, err := t.rows().GetMatch(ctx, t.row.Match)
	if err != nil {
		return err
	}
	result := t.plan
	result.Sides = slices.Clone(result.Sides)
	for i, side := range result.Sides {
		task, has := tasks[side.Entrant]
		if !has {
			continue
		}
		if !task.Whole && time.Since(*row.EndedAt) < lastReport {
			return nil
		}
		if result.Sides[i].Usage = new(usageOf(task)); task.Forfeited {
			result.Sides[i].Forfeit = task.Ending
		}
	}
	game, err := s.Tenants.Version(ctx, t.tenant, row.Game, row.Version)
	if err != nil {
		return err
	}
	match, last, err := lobby.Describe(game.Manifest, row)
	if err != nil {
		return err
	}
	seats, err := t.seats(ctx, game)
	if err := cmp.Or(err, s.dismiss(ctx, t)); err != nil {
		return err
	}
	return t.finish(ctx, score(result, seats, match.GetResult(), last), func(to io.Writer) error {
		return replay.Export(ctx, s.Lobby, t.tenant, t.row.Match, to)
	})
}

// unseat gives the seats of a model that has forfeited to bots.
func (s *Service) unseat(ctx context.Context, t *trial, task db.SeriesTask) error {
	_, roles := t.Lineup(task.Entrant).Model()
	for _, role := range roles {
		// A conflict means that the match has ended meanwhile.
		if _, err := s.Lobby.Assign(ctx, t.tenant, t.row.Match, &pb.Assignment{Team: t.teamOf(task.Entrant), Role: role, Kind: matches.Bot}); fault.Is(err, fault.Conflict) {
			break
		} else if err != nil {
			return err
		}
	}
	return s.retire(ctx, t.tenant, task.Commander)
}

// dismiss ends a trial's stored match, if it has one, and retires those who sat in it.
func (s *Service) dismiss(ctx context.Context, t *trial) error {
	if t.row.Match == "" {
		return nil
	}
	if _, err := cluster.Abort.Call(ctx, s.Router, t.address(), struct{}{}); err != nil && !errors.Is(err, cluster.ErrEnded) {
		return err
	}
	match, err := s.Lobby.Get(ctx, t.tenant, t.row.Match)
	for _, seat := range match.GetSeats() {
		if seat.GetCommander() != "" {
			err = errors.Join(err, s.retire(ctx, t.tenant, seat.GetCommander()))
		}
	}
	return err
}
